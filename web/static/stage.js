// Stacks the frames that Go draws, and animates the one being played.

import { byId, drawing } from "./dom.js";

/** @import { Place } from "./types.js" */

// The parts of a step: arrows appear, messages fly, cells light up, and a rest.
const DRAWN = 0.12;
export const ARRIVED = 0.55;
const LANDED = 0.72;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * How far progress is from start to end, from 0 to 1.
 * @param {number} progress
 * @param {number} start
 * @param {number} end
 */
const within = (progress, start, end) => Math.min(Math.max((progress - start) / (end - start), 0), 1);

export class Stage {
  element = byId("stage");
  #header = byId("ranks-header");
  #frames = byId("frames");
  /** @type {SVGSVGElement | undefined} */
  #current;
  /** @type {{cargo: SVGElement, flight: number[][]}[]} */
  #flights = [];

  /** The width that a scene may take. */
  get width() {
    return this.element.clientWidth - (this.element.clientWidth < 560 ? 4 : 12);
  }

  /** @param {string} markup */
  setHeader(markup) {
    this.#header.replaceChildren(drawing(markup));
  }

  /**
   * Shows frames, of which the last is the one being played.
   * @param {SVGSVGElement[]} frames
   */
  show(frames) {
    const advancing = frames.at(-2) === this.#current;
    this.#current?.classList.remove("current");
    this.#current = frames[frames.length - 1];
    this.#current.classList.add("current");
    // Frames that stay are left in place, so that focus and scrolling stay too.
    for (const shown of this.#frames.querySelectorAll(":scope > svg")) if (!frames.some((frame) => frame === shown)) shown.remove();
    frames.forEach((frame, i) => this.#frames.children[i] === frame || this.#frames.insertBefore(frame, this.#frames.children[i]));
    this.#flights = [.../** @type {NodeListOf<SVGElement>} */ (this.#current.querySelectorAll(".cargo"))].map((cargo) => ({
      cargo,
      flight: (cargo.dataset.flight ?? "").split(" ").map((point) => point.split(",").map(Number)),
    }));
    this.scrollToCurrent(advancing && !reducedMotion.matches);
  }

  /** Shows the whole current frame, or if it is too tall, its messages. */
  scrollToCurrent(smoothly = false) {
    const { scrollHeight, clientHeight } = this.element;
    const room = clientHeight - this.#header.offsetHeight;
    const excess = Math.max((this.#current?.height.baseVal.value ?? 0) - room, 0);
    this.element.scrollTo({ top: scrollHeight - clientHeight - excess, behavior: smoothly ? "smooth" : "instant" });
  }

  /** @param {number} progress through the current step, from 0 to 1 */
  animate(progress) {
    this.#current?.style.setProperty("--drawn", String(within(progress, 0, DRAWN)));
    this.#current?.style.setProperty("--landed", String(within(progress, ARRIVED, LANDED)));
    const linear = reducedMotion.matches ? 1 : within(progress, DRAWN / 2, ARRIVED);
    const eased = linear * linear * (3 - 2 * linear);
    for (const { cargo, flight } of this.#flights) {
      const along = eased * (flight.length - 1);
      const i = Math.min(Math.floor(along), flight.length - 2);
      const [x, y] = flight[i].map((start, axis) => start + (flight[i + 1][axis] - start) * (along - i));
      cargo.setAttribute("transform", `translate(${x} ${y})`);
    }
  }

  /**
   * Outlines a slot and its rank.
   * @param {Place} place
   */
  choose({ rank, step, row, slot }) {
    for (const element of this.element.querySelectorAll(".chosen")) element.classList.remove("chosen");
    this.#header.querySelector(`[data-rank="${rank}"]`)?.classList.add("chosen");
    const cell = `svg[data-step="${step}"] [data-rank="${rank}"][data-row="${CSS.escape(row)}"]`;
    this.#frames.querySelector(`${cell} [data-slot="${slot}"]`)?.classList.add("chosen");
  }
}

/**
 * Returns the place of a slot's element.
 * @param {SVGElement} slot
 * @returns {Place}
 */
export function placeOf(slot) {
  const cell = /** @type {SVGElement} */ (slot.closest(".cell")).dataset;
  return { rank: Number(cell.rank), step: Number(slot.ownerSVGElement?.dataset.step), row: cell.row ?? "", slot: Number(slot.dataset.slot), path: "" };
}
