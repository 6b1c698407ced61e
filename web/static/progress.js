// A student's saved work. Each question and exercise has its own entry in
// localStorage, so that two tabs can't overwrite each other's.

/** @typedef {{code: string, passed: boolean, hints: number, solutionShown: boolean}} Work */
/** @typedef {{tried: string[], done: boolean}} Answers */
/** @typedef {{exercises: Work, questions: Answers, student: string}} Kinds */
/** Entries by name, as JSON. Null is one that isn't there. @typedef {Map<string, string | null>} Entries */

const FORMAT = "ranklab-progress";
const VERSION = 1; // internal/progress reads these files too
const PREFIX = `${FORMAT}:${VERSION}:`;
const LISTS = /** @type {const} */ (["exercises", "questions"]);
const NOT_PROGRESS = "this is not a file of ranklab progress";

/** @type {Record<keyof Kinds, (value: any) => boolean>} */
const isSound = {
  exercises: (work) => typeof work?.code === "string" && typeof work.passed === "boolean" && Number.isInteger(work.hints) && work.hints >= 0 && typeof work.solutionShown === "boolean",
  questions: (answers) => Array.isArray(answers?.tried) && answers.tried.every(isText) && typeof answers.done === "boolean",
  student: isText,
};

/** What storage has refused, which lasts as long as the page. @type {Entries} */
const unsaved = new Map();
const events = new EventTarget();

/** @param {unknown} value */
function isText(value) {
  return typeof value === "string";
}

/** @param {string} name */
function read(name) {
  try {
    return unsaved.has(name) ? (unsaved.get(name) ?? null) : localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} json
 */
function write(name, json) {
  try {
    if (json === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, json);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, json);
  }
  events.dispatchEvent(new Event("written"));
}

function names() {
  try {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return [...stored.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()];
  } catch {
    return [...unsaved.keys()];
  }
}

/**
 * @template {keyof Kinds} K
 * @param {K} kind
 * @param {string} [key] LESSON/ID
 * @returns {Kinds[K] | undefined}
 */
export function load(kind, key = "") {
  try {
    const value = JSON.parse(read(`${kind}:${key}`) ?? "null");
    return isSound[kind](value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @template {keyof Kinds} K
 * @param {K} kind
 * @param {string} key
 * @param {Kinds[K]} value
 */
export function save(kind, key, value) {
  write(`${kind}:${key}`, JSON.stringify(value));
}

/**
 * Calls back now, and whenever progress may have changed other than by save: in
 * another tab, by an import, or while this page lay in the browser's history.
 * @param {() => void} show
 */
export function follow(show) {
  events.addEventListener("replaced", show);
  addEventListener("storage", show);
  addEventListener("pageshow", ({ persisted }) => persisted && show());
  show();
}

/**
 * Calls back, now and after every change, with whether all is saved.
 * @param {(saved: boolean) => void} show
 */
export function followSaving(show) {
  events.addEventListener("written", () => show(unsaved.size === 0));
  write("student:", read("student:") ?? '""'); // finds out before any work is at stake
}

/** Returns all progress as the text of a file. */
export function exported() {
  const lists = LISTS.map((kind) => {
    const keys = names().filter((name) => name.startsWith(`${kind}:`)).map((name) => name.slice(kind.length + 1));
    return [kind, Object.fromEntries(keys.toSorted().map((key) => [key, load(kind, key)]))];
  });
  return `${JSON.stringify({ format: FORMAT, version: VERSION, student: load("student") ?? "", ...Object.fromEntries(lists) }, null, 2)}\n`;
}

/**
 * Returns the entries of an exported file, or throws what is wrong with it.
 * @param {string} text
 */
function entriesOf(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error(text.includes(FORMAT) ? "the file is cut short or damaged" : NOT_PROGRESS);
  }
  if (file?.format !== FORMAT || !Number.isInteger(file.version) || file.version < 1) throw new Error(NOT_PROGRESS);
  if (file.version > VERSION) throw new Error(`the file has version ${file.version} and this ranklab reads up to ${VERSION}, so it needs a newer ranklab`);
  if (!isText(file.student ?? "")) throw new Error("the name in the file is damaged");
  /** @type {Entries} */
  const entries = new Map(file.student ? [["student:", JSON.stringify(file.student)]] : []);
  for (const kind of LISTS) {
    const list = file[kind] ?? {};
    if (list.constructor !== Object) throw new Error(`the ${kind} in the file are damaged`);
    for (const [key, value] of Object.entries(list)) {
      if (!isSound[kind](value)) throw new Error(`the file's entry for ${key.slice(0, 60)} is damaged`);
      entries.set(`${kind}:${key}`, JSON.stringify(value));
    }
  }
  return entries;
}

/** @param {Entries} entries */
function replace(entries) {
  for (const [name, json] of entries) write(name, json);
  events.dispatchEvent(new Event("replaced"));
}

/**
 * Takes on all of an exported file or, if it throws, none. Work that the file
 * doesn't mention stays.
 * @param {string} text
 */
export function importFrom(text) {
  const entries = entriesOf(text);
  const before = new Map([...entries.keys()].map((name) => [name, read(name)]));
  const wasSaving = unsaved.size === 0;
  const undo = () => replace(before);
  replace(entries);
  if (wasSaving && unsaved.size > 0) {
    undo();
    throw new Error("this browser has no room for what the file holds");
  }
  const [exercises, questions] = LISTS.map((kind) => [...entries.keys()].filter((name) => name.startsWith(kind)).length);
  return { exercises, questions, undo };
}
