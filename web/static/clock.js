const SECONDS_PER_STEP = 2.2;

/**
 * The player's time, in steps. At 2, step 2 is over; at 2.5, step 3 is half played.
 */
export class Clock {
  time = 0;
  end = 0;
  speed = 1;
  #target = 0;
  #frame = 0;
  #changed;

  /** @param {() => void} changed called whenever the time or the motion changes */
  constructor(changed) {
    this.#changed = changed;
  }

  /** The step on show. */
  get step() {
    return Math.ceil(this.time);
  }

  /** How much of that step has been played, up to 1. */
  get progress() {
    return this.time - this.step + 1;
  }

  get moving() {
    return this.#frame !== 0;
  }

  /** @param {number} time */
  seek(time) {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#target = this.time = Math.min(Math.max(time, 0), this.end);
    this.#changed();
  }

  /** Plays to the end, from the start if it is there already; or pauses. */
  toggle() {
    if (this.moving) this.seek(this.time);
    else this.playFrom(this.time < this.end ? this.time : 0, this.end);
  }

  /** Plays the next step, or the rest of one that was paused. */
  next() {
    const from = this.moving ? this.step : this.time;
    this.playFrom(from, Math.floor(from) + 1);
  }

  back() {
    this.seek(this.step - 1);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {number} [delay] seconds to rest first
   */
  playFrom(from, to, delay = 0) {
    this.seek(from);
    this.#target = Math.min(to, this.end);
    let last = performance.now() + 1000 * delay;
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden takes up where it left off.
      const seconds = Math.min(Math.max(now - last, 0) / 1000, 0.25);
      last = Math.max(last, now);
      this.time = Math.min(this.time + (seconds * this.speed) / SECONDS_PER_STEP, this.#target);
      this.#frame = this.time < this.#target ? requestAnimationFrame(tick) : 0;
      this.#changed();
    };
    tick();
  }
}
