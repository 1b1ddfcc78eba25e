// The teams' scores against the limit, and the clock.

import * as c from "../binding/tallyho";
import { teamOf } from "../game/roster";
import { div, setShare, setText, span } from "../ui/dom";
import { clockText, type HudFrame, type HudPart } from "./part";

const URGENT_SECONDS = 30;

function teamScore(team: number) {
  const points = span("points");
  const element = div(`team-score ${teamOf(team).key}`, points, div("bar"));
  return {
    element,
    update({ level, player }: HudFrame, score: number) {
      setText(points, `${score}`);
      setShare(element, "--fill", score / level.setting("match.score_limit"));
      element.classList.toggle("own", player.team === team);
    },
  };
}

export function scoreBar(): HudPart {
  const [red, blue] = [teamScore(c.TEAM_RED), teamScore(c.TEAM_BLUE)];
  const [clock, caption] = [span("clock"), span("caption")];
  return {
    element: div("score-bar", red.element, div("time", clock, caption), blue.element),
    update(frame) {
      const { phase, secondsLeft, redScore, blueScore } = frame.session.status;
      red.update(frame, redScore);
      blue.update(frame, blueScore);
      setText(clock, secondsLeft < 0 ? "–:––" : clockText(Math.ceil(secondsLeft)));
      clock.classList.toggle("urgent", phase === c.PHASE_PLAY && secondsLeft < URGENT_SECONDS);
      const captions: Record<number, string> = {
        [c.PHASE_WARM_UP]: "Warm-up",
        [c.PHASE_PLAY]: `First to ${frame.level.setting("match.score_limit")}`,
        [c.PHASE_SCOREBOARD]: "Next map",
      };
      setText(caption, captions[phase] ?? "");
    },
  };
}
