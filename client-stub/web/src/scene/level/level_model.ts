// All that is made once for a level: its meshes, its baked light and its surroundings.

import { Box3, DoubleSide, Group, Mesh, MeshBasicMaterial, Vector3 } from "three";
import type { Object3D, Triangle, WebGLRenderer } from "three";
import { NO_MOVER, STOPS_SIGHT, VOLUME_COOP } from "../../binding/tallyho";
import type { LevelData } from "../../frame";
import { teamColor } from "../color";
import { bakeLightVolume } from "../light/light_volume";
import type { Lighting } from "../light/lighting";
import { ShadowMap } from "../light/shadow_map";
import type { Detail } from "../quality";
import { Countryside, findMeadow } from "./countryside";
import { addLadders } from "./ladders";
import { buildLiquids } from "./liquids";
import { EARTH_BANK, lookOf, PAINTED_PLANKS, tinted } from "./looks";
import type { Look } from "./looks";
import { addMovers, MoverModels } from "./movers";
import { SurfaceMesh } from "./surface_mesh";
import { Trim } from "./trim";
import { growTufts } from "./tufts";
import { detailedBounds, forEachFace, Voxels } from "./voxels";
import { Wear } from "./wear";

/** A face that is wholly within this of a coop is one of its walls. */
const COOP_WALL_UNITS = 20;
const MAX_PAINTED_COOPS = 16;
/** Bounds the time that a level takes to load. A larger one is all drawn as meshes are. */
const MAX_TRACED_TRIANGLES = 60_000;
/** Grass that is steeper than this is drawn as earth, which shows the shape of a bank. */
const EARTH_BANK_NORMAL = 0.4;
/** How far beyond a meadow its nearest trees cast shadows. */
const SHADOW_MARGIN_UNITS = 640;
/** A barn is dimmer than the day outside, but a level that is all indoors must be bright. */
const BARN_LIGHT = 0.85;
const INDOOR_LIGHT = 1.6;

export class LevelModel {
  readonly root = new Group();
  readonly countryside: Countryside | undefined;
  readonly movers: MoverModels;
  private readonly resources: { dispose(): void }[] = [];

  constructor(level: LevelData, renderer: WebGLRenderer, lighting: Lighting, detail: Detail) {
    const looks = level.surfaces.map(({ name }) => lookOf(name));
    const bounds = detailedBounds(level.positions);
    const voxels = new Voxels(level, looks, bounds, detail.maxVoxels);
    const wear = new Wear(voxels, level.volumes);
    const surfaces = gatherSurfaces(level, looks);
    const meadow = findMeadow(level, looks);
    this.countryside = meadow && new Countryside(meadow);
    if (this.countryside) this.root.add(this.countryside.build(surfaces, lighting));
    addLadders(level, surfaces);
    addMovers(level, looks, surfaces);

    const wearTexture = wear.texture();
    const { fixed, movers, patterns } = surfaces.build(lighting, wearTexture, detail);
    this.root.add(fixed);
    this.resources.push(wearTexture, patterns);

    const margin = meadow ? SHADOW_MARGIN_UNITS : 16;
    const shadowed = bounds.clone().expandByVector(new Vector3(margin, margin, 16));
    this.bakeShadows(renderer, lighting, detail, shadowed);
    this.bakeAmbient(lighting, voxels);
    lighting.uniforms.indoorLight.value = meadow ? BARN_LIGHT : INDOOR_LIGHT;
    if (detail.tufts) this.root.add(growTufts(level, looks, bounds, wear, lighting));

    // After the bake, in which they would cast shadows.
    this.movers = new MoverModels(movers);
    this.resources.push(this.movers);
    this.root.add(this.movers.root, buildLiquids(level, lighting));
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const mesh of meshesOf(this.root)) {
      mesh.geometry.dispose();
      for (const material of [mesh.material].flat()) material.dispose();
    }
    for (const resource of this.resources) resource.dispose();
  }

  private bakeShadows(renderer: WebGLRenderer, lighting: Lighting, detail: Detail, box: Box3) {
    const depthOnly = new MeshBasicMaterial({
      side: DoubleSide,
      colorWrite: false,
      polygonOffset: true,
      polygonOffsetFactor: 1,
    });
    const casters = new Group();
    for (const { geometry } of meshesOf(this.root)) casters.add(new Mesh(geometry, depthOnly));
    const map = new ShadowMap(Math.min(detail.shadowMapSize, renderer.capabilities.maxTextureSize));
    map.coverBox(box);
    map.render(renderer, casters);
    this.resources.push(map, depthOnly);

    const { uniforms } = lighting;
    uniforms.levelShadowMap.value = map.texture;
    uniforms.levelShadowMatrix.value = map.matrix;
    uniforms.levelShadowTexel.value = 1 / map.size;
    uniforms.levelShadowBias.value = map.texelUnits * (detail.fullShadows ? 1.2 : 0.6);
  }

  private bakeAmbient({ uniforms }: Lighting, voxels: Voxels): void {
    const volume = bakeLightVolume(voxels);
    this.resources.push(volume);
    uniforms.volume.value = volume;
    uniforms.volumeOrigin.value.copy(voxels.origin);
    uniforms.volumeSize.value.fromArray(voxels.counts).multiplyScalar(voxels.cellUnits);
    uniforms.volumeCell.value = voxels.cellUnits;
  }
}

function gatherSurfaces(level: LevelData, looks: Look[]): SurfaceMesh {
  const coops = level.volumes
    .filter(({ kind }) => kind === VOLUME_COOP)
    .slice(0, MAX_PAINTED_COOPS)
    .map(({ min, max, team }) => ({
      box: new Box3(new Vector3().copy(min), new Vector3().copy(max)).expandByScalar(
        COOP_WALL_UNITS,
      ),
      look: tinted(PAINTED_PLANKS, teamColor(team), 0.8),
    }));
  const coopAround = ({ a, b, c }: Triangle) =>
    coops.find(({ box }) => box.containsPoint(a) && box.containsPoint(b) && box.containsPoint(c));

  const surfaces = new SurfaceMesh();
  const trim = new Trim(level, surfaces);
  const traced = level.positions.length / 9 <= MAX_TRACED_TRIANGLES;
  forEachFace(level, looks, (face, normal, own) => {
    let look = own;
    if (own.pattern === "planks") look = coopAround(face)?.look ?? own;
    else if (own.turf && Math.abs(normal.z) < EARTH_BANK_NORMAL) look = EARTH_BANK;
    const onBrush = traced && isBackedBySolid(level, face, normal);
    surfaces.add(face, normal, look, !onBrush);
    if (onBrush) trim.add(face, normal, look);
  });
  return surfaces;
}

/** True of a brush's face, whose back need not be drawn, but not of a mesh's or a curve's. */
function isBackedBySolid(level: LevelData, face: Triangle, normal: Vector3): boolean {
  const point = face.getMidpoint(new Vector3()).addScaledVector(normal, -0.5);
  const isInSolid = () => {
    const { startedSolid, mover } = level.traceRay(point, point, STOPS_SIGHT);
    return startedSolid && mover === NO_MOVER;
  };
  if (!isInSolid()) return false;
  point.add(normal);
  return !isInSolid();
}

function meshesOf(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => {
    if (object instanceof Mesh) meshes.push(object);
  });
  return meshes;
}
