// The scoreboard: shown while its key is held, and with the result at the end of a match.

import * as c from "../binding/tallyho";
import { classIcon } from "../game/classes";
import { FARM_MODE } from "../game/offer";
import { teamOf } from "../game/roster";
import {
  type Child, div, element, setChildren, setClass, setShown, setText, span,
} from "../ui/dom";
import { icon } from "../ui/icons";
import type { HudFrame, HudPart } from "./part";

/** A team's table shows its best, and always the player. */
const MAX_ROWS = 16;

const who = ({ playerClass, name, bot }: c.Standing) =>
  div("who", icon(classIcon(playerClass)), span("name", name), bot ? span("bot", "BOT") : "");

/** A standing, with the XP of all of its skills. */
type Row = c.Standing & { xp: number };

const COLUMNS: [string, (row: Row) => Child[]][] = [
  ["Player", (standing) => [who(standing)]],
  ["Score", ({ score }) => [`${score}`]],
  ["K", ({ kills }) => [`${kills}`]],
  ["D", ({ deaths }) => [`${deaths}`]],
  ["XP", ({ xp }) => [`${xp}`]],
  ["Ping", ({ pingMs, bot }) => [bot || pingMs === 0 ? "–" : `${pingMs}`]],
];

function rowsOf({ session: { roster, client } }: HudFrame): Row[] {
  return roster.standings.map((standing) =>
    ({ ...standing, xp: client.skills(standing.id).reduce((sum, { xp }) => sum + xp, 0) }));
}

function teamTable({ player }: HudFrame, all: Row[], team: number, score: number): HTMLElement {
  const members = all
    .filter((standing) => standing.team === team)
    .sort((a, b) => b.score - a.score);
  const shown = members.filter(({ id }, rank) => rank < MAX_ROWS || id === player.id);
  const rows = shown.map((standing) => element("tr", standing.id === player.id ? "own" : "",
    ...COLUMNS.map(([, cell]) => element("td", "", ...cell(standing)))));
  const head = element("tr", "", ...COLUMNS.map(([title]) => element("th", "", title)));
  const { key, label } = teamOf(team);
  return div(`team ${key}`,
    element("h3", "", label, span("points", `${score}`)),
    element("table", "", element("thead", "", head), element("tbody", "", ...rows)),
    members.length > shown.length ? div("more", `and ${members.length - shown.length} more`) : "");
}

function winnerOf({ redScore, blueScore }: c.Status): number {
  if (redScore === blueScore) return c.TEAM_NONE;
  return redScore > blueScore ? c.TEAM_RED : c.TEAM_BLUE;
}

function levelText({ levelName, mode }: c.Status): string {
  return mode === "" || mode === FARM_MODE ? levelName : `${levelName} · ${mode}`;
}

export function isScoreboardShown({ session, controls }: HudFrame): boolean {
  return session.status.phase === c.PHASE_SCOREBOARD || controls.isHeld("scoreboard");
}

export function scoreboard(): HudPart {
  const [title, subtitle] = [element("h2"), span("muted")];
  const [teams, spectators] = [div("teams"), div("spectators")];
  const panel = div("scoreboard", element("header", "", title, subtitle), teams, spectators);
  return {
    element: panel,
    update(frame) {
      setShown(panel, isScoreboardShown(frame));
      if (panel.hidden) return;
      const { status, roster: { standings } } = frame.session;
      const isOver = status.phase === c.PHASE_SCOREBOARD;
      const winner = teamOf(winnerOf(status));
      const result = winner.id === c.TEAM_NONE ? "A draw" : `${winner.label} wins`;
      setClass(title, isOver ? `result ${winner.key}` : "");
      setText(title, isOver ? result : status.serverName);
      const wait = `Next map in ${Math.max(Math.ceil(status.secondsLeft), 0)}`;
      setText(subtitle, isOver ? wait : levelText(status));

      const { redScore, blueScore } = status;
      const rows = rowsOf(frame);
      setChildren(teams, JSON.stringify([rows, redScore, blueScore, frame.player.id]), () => [
        teamTable(frame, rows, c.TEAM_RED, redScore),
        teamTable(frame, rows, c.TEAM_BLUE, blueScore),
      ]);
      const watching = standings.filter(({ team }) => team === c.TEAM_SPECTATOR);
      const names = watching.map(({ name }) => name).join(", ");
      setText(spectators, names && `Watching: ${names}`);
    },
  };
}
