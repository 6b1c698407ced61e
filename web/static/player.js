// Plays the trace that a Program has open: one clock and one selection drive the
// stage, the source and the panel.

import { Clock } from "./clock.js";
import { byId, drawing, make, onActivate } from "./dom.js";
import { SourceView } from "./source.js";
import { placeOf, Stage } from "./stage.js";
import { TransportBar } from "./transport.js";

/** @import { Program } from "./program.js" */
/** @import { Frame, History, Line, Look, Place, Summary } from "./types.js" */

/** Earlier frames stay on the stage while it has about this many cells' worth. */
const MOST_COLUMNS_SHOWN = 200;

/**
 * @typedef {object} Run
 * @property {Program} program
 * @property {Summary} summary
 * @property {Look} look
 * @property {Map<number, Promise<Frame & {element: SVGSVGElement}>>} frames
 */

export class Player {
  clock = new Clock(() => this.#tick());
  /** Called when another step is on show. @type {(step: number) => void} */
  onStep = () => {};

  #stage = new Stage();
  #source = new SourceView();
  #bar = new TransportBar(this.clock, (by) => this.#moveRank(by));
  /** @type {Run | undefined} */
  #run;
  /** @type {Place} */
  #chosen = { rank: 0, step: 0, row: "", slot: 0, path: "" };
  #shownStep = -1;
  #stale = false;
  #drawing = false;
  #fail;

  /** @param {(error: unknown) => void} fail */
  constructor(fail) {
    this.#fail = fail;
    onActivate(byId("frames"), "[data-slot]", (slot) => this.#choose(placeOf(slot)));
    onActivate(byId("ranks-header"), "[data-rank]", (rank) => this.#choose({ rank: Number(rank.dataset.rank), path: "" }));
    onActivate(byId("history"), "[data-path]", (part) => this.#choose({ path: this.#chosen.path + part.dataset.path }));
    new ResizeObserver(() => {
      this.#stage.scrollToCurrent();
      this.setLook({});
    }).observe(this.#stage.element);
  }

  /**
   * @param {Program} program
   * @param {Summary} summary of the trace that it has open
   * @param {boolean} numbers
   * @param {number} [step] to rest at; without one it plays from the start
   */
  load(program, summary, numbers, step) {
    this.#run = { program, summary, look: { width: this.#stage.width, numbers }, frames: new Map() };
    this.#chosen = { rank: summary.firstRank, step: 0, row: "", slot: 0, path: "" };
    this.#shownStep = -1;
    this.#source.load(summary.sources ?? {});
    byId("algorithm-name").textContent = `${summary.collective} · ${summary.algorithm}`.replaceAll("-", " ");
    byId("account").textContent = summary.account + (summary.why ? ` It runs here because ${summary.why}.` : "");
    byId("formula").textContent = summary.formula;
    this.clock.end = summary.steps;
    if (step === undefined) this.clock.playFrom(0, summary.steps, 0.8);
    else this.clock.seek(step);
  }

  /** Stops, and draws nothing more of the trace on show. */
  unload() {
    this.#run = undefined;
    this.clock.seek(this.clock.time);
  }

  /** @param {Partial<Look>} change */
  setLook(change) {
    const run = this.#run;
    if (!run) return;
    const look = { ...run.look, width: this.#stage.width, ...change };
    if (look.width === run.look.width && look.numbers === run.look.numbers) return;
    this.#run = { ...run, look, frames: new Map() };
    this.#shownStep = -1;
    this.#redraw();
  }

  /** @param {Partial<Place>} change */
  #choose(change) {
    this.#chosen = { ...this.#chosen, ...change };
    this.#redraw();
  }

  /** @param {number} by */
  #moveRank(by) {
    const ranks = this.#run?.summary.ranks ?? 1;
    this.#choose({ rank: (this.#chosen.rank + by + ranks) % ranks, path: "" });
  }

  #tick() {
    this.#bar.update();
    if (this.clock.step === this.#shownStep) this.#animate();
    else if (!this.#drawing) this.#redraw();
  }

  #animate() {
    this.#stage.animate(this.clock.progress);
    this.#source.animate(this.clock.progress);
  }

  /** Draws one step at a time, skipping any that the clock has left behind. */
  async #redraw() {
    this.#stale = true;
    if (this.#drawing) return;
    this.#drawing = true;
    while (this.#run && (this.#stale || this.clock.step !== this.#shownStep)) {
      const run = this.#run;
      this.#stale = false;
      await this.#draw(run, this.clock.step).catch((error) => run === this.#run && this.#fail(error));
    }
    this.#drawing = false;
  }

  /**
   * @param {Run} run
   * @param {number} step
   */
  async #draw(run, step) {
    const { program, summary, look } = run;
    const stepped = step !== this.#shownStep;
    const chosen = stepped ? (this.#chosen = { ...this.#chosen, step, path: "" }) : this.#chosen;
    const first = Math.max(step - Math.ceil(MOST_COLUMNS_SHOWN / Math.max(summary.ranks, 8)), 0);
    const [header, lines, history, ...frames] = await Promise.all([
      /** @type {Promise<string> | undefined} */ (this.#shownStep < 0 ? program.call("header", { look }) : undefined),
      /** @type {Promise<Line[]>} */ (program.call("lines", { place: { rank: chosen.rank, step } })),
      /** @type {Promise<History>} */ (program.call("history", { look, place: chosen, width: byId("history").clientWidth })),
      ...Array.from({ length: step - first + 1 }, (_, i) => frameOf(run, first + i)),
    ]);
    if (run !== this.#run) return;
    if (header) this.#stage.setHeader(header);
    if (stepped) this.#showStep(summary, step, frames);
    this.#stage.choose(history.place);
    this.#source.show(chosen.rank, step, lines);
    byId("history-caption").textContent = history.caption;
    byId("history").replaceChildren(...(history.svg ? [drawing(history.svg)] : []));
    if (step === this.clock.step) this.#animate();
    for (const kept of run.frames.keys()) if (kept < first - 1 || kept > step + 2) run.frames.delete(kept);
    if (step < summary.steps) frameOf(run, step + 1).catch(() => {}); // ahead of need; a failure shows when it is needed
  }

  /**
   * @param {Summary} summary
   * @param {number} step
   * @param {(Frame & {element: SVGSVGElement})[]} frames
   */
  #showStep(summary, step, frames) {
    const frame = frames[frames.length - 1];
    this.#stage.show(frames.map(({ element }) => element));
    byId("step-name").textContent = step === 0 ? "Start." : `Step ${step} of ${summary.steps}.`;
    byId("sentence").textContent = frame.sentence;
    byId("cost").replaceChildren(...frame.cost.flatMap(([what, amount]) => [make("dt", what), make("dd", amount)]));
    Object.assign(byId("player").dataset, { state: "ready", step });
    this.#shownStep = step;
    this.onStep(step);
  }
}

/**
 * @param {Run} run
 * @param {number} step
 */
function frameOf(run, step) {
  let frame = run.frames.get(step);
  if (!frame) {
    frame = run.program.call("frame", { look: run.look, place: { step } }).then((drawn) => ({ ...drawn, element: drawing(drawn.svg) }));
    run.frames.set(step, frame);
  }
  return frame;
}
