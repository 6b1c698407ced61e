// The player's side panel: the source, the chosen value's history, and the cost so far.

import { byId, drawing, make, onActivate } from "./dom.js";
import { SourceView } from "./source.js";

/** @import { Shown } from "./pictures.js" */
/** @import { Summary } from "./types.js" */

export class Panel {
  #parts;
  #source;

  /**
   * @param {HTMLElement} root
   * @param {(path: string) => void} descend into a folded part of the history
   */
  constructor(root, descend) {
    const ids = ["history", "history-caption", "cost", "algorithm-name", "account", "formula", "notation"];
    this.#parts = Object.fromEntries(ids.map((id) => [id, byId(id, HTMLElement, root)]));
    this.#source = new SourceView(root);
    onActivate(this.#parts.history, "[data-path]", (part) => descend(part.dataset.path ?? ""));
  }

  /** The width that a history may take. A panel that is out of sight has none of its own. */
  get width() {
    return this.#parts.history.clientWidth || 300;
  }

  /** @param {Summary} summary */
  load(summary) {
    this.#source.load(summary.sources ?? {});
    this.#parts["algorithm-name"].textContent = `${summary.collective} · ${summary.algorithm}`.replaceAll("-", " ");
    this.#parts.account.textContent = summary.account + (summary.why ? ` It runs here because ${summary.why}.` : "");
    this.#parts.formula.textContent = summary.formula;
    this.#parts.notation.hidden = !summary.formula;
  }

  /**
   * @param {number} step
   * @param {Shown} shown
   */
  show(step, { history, lines, frame }) {
    this.#source.show(history.place.rank, step, lines);
    this.#parts["history-caption"].textContent = history.caption;
    this.#parts.history.replaceChildren(...(history.svg ? [drawing(history.svg)] : []));
    this.#parts.cost.replaceChildren(...frame.cost.flatMap(([what, amount]) => [make("dt", what), make("dd", amount)]));
  }

  /** @param {number} progress through the step, from 0 to 1 */
  animate(progress) {
    this.#source.animate(progress);
  }
}
