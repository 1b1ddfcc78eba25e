// Small levels in Quake's .map format, each arranged for what a test must do in it.

import { readFileSync } from "node:fs";

function box([x0, y0, z0], [x1, y1, z1], texture) {
  const planes = [
    [[x0, 0, 0], [x0, 1, 0], [x0, 0, 1]], [[x1, 0, 0], [x1, 0, 1], [x1, 1, 0]],
    [[0, y0, 0], [0, y0, 1], [1, y0, 0]], [[0, y1, 0], [1, y1, 0], [0, y1, 1]],
    [[0, 0, z0], [1, 0, z0], [0, 1, z0]], [[0, 0, z1], [0, 1, z1], [1, 0, z1]],
  ];
  const faces = planes.map((points) =>
    `${points.map((point) => `( ${point.join(" ")} )`).join(" ")} ${texture} 0 0 0 1 1`);
  return ["{", ...faces, "}"].join("\n");
}

function entity(classname, keys, ...brushes) {
  const pairs = Object.entries({ classname, ...keys }).map(([key, value]) => `"${key}" "${value}"`);
  return ["{", ...pairs, ...brushes, "}\n"].join("\n");
}

const trigger = (classname, keys, min, max) => entity(classname, keys, box(min, max, "trigger"));
const spawn = (team, x, y, angle) =>
  entity("info_player_deathmatch", { team, angle, origin: `${x} ${y} 24` });

/** A square floor that reaches `half` each way, between walls too high to fly over. */
function walled(half, ...brushes) {
  const [far, top] = [half + 16, 4096];
  return entity("worldspawn", {},
    box([-far, -far, -16], [far, far, 0], "stone"),
    box([-far, -far, 0], [-half, far, top], "clip"),
    box([half, -far, 0], [far, far, top], "clip"),
    box([-far, -far, 0], [far, -half, top], "clip"),
    box([-far, half, 0], [far, far, top], "clip"),
    ...brushes);
}

/** Red and blue face each other from 60 units: near enough to revive, and with nowhere to hide. */
export const PEN = walled(192) + spawn("red", -30, 0, 0) + spawn("blue", 30, 0, 180);

/** The farm, with one spawn point, which faces the lookout's gate and the lift beyond it. */
export const LOOKOUT =
  readFileSync(new URL("../../../../server/level/farm.map", import.meta.url), "utf8")
    .replaceAll(/"info_player_\w+"/g, '"info_null"') + spawn("red", 0, 1040, 90) +
  spawn("blue", 0, 900, 90);

/** Red stands between the bases, on the line that joins them, and faces blue's. */
export const BASES = [
  walled(256),
  spawn("red", 0, 0, 0),
  spawn("blue", 0, 200, 0),
  trigger("trigger_coop", { team: "red" }, [-256, -32, 0], [-192, 32, 96]),
  trigger("trigger_coop", { team: "blue" }, [192, -32, 0], [256, 32, 96]),
].join("");

export const FENCE_X = 0;

/**
 * Red faces a fence that is too high to jump. Beyond it are a chicken, against the far wall, and
 * red's coop, in the corner on the left. Each leg ends at a wall, so a late key cannot overshoot.
 */
export const COURSE = [
  walled(320, box([FENCE_X, -320, 0], [FENCE_X + 16, 320, 48], "fence")),
  spawn("red", -160, 0, 0),
  spawn("blue", -160, -200, 0),
  trigger("trigger_vault", { target: "beyond" }, [FENCE_X - 96, -320, -8], [FENCE_X, 320, 56]),
  trigger("func_vault_landing", { targetname: "beyond" }, [40, -320, -8], [136, 320, 56]),
  trigger("trigger_coop", { team: "red" }, [192, 224, 0], [320, 320, 96]),
  trigger("trigger_coop", { team: "blue" }, [-320, -320, 0], [-256, -256, 96]),
  entity("info_chicken", { origin: "280 0 24" }),
].join("");
