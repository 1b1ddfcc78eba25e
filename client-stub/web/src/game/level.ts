// Copies the loaded level out of the library, in the form that the scene draws.

import type { Client } from "../binding/client";
import * as c from "../binding/tallyho";
import type { Faces, LevelData } from "../frame";

const LIQUIDS = [c.VOLUME_WATER, c.VOLUME_SLIME, c.VOLUME_LAVA];
/** A host may change any of them in mid-match. */
const SETTING_REFRESH_MS = 1000;

function clearTrace(end: c.Vec3): c.Trace {
  const normal = { x: 0, y: 0, z: 0 };
  return { fraction: 1, end, normal, startedSolid: 0, surface: c.NO_SURFACE, mover: c.NO_MOVER };
}

function facesOf(triangles: c.Triangle[]): Faces {
  const positions = new Float32Array(9 * triangles.length);
  const normals = new Float32Array(9 * triangles.length);
  triangles.forEach(({ a, b, c: last, normal: { x, y, z } }, index) => {
    positions.set([a.x, a.y, a.z, b.x, b.y, b.z, last.x, last.y, last.z], 9 * index);
    normals.set([x, y, z, x, y, z, x, y, z], 9 * index);
  });
  return { positions, normals, surfaceIds: Uint16Array.from(triangles, (it) => it.surface) };
}

/** Only while playing. `isCurrent` says whether the client is still open and on this level. */
export function readLevel(client: Client, level: c.Level, isCurrent: () => boolean): LevelData {
  const volumes = client.volumes();
  const settings = new Map<string, { value: number; readAt: number }>();
  return {
    ...level,
    ...facesOf(client.triangles()),
    surfaces: client.surfaces(),
    volumes,
    movers: client.movers().map((_, index) => facesOf(client.moverTriangles(index))),
    liquids: volumes.flatMap(({ kind }, index) =>
      (LIQUIDS.includes(kind) ? [{ kind, faces: facesOf(client.liquidTriangles(index)) }] : [])),
    traceRay: (from, to, stops = c.STOPS_MOVEMENT) =>
      (isCurrent() && client.traceRay(from, to, stops)) || clearTrace(to),
    liquidAt: (point) => (isCurrent() ? client.liquidAt(point) : c.MEDIUM_AIR),
    setting(key) {
      const now = performance.now();
      const isStale = now - (settings.get(key)?.readAt ?? -Infinity) > SETTING_REFRESH_MS;
      if (isStale && isCurrent()) {
        settings.set(key, { value: client.setting(key)?.number ?? 0, readAt: now });
      }
      return settings.get(key)?.value ?? 0;
    },
  };
}
