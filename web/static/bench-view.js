// Shows what Go has drawn of a benchmark: web/bench.go and web/fit.go define the JSON.

import { byId, drawing, make } from "./dom.js";

/** @typedef {{done: number, total: number, next: string, charts: string[], legend: {name: string, swatch: string}[]}} Plot */
/** @typedef {{usec: string, busbw: string, fastest: boolean}} Cell */
/** @typedef {Plot & {notice: string, caption: string, sizes: string[], rows: Cell[][], findings: string[]}} Sweep */
/** @typedef {Plot & {terms: [string, string][], verdict: string, query: string}} Fit */

/** A section's charts, and the legend whose keys pick out one curve. */
export class Charts {
  #section;
  #legend;
  #pinned = "";

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#section = section;
    this.#legend = /** @type {HTMLElement} */ (section.querySelector(".legend"));
  }

  get width() {
    return this.#section.querySelector(".plot")?.clientWidth ?? 0;
  }

  /** @param {Plot} plot */
  show({ done, charts, legend }) {
    if (done === 0) this.#pinned = "";
    this.#section.querySelectorAll(".plot").forEach((plot, i) => plot.replaceChildren(drawing(charts[i])));
    // The keys that are there stay, since one may have the focus.
    legend.forEach(({ name, swatch }, i) => {
      const there = this.#legend.children[i];
      if (there?.textContent !== name) this.#legend.insertBefore(this.#key(name, swatch), there ?? null);
    });
    while (this.#legend.children.length > legend.length) this.#legend.lastElementChild?.remove();
    this.#pickOut(this.#legend.querySelector(":hover")?.textContent || this.#pinned);
  }

  /**
   * @param {string} name
   * @param {string} swatch
   */
  #key(name, swatch) {
    const key = make("button", name);
    key.prepend(drawing(swatch));
    key.onpointerenter = () => this.#pickOut(name);
    key.onpointerleave = () => this.#pickOut(this.#pinned);
    key.onclick = () => this.#pickOut((this.#pinned = this.#pinned === name ? "" : name));
    return key;
  }

  /** @param {string} name of a series, or "" for all */
  #pickOut(name) {
    for (const key of this.#legend.children) key.ariaPressed = String(key.textContent === this.#pinned);
    for (const series of this.#section.querySelectorAll("[data-series]")) {
      series.classList.toggle("faint", name !== "" && series.getAttribute("data-series") !== name);
    }
  }
}

/** @param {Sweep} sweep */
export function showTable({ notice, caption, sizes, rows, legend, findings }) {
  const [head, body] = [make("thead"), make("tbody")];
  head.append(tableRow(["what ran", ...sizes].map((text) => Object.assign(make("th", text), { scope: "col" }))));
  rows.forEach((cells, i) => {
    const name = Object.assign(make("th", legend[i].name), { scope: "row" });
    name.prepend(drawing(legend[i].swatch));
    body.append(tableRow([name, ...cells.map(tableCell)]));
  });
  byId("table").replaceChildren(head, body);
  byId("caption").textContent = caption;
  Object.assign(byId("notice"), { textContent: notice, hidden: !notice });
  byId("findings").replaceChildren(...findings.map((text) => make("li", text)));
  byId("results").hidden = rows.length === 0;
}

/** @param {HTMLElement[]} cells */
function tableRow(cells) {
  const row = make("tr");
  row.append(...cells);
  return row;
}

/** @param {Cell} cell */
function tableCell({ usec, busbw, fastest }) {
  const cell = make("td", fastest ? `★ ${usec}` : usec || "–", fastest ? "fastest" : "");
  cell.append(make("small", busbw));
  return cell;
}

/** @param {Fit} fit */
export function showModel({ terms, verdict, query }) {
  byId("terms").replaceChildren(...terms.flatMap(([value, meaning]) => [make("dt", value), make("dd", meaning)]));
  byId("verdict").textContent = verdict;
  byId("simulate", HTMLAnchorElement).href = `/play?${query}`;
  byId("model").hidden = terms.length === 0;
}
