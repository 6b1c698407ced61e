// Takes a page from a scenario, or a trace file, to a player that is playing it.

import { ask, Program } from "./program.js";
import { byId } from "./dom.js";
import { Player } from "./player.js";
import { MOST_RANKS_ON_RELAY, runRanks } from "./ranks.js";

/** @import { Planned, Summary } from "./types.js" */

/** URL parameters that are about the page, and not keys of the scenario. */
const PAGE_KEYS = ["step", "show", "transport"];

export class Session {
  player = new Player((error) => this.#fail(error, true));
  /** Called once a scenario is known to be sound. @type {(planned: Planned) => void} */
  onPlanned = () => {};

  #viewer = new Program();
  #current = new AbortController();
  #query = new URLSearchParams();

  constructor() {
    byId("again").onclick = () => this.run(this.#query);
    ask(new URL("/healthz", location.href), { method: "HEAD" }).catch(() => {
      if (byId("player").dataset.state === "loading") setStatus("Waiting for the server to build the WASM…");
    });
  }

  /**
   * Runs the scenario of a query, and abandons any run that is under way.
   * @param {URLSearchParams} query
   */
  async run(query) {
    const signal = this.#begin();
    this.#query = query;
    const parameters = [...query].filter(([key]) => !PAGE_KEYS.includes(key));
    let sound = false;
    try {
      const { step, numbers, transport } = readPageKeys(query);
      /** @type {Planned} */
      const planned = await this.#viewer.call("plan", { parameters });
      signal.throwIfAborted();
      sound = true;
      this.onPlanned(planned);
      const simulated = transport === "sim" || planned.ranks > MOST_RANKS_ON_RELAY;
      const where = `${planned.ranks} WASM rank${planned.ranks === 1 ? "" : "s"} ${simulated ? "in the simulator" : "over the relay"}`;
      setStatus(`Running ${where}…`);
      const parts = await runRanks(parameters, planned.ranks, simulated, signal);
      signal.throwIfAborted();
      const summary = await this.#viewer.call("join", {}, parts);
      signal.throwIfAborted();
      setStatus(`● ${where}`);
      this.player.load(this.#viewer, summary, numbers, step);
    } catch (error) {
      if (!signal.aborted) this.#fail(error, sound || !this.#viewer.alive);
    }
  }

  /**
   * @param {File} file
   * @param {boolean} numbers
   */
  async open(file, numbers) {
    const signal = this.#begin();
    try {
      if (file.size > 256 * 2 ** 20) throw new Error("the file is larger than the 256 MiB that a trace can be");
      /** @type {Summary} */
      const summary = await this.#viewer.call("open", {}, [new Uint8Array(await file.arrayBuffer())]);
      signal.throwIfAborted();
      setStatus(`● ${file.name}, recorded on ${summary.transport}`);
      if (summary.failure) showProblem(`This run failed: ${summary.failure}`, false);
      this.player.load(this.#viewer, summary, numbers);
    } catch (error) {
      if (!signal.aborted) this.#fail(error, true);
    }
  }

  /** @returns {Promise<Uint8Array<ArrayBuffer>>} the trace on show, as a file */
  trace() {
    return this.#viewer.call("save");
  }

  #begin() {
    this.#current.abort();
    this.#current = new AbortController();
    this.player.unload();
    if (!this.#viewer.alive) this.#viewer = new Program();
    byId("problem").hidden = true;
    const { dataset } = byId("player");
    dataset.state = dataset.state === "ready" || dataset.state === "running" ? "running" : "loading";
    return this.#current.signal;
  }

  /**
   * @param {unknown} error
   * @param {boolean} worthRetrying
   */
  #fail(error, worthRetrying) {
    this.player.unload();
    setStatus("");
    showProblem(error instanceof Error ? error.message : String(error), worthRetrying);
    byId("player").dataset.state = "failed";
    byId("step-name").textContent = "";
    byId("sentence").textContent = worthRetrying ? "There is nothing to play." : "Change the settings above, and it will run.";
  }
}

/** @param {URLSearchParams} query */
function readPageKeys(query) {
  const [step, show, transport] = PAGE_KEYS.map((key) => query.get(key)?.toLowerCase() || undefined);
  if (step && !/^\d+$/.test(step)) throw new Error("step must be a whole number from 0 up");
  if (show && show !== "symbols" && show !== "numbers") throw new Error("show must be symbols or numbers");
  if (transport && transport !== "relay" && transport !== "sim") throw new Error("in a browser, transport must be relay or sim");
  return { step: step ? Number(step) : undefined, numbers: show === "numbers", transport };
}

/** @param {string} text */
function setStatus(text) {
  byId("status").textContent = text;
}

/**
 * @param {string} text
 * @param {boolean} worthRetrying
 */
function showProblem(text, worthRetrying) {
  byId("problem-text").textContent = text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
  byId("again").hidden = !worthRetrying;
  byId("problem").hidden = false;
}

/** The scenario of a page that names none. */
export const FIRST_SCENARIO = "collective=exscan&algorithm=recursive-doubling&ranks=5";
