// The buttons, scrubber and keys that move the clock.

import { byId } from "./dom.js";

/** @import { Clock } from "./clock.js" */

export class TransportBar {
  #play = byId("play", HTMLButtonElement);
  #scrubber = byId("scrubber", HTMLInputElement);
  #speed = byId("speed", HTMLSelectElement);
  #clock;

  /**
   * @param {Clock} clock
   * @param {(by: number) => void} moveRank
   */
  constructor(clock, moveRank) {
    this.#clock = clock;
    this.#play.onclick = () => clock.toggle();
    byId("back").onclick = () => clock.back();
    byId("next").onclick = () => clock.next();
    this.#scrubber.oninput = () => clock.seek(this.#scrubber.valueAsNumber);
    this.#speed.onchange = () => this.#changeSpeed(0);
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      " ": () => clock.toggle(),
      ArrowLeft: () => clock.back(),
      ArrowRight: () => clock.next(),
      Home: () => clock.seek(0),
      End: () => clock.seek(clock.end),
      "[": () => moveRank(-1),
      "]": () => moveRank(1),
      "-": () => this.#changeSpeed(-1),
      "+": () => this.#changeSpeed(1),
      "=": () => this.#changeSpeed(1),
    };
    addEventListener("keydown", (event) => {
      const act = keys[event.key];
      if (!act || this.#belongsToTarget(event)) return;
      event.preventDefault();
      act();
    });
  }

  update() {
    const { time, end, step, moving } = this.#clock;
    const word = moving ? "Pause" : time > 0 && time === end ? "Replay" : "Play";
    if (this.#play.textContent !== word) this.#play.textContent = word;
    this.#scrubber.max = String(end);
    this.#scrubber.valueAsNumber = time;
    this.#scrubber.ariaValueText = `step ${step} of ${end}`;
  }

  /** @param {number} notches */
  #changeSpeed(notches) {
    this.#speed.selectedIndex = Math.min(Math.max(this.#speed.selectedIndex + notches, 0), this.#speed.length - 1);
    this.#clock.speed = Number(this.#speed.value);
  }

  /**
   * Reports whether a key means something to the browser or the focused control.
   * @param {KeyboardEvent} event
   */
  #belongsToTarget(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.metaKey || event.ctrlKey !== event.altKey) return true; // both together are AltGr
    return target.matches("input:not([type=range]), select, textarea") || (event.key === " " && target.matches("button"));
  }
}
