// Shows a view from Go: its pictures, figures and steps.

import { Clock } from "./clock.js";
import { byId, make } from "./dom.js";
import { Memory, Palette } from "./explorer-memory.js";
import { Motion } from "./explorer-motion.js";
import { TransportBar } from "./transport.js";

/** @import { Figure, View } from "./explorer-types.js" */

const MOST_COLOURS_LISTED = 6;

export class Stage {
  clock = new Clock(() => this.#tick());
  /** @type {Memory[]} */
  memories = [];
  /** @type {(step: number) => void} */
  onStep = () => {};
  #bar = new TransportBar(this.clock, () => {});
  #pictures = byId("pictures");
  /** @type {View | undefined} */
  #view;
  /** @type {Motion | undefined} */
  #motion;
  #step = -1;

  constructor() {
    addEventListener("resize", () => this.memories.forEach((memory) => memory.placeMarks()));
    // With nothing to play, the transport's keys go on scrolling the page.
    document.addEventListener("keydown", (event) => this.#motion || event.stopPropagation());
  }

  /**
   * @param {View} view
   * @param {string} colourBy
   * @param {number} step
   */
  show(view, colourBy, step) {
    const animated = view.steps.length > 0;
    const palette = new Palette(colourBy);
    this.#view = view;
    this.memories = (view.pictures ?? []).map((picture) => new Memory(picture, palette, animated));
    byId("explorer").classList.toggle("animated", animated);
    this.#pictures.replaceChildren(...this.memories.map((memory) => memory.element));
    for (const memory of this.memories) memory.placeMarks();
    this.#motion = animated ? new Motion(this.#pictures, this.memories[0], this.memories[1], view.steps) : undefined;
    showLegend(view, palette);
    byId("figures").replaceChildren(...view.figures.map((figure) => this.#figure(figure)));
    byId("c").replaceChildren(...view.c.split("\n").map((line) => make("div", line)));
    this.#step = -1;
    this.clock.end = view.steps.length;
    this.clock.seek(step);
  }

  /** @param {Figure} figure */
  #figure({ name, value, meaning, marks }) {
    const row = make("div", "", marks);
    row.append(make("dt", name), make("dd", value, "amount"), make("dd", meaning, "caption"));
    row.onpointerenter = () => (this.memories[0].element.dataset.marks = marks);
    row.onpointerleave = () => (this.memories[0].element.dataset.marks = "");
    return row;
  }

  #tick() {
    const { step, progress, end } = this.clock;
    this.#bar.update();
    if (this.#view && step !== this.#step) {
      this.#step = step;
      byId("step-name").textContent = step > 0 ? `Step ${step} of ${end}.` : "";
      byId("sentence").textContent = step > 0 ? this.#view.steps[step - 1].sentence : this.#view.sentence;
      this.onStep(step);
    }
    this.#motion?.show(step, progress);
  }
}

/**
 * @param {View} view
 * @param {Palette} palette
 */
function showLegend(view, palette) {
  const items = [...palette.colours].slice(0, MOST_COLOURS_LISTED).map(([name, colour]) => {
    const item = make("li", name, "data");
    item.style.setProperty("--colour", colour);
    return item;
  });
  if (palette.colours.size > items.length) items[items.length - 1].append(", …");
  items.push(make("li", "gap", "gap"));
  if (view.window) items.push(make("li", "data outside this window", "outside"));
  if (view.steps.length > 0 && view.pictures?.[0].cells[0].holds.includes("@")) items.push(make("li", "2@0 is the value 2 with the index 0", "note"));
  if (view.steps.length > 0) items.push(make("li", "the cursor, and the run at it", "at-cursor"));
  else items.push(make("li", "origin: the address given to MPI", "origin"), make("li", "lower and upper bound of element 0", "bounds"), make("li", "its true bounds", "true"));
  byId("legend").replaceChildren(...items);
}
