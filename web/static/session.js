// Takes a page from a scenario, or a trace file, to a player that is playing it.

import { ask, Program } from "./program.js";
import { asSentence, byId } from "./dom.js";
import { askNative } from "./native.js";
import { Player } from "./player.js";
import { MOST_RANKS_ON_RELAY, runRanks } from "./ranks.js";

/** @import { Planned, Summary } from "./types.js" */

/** URL parameters that are about the page, and not keys of the scenario. */
const PAGE_KEYS = ["step", "show", "transport"];

export class Session {
  player = new Player((error) => this.#fail(error, true));
  /** Called once a scenario is known to be sound. @type {(planned: Planned) => void} */
  onPlanned = () => {};
  /** Called when the offer of a native run is taken up. */
  onNativeWanted = () => {};

  #viewer = new Program();
  #current = new AbortController();
  #query = new URLSearchParams();
  #offersNative = false;

  constructor() {
    byId("again").onclick = () => (this.#offersNative ? this.onNativeWanted() : this.run(this.#query));
    ask(new URL("/healthz", location.href), { method: "HEAD" }).catch(() => {
      if (byId("player").dataset.state === "loading") setStatus("Waiting for the server to build the WASM…");
    });
  }

  /**
   * Runs the scenario of a query, and abandons any run that is under way.
   * @param {URLSearchParams} query
   * @param {boolean} [mayRunNatively] whether the user has asked for that, as an address alone can't
   */
  async run(query, mayRunNatively = false) {
    const signal = this.#begin();
    this.#query = query;
    const parameters = [...query].filter(([key]) => !PAGE_KEYS.includes(key));
    let sound = false;
    try {
      const { step, numbers, transport } = readPageKeys(query);
      const native = transport === "inproc";
      /** @type {Planned} */
      const planned = await (native ? (await askNative("plan", { parameters }, signal)).json() : this.#viewer.call("plan", { parameters }));
      signal.throwIfAborted();
      sound = true;
      this.onPlanned(planned);
      if (native && !mayRunNatively) return this.#waitForClick();
      const simulated = transport === "sim" || planned.ranks > MOST_RANKS_ON_RELAY;
      const ranks = `${planned.ranks} ${native ? "native" : "WASM"} rank${planned.ranks === 1 ? "" : "s"}`;
      const where = `${ranks} ${native ? "on the server" : simulated ? "in the simulator" : "over the relay"}`;
      setStatus(`Running ${where}…`);
      const parts = await (native ? runNatively(parameters, signal) : runRanks(parameters, planned.ranks, simulated, signal));
      signal.throwIfAborted();
      const summary = await this.#viewer.call("join", {}, parts);
      signal.throwIfAborted();
      setStatus(`● ${where}${native ? ", with measured times" : ""}`);
      this.player.load(this.#viewer, summary, numbers, step);
    } catch (error) {
      if (signal.aborted) return;
      this.#fail(error, sound || !this.#viewer.alive);
      if (String(error).includes("the limit in a browser")) this.#offerNative("A native run on the server has more room.");
      else if (sound && query.get("transport")?.toLowerCase() === "inproc") this.#offerNative();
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
    this.#offersNative = false;
    const { dataset } = byId("player");
    if (dataset.state === "waiting" || dataset.state === "failed") {
      byId("step-name").textContent = "";
      byId("sentence").textContent = "Starting the ranks…";
    }
    dataset.state = dataset.state === "ready" || dataset.state === "running" ? "running" : "loading";
    return this.#current.signal;
  }

  #waitForClick() {
    setStatus("");
    byId("player").dataset.state = "waiting";
    byId("step-name").textContent = "Press Run natively to start.";
    byId("sentence").textContent = "This scenario runs on the server’s own processors, so it waits until you ask.";
  }

  /** @param {string} [why] */
  #offerNative(why) {
    this.#offersNative = true;
    Object.assign(byId("again"), { textContent: "Run natively", hidden: false });
    if (why) byId("sentence").textContent = `${why} Run it natively, or change the settings above.`;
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

/**
 * @param {[string, string][]} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<Uint8Array[]>} the trace, in one part
 */
async function runNatively(parameters, signal) {
  const response = await askNative("run", { parameters }, signal);
  return [new Uint8Array(await response.arrayBuffer())];
}

/** @param {URLSearchParams} query */
function readPageKeys(query) {
  const [step, show, transport] = PAGE_KEYS.map((key) => query.get(key)?.toLowerCase() || undefined);
  if (step && !/^\d+$/.test(step)) throw new Error("step must be a whole number from 0 up");
  if (show && show !== "symbols" && show !== "numbers") throw new Error("show must be symbols or numbers");
  if (transport && !["relay", "sim", "inproc"].includes(transport)) throw new Error("in a browser, transport must be relay, sim or inproc");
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
  byId("problem-text").textContent = asSentence(text);
  Object.assign(byId("again"), { textContent: "Run again", hidden: !worthRetrying });
  byId("problem").hidden = false;
}

/** The scenario of a page that names none. */
export const FIRST_SCENARIO = "collective=exscan&algorithm=recursive-doubling&ranks=5";
