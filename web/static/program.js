// The page's side of the Go program, which runs in workers.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Compiles the module once for all workers. After a failure it tries afresh. */
function module() {
  compiled ??= download().catch((error) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

async function download() {
  const response = await ask(new URL("../wasm/ranklab.wasm", import.meta.url));
  return WebAssembly.compileStreaming(response);
}

/**
 * Fetches from ranklab's server, and throws its refusal as an error.
 * @param {URL} url
 * @param {RequestInit} [options]
 */
export async function ask(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("the ranklab server doesn't answer; start it, and run again");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** The error of a request whose worker has died. */
export class WorkerDied extends Error {}

/** One instance of the Go program, in a worker of its own. */
export class Program {
  alive = true;
  #worker = new Worker(new URL("worker.js", import.meta.url));
  #started = module().then((compiled) => this.#worker.postMessage(compiled));
  #lastId = 0;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();

  constructor() {
    this.#started.catch((error) => this.#end(error));
    this.#worker.onerror = (event) => this.#end(new WorkerDied(event.message || "its script would not load"));
    this.#worker.onmessage = ({ data: { id, error, result, died } }) => {
      if (died) return this.#end(new WorkerDied(died));
      const request = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) request?.reject(new Error(error));
      else request?.resolve(typeof result === "string" ? JSON.parse(result) : result);
    };
  }

  /**
   * Calls one of the services that wasm/main.go lists.
   * @param {string} service
   * @param {object} [request]
   * @param {Uint8Array[]} [files] handed over, and empty here afterwards
   * @returns {Promise<any>}
   */
  async call(service, request = {}, files = []) {
    await this.#started;
    if (!this.alive) throw new WorkerDied("it was stopped");
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, service, request: JSON.stringify(request), files }, files.map((file) => file.buffer));
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  stop() {
    this.#end(new WorkerDied("it was stopped"));
  }

  /** @param {Error} cause */
  #end(cause) {
    this.alive = false;
    this.#worker.terminate();
    for (const request of this.#waiting.values()) request.reject(cause);
    this.#waiting.clear();
  }
}
