// The benchmarks page's form, which mirrors its URL.

import { byId, make } from "./dom.js";

/** @type {Record<string, string[] | undefined>} */
const algorithmsOf = JSON.parse(byId("algorithms-by-collective").textContent ?? "");
const collective = byId("collective", HTMLSelectElement);
const ranks = byId("ranks", HTMLInputElement);
const sizes = byId("sizes", HTMLInputElement);
const choices = byId("algorithms");

/** These stand alone; any other choices combine. */
const WHOLE_CHOICES = ["all", "auto"];

const boxes = () => [...choices.querySelectorAll("input")];

/** @returns {{collective: string, algorithm: string, ranks: string, sizes: string}} */
export function readForm() {
  const algorithm = boxes().flatMap((box) => (box.checked ? [box.value] : []));
  return { collective: collective.value, algorithm: algorithm.join(), ranks: ranks.value.trim(), sizes: sizes.value.trim() };
}

/** @param {string[]} chosen */
function showChoices(chosen) {
  const names = new Set([...WHOLE_CHOICES, ...(algorithmsOf[collective.value] ?? []), ...chosen]);
  choices.replaceChildren(
    ...[...names].map((name) => {
      const label = make("label", name.replaceAll("-", " "));
      label.prepend(Object.assign(make("input"), { type: "checkbox", value: name, checked: chosen.includes(name) }));
      return label;
    }),
  );
}

/** @param {HTMLInputElement} changed */
function reconcileChoices(changed) {
  for (const box of boxes()) {
    if (box !== changed && [box, changed].some(({ value }) => WHOLE_CHOICES.includes(value))) box.checked = false;
  }
  boxes()[0].checked ||= !boxes().some((box) => box.checked);
}

/** A name that the menus lack is added to them, for the server to read or refuse. */
function showAddress() {
  const query = new URLSearchParams(location.search);
  const name = query.get("collective") || "allreduce";
  if (![...collective.options].some(({ value }) => value === name)) collective.add(new Option(name));
  collective.value = name;
  ranks.value = query.get("ranks") ?? "";
  sizes.value = query.get("sizes") ?? "";
  showChoices((query.get("algorithm") || "all").split(/[\s,]+/).filter(Boolean));
}

byId("sweep-form").onchange = ({ target }) => {
  if (target === collective) showChoices(["all"]);
  else if (target instanceof HTMLInputElement && choices.contains(target)) reconcileChoices(target);
  const query = new URLSearchParams(Object.entries(readForm()).filter(([, value]) => value));
  history.replaceState(null, "", `?${query.toString().replaceAll("%2C", ",")}`);
};

showAddress();
