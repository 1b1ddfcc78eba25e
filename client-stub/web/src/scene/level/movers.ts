// Doors, lifts and the like. They are shaded as the level is, but cast their shadows as actors do.

import { BackSide, Box3, Group, Mesh, MeshBasicMaterial } from "three";
import type { Mover } from "../../binding/tallyho";
import type { LevelData } from "../../frame";
import type { Look } from "./looks";
import type { SurfaceMesh } from "./surface_mesh";
import { Trim } from "./trim";
import { forEachFace } from "./voxels";

/** With no images to tell them from the walls, movers have a frame. */
const FRAME = { color: 0x4a4640, units: 4 };

/** After all that never moves. */
export function addMovers(level: LevelData, looks: Look[], surfaces: SurfaceMesh): void {
  const trim = new Trim(level, surfaces);
  for (const faces of level.movers) {
    const box = new Box3().setFromArray(faces.positions);
    surfaces.startMover();
    forEachFace(faces, looks, (face, normal, look) => {
      surfaces.add(face, normal, look);
      trim.add(face, normal, { ...look, trim: FRAME }, box);
    });
  }
}

export class MoverModels {
  readonly root = new Group();
  readonly casters = new Group();
  /** Their far sides alone, or the near ones would shade themselves. */
  private readonly depthOnly = new MeshBasicMaterial({ side: BackSide, colorWrite: false });

  constructor(meshes: Mesh[]) {
    for (const mesh of meshes) {
      this.root.add(mesh);
      this.casters.add(new Mesh(mesh.geometry, this.depthOnly));
    }
  }

  update(movers: Mover[]): void {
    movers.forEach(({ offset }, index) => {
      this.root.children.at(index)?.position.copy(offset);
      this.casters.children.at(index)?.position.copy(offset);
    });
  }

  dispose(): void {
    this.casters.removeFromParent();
    this.depthOnly.dispose();
  }
}
