// The playground's form, which edits a URL's query.

import { byId } from "./dom.js";

/** @import { Collective, Planned } from "./types.js" */

/** @type {Collective[]} */
const catalogue = JSON.parse(byId("catalogue").textContent ?? "");
const form = byId("controls", HTMLFormElement);
const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.querySelectorAll("[name]")]);
const algorithms = /** @type {HTMLSelectElement} */ (form.elements.namedItem("algorithm"));

/** The keys that mean the same for any collective. */
const LASTING_KEYS = ["ranks", "show", "transport", "alpha", "beta", "gamma", "eager_bytes", "noise", "seed"];

/** @param {URLSearchParams} query */
const collectiveOf = (query) => catalogue.find(({ name }) => name === query.get("collective"));

/**
 * Fills in the form, and hides the controls that don't apply.
 * @param {URLSearchParams} query
 * @param {Planned} [planned] what the query came to, if it is sound
 */
export function showQuery(query, planned) {
  const collective = catalogue.find(({ name }) => name === (planned?.collective ?? query.get("collective"))) ?? catalogue[0];
  const automatic = (query.get("algorithm") || "auto").toLowerCase() === "auto";
  algorithms.replaceChildren(
    new Option(automatic && planned ? `auto: ${planned.algorithm.replaceAll("-", " ")}` : "auto", ""),
    ...collective.algorithms.map(({ algorithm }) => new Option(algorithm.replaceAll("-", " "), algorithm)),
  );
  /** @type {Record<string, string | undefined>} */
  const spelled = { collective: planned?.collective, algorithm: automatic ? "" : planned?.algorithm, op: planned?.op, ranks: planned?.ranks.toString() };
  const relevant = relevance(collective, planned?.algorithm ?? query.get("algorithm"), query);
  for (const field of fields) {
    field.value = spelled[field.name] ?? query.get(field.name) ?? "";
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0 && !query.has(field.name)) field.selectedIndex = 0;
    const label = /** @type {HTMLElement | null} */ (field.closest("label, .field"));
    if (label) label.hidden = !query.has(field.name) && !relevant(field.name, label.dataset.group);
  }
}

/**
 * @param {Collective} collective
 * @param {string | null} algorithm
 * @param {URLSearchParams} query
 * @returns {(key: string, group?: string) => boolean}
 */
function relevance(collective, algorithm, query) {
  const { oneSided } = collective;
  /** @type {Record<string, boolean | undefined>} */
  const applies = {
    op: collective.reduces,
    commutative: collective.reduces && !oneSided,
    root: collective.rooted,
    count: !collective.noData && !query.has("counts"),
    counts: collective.countDepth > 0,
    type: !collective.noData,
    inputs: !collective.noData,
    show: !collective.noData,
    in_place: collective.inPlace,
    groups: collective.twoGroups,
    target_type: oneSided,
    target_count: oneSided,
  };
  const settings = collective.algorithms.find((entry) => entry.algorithm === algorithm)?.settings ?? [];
  return (key, group) => {
    if (group === "Simulator") return query.get("transport") === "sim";
    return group === "Algorithm" ? settings.includes(key) : (applies[key] ?? true);
  };
}

/**
 * Returns query with one key changed, and those that depend on it put right.
 * @param {URLSearchParams} before
 * @param {string} key
 * @param {string} value
 */
function edited(before, key, value) {
  const query = new URLSearchParams([...before].filter(([name]) => (key === "collective" ? LASTING_KEYS.includes(name) : name !== "step")));
  if (value === "") query.delete(key);
  else query.set(key, value);
  const collective = collectiveOf(query);
  if (key === "collective" && (collective?.oneSided || collectiveOf(before)?.oneSided)) query.delete("ranks");
  if (key === "groups" && value !== "") for (const name of ["ranks", "algorithm"]) query.delete(name);
  if (key === "algorithm") adoptExample(query, collective?.algorithms.find(({ algorithm }) => algorithm === value)?.example);
  if (key === "ranks") fitToRanks(query, Number(value));
  if (collective?.countDepth && (key === "collective" || (key === "ranks" && before.has("counts")))) {
    makeCountsUneven(query, collective.countDepth);
  }
  if (["ranks", "count", "counts", "groups"].includes(key)) query.delete("inputs");
  return query;
}

/**
 * Gives an algorithm the groups or the data to cut that it is made for, unless
 * the query has its own.
 * @param {URLSearchParams} query
 * @param {string | undefined} exampleQuery
 */
function adoptExample(query, exampleQuery) {
  if (exampleQuery === undefined) return;
  const example = new URLSearchParams(exampleQuery);
  if (example.has("groups") && !query.has("groups")) query.delete("ranks");
  if (!example.has("groups")) query.delete("groups");
  for (const key of ["groups", "count", "segment_bytes", "ranks_per_node"]) {
    const value = example.get(key);
    if (value !== null && !query.has(key) && !query.has("inputs")) query.set(key, value);
  }
}

/**
 * @param {URLSearchParams} query
 * @param {number} ranks
 */
function fitToRanks(query, ranks) {
  for (const key of ["root", "slow_rank"]) if (Number(query.get(key)) >= ranks) query.delete(key);
  if (query.has("groups") && ranks >= 2) query.set("groups", `${Math.floor(ranks / 2)},${Math.ceil(ranks / 2)}`);
}

/**
 * @param {URLSearchParams} query
 * @param {number} depth 1 for a list of counts, 2 for a matrix
 */
function makeCountsUneven(query, depth) {
  const ranks = Number(query.get("ranks") ?? 4);
  /** @param {number} from */
  const row = (from) => Array.from({ length: ranks }, (_, to) => (from + to + 1) % 3);
  if (ranks <= 32) query.set("counts", JSON.stringify(depth === 1 ? row(0) : row(0).map((_, from) => row(from))));
  else query.delete("counts");
}

/**
 * Calls back with the new query whenever a control is changed.
 * @param {() => URLSearchParams} current
 * @param {(query: URLSearchParams, key: string) => void} changed
 */
export function onEdit(current, changed) {
  form.onsubmit = (event) => event.preventDefault();
  for (const field of fields) field.onchange = () => changed(edited(current(), field.name, field.value.trim()), field.name);
  for (const button of form.querySelectorAll("button")) {
    if (!button.dataset.ranks) continue;
    button.onclick = () => {
      const ranks = (Number.parseInt(byId("ranks", HTMLInputElement).value) || 1) + Number(button.dataset.ranks);
      changed(edited(current(), "ranks", String(Math.max(ranks, 1))), "ranks");
    };
  }
  byId("more").onclick = () => {
    byId("rare").hidden = !byId("rare").hidden;
    byId("more").ariaExpanded = String(!byId("rare").hidden);
  };
}
