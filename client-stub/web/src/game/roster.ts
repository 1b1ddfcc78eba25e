// Who is in the match, and what the teams are called.

import * as c from "../binding/tallyho";

/** `key` is the word in links, preferences and style sheets. */
export const TEAMS = [
  { id: c.TEAM_NONE, key: "auto", label: "Auto" },
  { id: c.TEAM_RED, key: "red", label: "Red" },
  { id: c.TEAM_BLUE, key: "blue", label: "Blue" },
  { id: c.TEAM_SPECTATOR, key: "spectator", label: "Watch" },
] as const;

export const teamOf = (id: number) => TEAMS.find((team) => team.id === id) ?? TEAMS[0];

export interface Side {
  team: number;
  className: string;
}

/** TEAM_NONE asks for either team, which is a change only for a spectator. */
export function isChange(from: Side, to: Side): boolean {
  const keepsTeam =
    to.team === c.TEAM_NONE ? from.team !== c.TEAM_SPECTATOR : to.team === from.team;
  return !keepsTeam || to.className !== from.className;
}

export class Roster {
  /** In order of id. The array is replaced, never changed, so its identity tells of a change. */
  standings: readonly c.Standing[] = [];
  private readonly lastSeen = new Map<number, c.Standing>();

  replace(standings: c.Standing[]): void {
    this.standings = standings;
    for (const standing of standings) this.lastSeen.set(standing.id, standing);
  }

  /** Also finds a player who has left, as events may still name them. */
  find(id: number): c.Standing | undefined {
    return this.lastSeen.get(id);
  }

  /** Bots do not count, as they move over to keep the teams even. */
  smallerTeam(): number {
    const [red, blue] = [c.TEAM_RED, c.TEAM_BLUE].map((id) =>
      this.standings.filter(({ team, bot }) => team === id && !bot).length);
    return blue < red ? c.TEAM_BLUE : c.TEAM_RED;
  }

  nameOf(id: number): string {
    return this.find(id)?.name ?? "Someone";
  }
}
