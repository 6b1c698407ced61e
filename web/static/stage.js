// Holds the drawings that Go makes. In Steps the frames stack up under the backdrop;
// in the other views one frame lies over it.

import { byId, drawing, onActivate } from "./dom.js";
import { Motion, reducedMotion } from "./motion.js";

/** @import { Shown } from "./pictures.js" */
/** @import { Place } from "./types.js" */

const PIXELS_PER_TURN = 720;
const PIXELS_PER_KEY = 30;

export class Stage {
  element;
  #backdrop;
  #frames;
  #key;
  #unfolded;
  /** @type {SVGSVGElement | undefined} */
  #current;
  /** @type {Motion | undefined} */
  #motion;
  #at = { time: 0, progress: 1, turned: 0 };

  /**
   * @param {HTMLElement} root
   * @param {(place: Partial<Place>) => void} choose
   */
  constructor(root, choose) {
    this.element = byId("stage", HTMLElement, root);
    this.#backdrop = byId("ranks-header", HTMLElement, root);
    this.#frames = byId("frames", HTMLElement, root);
    this.#key = byId("key", HTMLElement, root);
    this.#unfolded = byId("unfolded", HTMLElement, root);
    onActivate(this.element, "[data-slot], [data-ranks], .rank", (part, event) => choose(placeOf(part, event)));
    let lastX = 0;
    this.element.onpointerdown = (event) => (lastX = event.clientX);
    this.element.onpointermove = (event) => {
      if (event.buttons === 1 && this.#motion?.turns) this.turn((event.clientX - lastX) / PIXELS_PER_KEY);
      lastX = event.clientX;
    };
  }

  /** The width that a scene may take. */
  get width() {
    return this.element.clientWidth - (this.element.clientWidth < 560 ? 4 : 12);
  }

  get height() {
    return this.element.offsetHeight - 4;
  }

  /**
   * @param {Shown} shown
   * @param {boolean} unfolds whether to spell out the chosen slot, if it is folded
   */
  show({ backdrop, frames, history }, unfolds) {
    const focused = this.element.querySelector(".rank:focus")?.getAttribute("data-rank");
    if (this.#backdrop.firstChild !== backdrop.element) {
      this.#backdrop.replaceChildren(backdrop.element);
      this.#key.replaceChildren(...(backdrop.key ? [drawing(backdrop.key)] : []));
    }
    this.#unfolded.hidden = !(unfolds && history.unfolded);
    this.#unfolded.replaceChildren(...(this.#unfolded.hidden ? [] : [drawing(history.unfolded)]));
    this.#stack(frames.map(({ element }) => element));
    this.#outline(history.place);
    if (focused) /** @type {SVGElement | null} */ (this.element.querySelector(`.rank[data-rank="${focused}"]`))?.focus({ preventScroll: true });
  }

  /** @param {SVGSVGElement[]} frames of which the last is the one being played */
  #stack(frames) {
    const previous = this.#current;
    this.#current = frames[frames.length - 1];
    if (this.#current === previous) return;
    this.#motion?.place({ ...this.#at, progress: 1 });
    previous?.classList.remove("current");
    this.#current.classList.add("current");
    // Frames that stay are left in place, so that focus and scrolling stay too.
    for (const shown of this.#frames.querySelectorAll(":scope > svg")) if (!frames.some((frame) => frame === shown)) shown.remove();
    frames.forEach((frame, i) => this.#frames.children[i] === frame || this.#frames.insertBefore(frame, this.#frames.children[i]));
    this.#motion = new Motion(this.#current);
    this.element.classList.toggle("turns", this.#motion.turns);
    this.scrollToCurrent(frames.at(-2) === previous && !reducedMotion.matches);
  }

  /** In Steps, shows the whole current frame, or if it is too tall, its messages. */
  scrollToCurrent(smoothly = false) {
    if (this.#frames.childElementCount < 2) return;
    const { scrollHeight, clientHeight } = this.element;
    const room = clientHeight - this.#backdrop.offsetHeight;
    const excess = Math.max((this.#current?.height.baseVal.value ?? 0) - room, 0);
    this.element.scrollTo({ top: scrollHeight - clientHeight - excess, behavior: smoothly ? "smooth" : "instant" });
  }

  /**
   * @param {number} time in steps
   * @param {number} progress through the current step, from 0 to 1
   */
  animate(time, progress) {
    this.#motion?.place(Object.assign(this.#at, { time, progress }));
  }

  /** @param {number} notches by which to turn a hypercube */
  turn(notches) {
    this.#at.turned += (notches * PIXELS_PER_KEY) / PIXELS_PER_TURN;
    this.#motion?.place(this.#at);
  }

  /** @param {Place} place */
  #outline({ rank, step, row, slot }) {
    for (const element of this.#frames.querySelectorAll(".slot.chosen")) element.classList.remove("chosen");
    const cell = `svg[data-step="${step}"] [data-rank="${rank}"][data-row="${CSS.escape(row)}"]`;
    this.#frames.querySelector(`${cell} [data-slot="${slot}"]`)?.classList.add("chosen");
  }
}

/**
 * Returns what was picked: a slot, a rank, or a point of an area that stands for
 * many ranks, side by side or one above another.
 * @param {SVGElement} part
 * @param {Event} event
 * @returns {Partial<Place>}
 */
function placeOf(part, event) {
  const { slot, rank, ranks, axis } = part.dataset;
  if (ranks && event instanceof MouseEvent) {
    const box = part.getBoundingClientRect();
    const along = axis === "y" ? (event.clientY - box.top) / box.height : (event.clientX - box.left) / box.width;
    return { rank: Math.min(Math.max(Math.floor(along * Number(ranks)), 0), Number(ranks) - 1) };
  }
  if (!slot) return { rank: Number(rank) };
  const cell = /** @type {SVGElement} */ (part.closest(".cell")).dataset;
  return { rank: Number(cell.rank), step: Number(part.ownerSVGElement?.dataset.step), row: cell.row ?? "", slot: Number(slot) };
}
