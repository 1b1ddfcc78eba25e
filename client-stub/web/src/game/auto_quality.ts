// Chooses the graphics quality for a player who has not: the best that keeps the frame rate up.

const STEPS = ["high", "medium", "low"] as const;
const WINDOW_SECONDS = 3;
/** Slower than a display that is held to 30 frames a second to save power. */
const SLOW_FRAME_SECONDS = 1 / 27;

export class AutoQuality {
  private step = 0;
  private seconds = 0;
  private frames = 0;
  private slowFrames = 0;

  get quality(): (typeof STEPS)[number] {
    return STEPS[this.step];
  }

  /** It steps down when most of a window's frames are slow, and never up, so it cannot hunt. */
  noteFrame(dt: number): void {
    this.seconds += dt;
    this.frames++;
    if (dt > SLOW_FRAME_SECONDS) this.slowFrames++;
    if (this.seconds < WINDOW_SECONDS) return;
    if (this.slowFrames > this.frames / 2) this.step = Math.min(this.step + 1, STEPS.length - 1);
    this.seconds = this.frames = this.slowFrames = 0;
  }
}
