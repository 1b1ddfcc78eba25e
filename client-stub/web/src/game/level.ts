// Copies the loaded level out of the library, in the form that the scene draws.

import type { Client } from "../binding/client";
import { type Level, NO_SURFACE, type Trace, type Vec3 } from "../binding/tallyho";
import type { LevelData } from "../frame";

function clearTrace(end: Vec3): Trace {
  return { fraction: 1, end, normal: { x: 0, y: 0, z: 0 }, startedSolid: 0, surface: NO_SURFACE };
}

/** `isCurrent` says whether the client is still open and on this level. */
export function readLevel(client: Client, level: Level, isCurrent: () => boolean): LevelData {
  const triangles = client.triangles();
  const positions = new Float32Array(9 * triangles.length);
  const normals = new Float32Array(9 * triangles.length);
  triangles.forEach(({ a, b, c, normal: { x, y, z } }, index) => {
    positions.set([a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z], 9 * index);
    normals.set([x, y, z, x, y, z, x, y, z], 9 * index);
  });

  const settings = new Map<string, number>();
  return {
    ...level,
    positions,
    normals,
    surfaces: client.surfaces(),
    volumes: client.volumes(),
    traceRay: (from, to) => (isCurrent() && client.traceRay(from, to)) || clearTrace(to),
    setting(key) {
      if (!settings.has(key) && isCurrent()) settings.set(key, client.setting(key)?.number ?? 0);
      return settings.get(key) ?? 0;
    },
  };
}
