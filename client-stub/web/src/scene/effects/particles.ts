// A fixed pool of particles, each of which follows a row of the effects' table.

import { Vector3 } from "three";
import type { Vec3 } from "../../binding/tallyho";
import { mixColors, WHITE } from "../color";
import { mix, smoothstep, TAU } from "../noise";
import { UP } from "./sprites";
import type { Sprites } from "./sprites";

export interface Emitter {
  shape: number;
  count: number;
  seconds: number;
  /** At birth and at death. With no colours it takes the one that it is emitted with. */
  radii: [number, number];
  colors?: [number, number];
  opacity?: number;
  glow?: number;
  /** It faces the camera unless it lies on the surface, or is stretched along its velocity. */
  facing?: "surface" | "velocity";
  /** How far from the point it starts: along the normal, and at most in any direction. */
  offset?: number;
  scatter?: number;
  /** Its speed along the normal, and at most in any direction. */
  thrust?: number;
  burst?: number;
  gravity?: number;
  /** The rate at which it loses speed, a second. */
  drag?: number;
  /** At most, in radians a second. */
  spin?: number;
}

const DEFAULTS = {
  colors: undefined, facing: undefined, opacity: 1, glow: 0, offset: 0, scatter: 0, thrust: 0,
  burst: 0, gravity: 0, drag: 0, spin: 0,
};

export type Effect = (Emitter & Required<Omit<Emitter, "colors" | "facing">>)[];

/** Fills in what each emitter leaves out. */
export function effect(...emitters: Emitter[]): Effect {
  return emitters.map((emitter) => ({ ...DEFAULTS, ...emitter }));
}

const MAX_PARTICLES = 1536;
/** A stretched particle is as long as the way that it goes in this time. */
const STREAK_SECONDS = 0.03;

class Particle {
  readonly position = new Vector3();
  readonly velocity = new Vector3();
  readonly normal = new Vector3();
  color = WHITE;
  age = 0;
  seconds = 0;
  size = 1;
  angle = 0;
  spin = 0;

  constructor(public emitter: Effect[number]) {}
}

export class Particles {
  /** The first `count` are alive, oldest first, and the rest wait to be used again. */
  private readonly pool: Particle[] = [];
  private count = 0;

  constructor(private readonly sprites: Sprites) {}

  clear(): void {
    this.count = 0;
  }

  emit(emitters: Effect, at: Vec3, normal: Vec3 = UP, color = WHITE): void {
    for (const emitter of emitters) {
      for (let i = 0; i < emitter.count; i++) this.spawn(emitter, at, normal, color);
    }
  }

  /** As `emit`, but `scale` times as large. */
  emitScaled(emitters: Effect, at: Vec3, scale: number): void {
    const first = this.count;
    this.emit(emitters, at);
    for (let i = first; i < this.count; i++) {
      const particle = this.pool[i];
      particle.position.sub(at).multiplyScalar(scale).add(at);
      particle.velocity.multiplyScalar(scale);
      particle.size *= scale;
    }
  }

  /** As `emit`, but each particle ends once it has gone `range` units. */
  emitFor(emitters: Effect, at: Vec3, direction: Vec3, range: number): void {
    const first = this.count;
    this.emit(emitters, at, direction);
    for (let i = first; i < this.count; i++) {
      const particle = this.pool[i];
      particle.seconds = Math.min(particle.seconds, range / particle.emitter.thrust);
    }
  }

  update(dt: number): void {
    const { pool } = this;
    let alive = 0;
    for (let i = 0; i < this.count; i++) {
      const particle = pool[i];
      if (particle.age >= particle.seconds) continue;
      this.draw(particle);
      const { gravity, drag } = particle.emitter;
      particle.age += dt;
      particle.velocity.divideScalar(1 + drag * dt).z -= gravity * dt;
      particle.position.addScaledVector(particle.velocity, dt);
      pool[i] = pool[alive];
      pool[alive++] = particle;
    }
    this.count = alive;
  }

  private spawn(emitter: Effect[number], at: Vec3, normal: Vec3, color: number): void {
    if (this.count === MAX_PARTICLES) return;
    const particle = (this.pool[this.count++] ??= new Particle(emitter));
    const { position, velocity } = particle;
    const varies = emitter.count > 1;
    velocity.randomDirection().multiplyScalar(mix(0.35, 1, Math.random()));
    position.copy(at).addScaledVector(velocity, emitter.scatter);
    position.addScaledVector(particle.normal.copy(normal), emitter.offset);
    velocity.multiplyScalar(emitter.burst).addScaledVector(particle.normal, emitter.thrust);
    particle.emitter = emitter;
    particle.color = color;
    particle.age = 0;
    particle.seconds = emitter.seconds * (varies ? mix(0.6, 1, Math.random()) : 1);
    particle.size = varies ? mix(0.65, 1.1, Math.random()) : 1;
    particle.angle = emitter.spin === 0 ? 0 : TAU * Math.random();
    particle.spin = emitter.spin * (2 * Math.random() - 1);
  }

  private draw(particle: Particle): void {
    const { sprites } = this;
    const { emitter, position, velocity, age } = particle;
    const { colors, radii } = emitter;
    const life = age / particle.seconds;
    const radius = particle.size * mix(radii[0], radii[1], 1 - (1 - life) * (1 - life));
    const color = colors ? mixColors(colors[0], colors[1], life) : particle.color;
    sprites.paint(emitter.shape, color, emitter.opacity * smoothstep(1, 0.55, life), emitter.glow);
    if (emitter.facing === "velocity") {
      // At first it is short, or it would reach back behind where it came from.
      const seconds = Math.min(STREAK_SECONDS / 2, age + 0.007);
      sprites.streak(position, velocity, velocity.length() * seconds + radius, radius);
    } else if (emitter.facing === "surface") {
      sprites.flat(position, particle.normal, radius, particle.angle);
    } else {
      sprites.billboard(position, radius, particle.angle + particle.spin * age);
    }
  }
}
