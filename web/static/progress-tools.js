// The student's name, export and import, and the warning when nothing can be saved.

import { byId, download, messageOf, textOf } from "./dom.js";
import { exported, follow, followSaving, importFrom, load, save } from "./progress.js";

const MOST_BYTES = 16 * 2 ** 20;

const student = byId("student", HTMLInputElement);
const picker = byId("progress-file", HTMLInputElement);

/**
 * @param {number} n
 * @param {string} noun
 */
const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

function exportFile() {
  const name = student.value.trim().replaceAll(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
  download(`ranklab-progress${name && "-"}${name}.json`, exported());
}

/**
 * @param {string} text
 * @param {{failed?: boolean, undo?: () => void}} [options]
 */
function tell(text, { failed = false, undo } = {}) {
  Object.assign(byId("imported"), { textContent: text, className: failed ? "failed" : "" });
  byId("undo-import").hidden = !undo;
  byId("undo-import").onclick = () => {
    undo?.();
    tell("The import is undone.");
  };
}

picker.onchange = async () => {
  const file = picker.files?.[0];
  if (!file) return;
  try {
    if (file.size > MOST_BYTES) throw new Error("the file is far too large to be ranklab progress");
    const { exercises, questions, undo } = importFrom(await textOf(file));
    tell(`Imported ${counted(exercises, "exercise")} and ${counted(questions, "question")} from ${file.name}.`, { undo });
  } catch (error) {
    tell(`${messageOf(error)} Nothing has changed.`, { failed: true });
  }
  picker.value = "";
};

byId("import").onclick = () => picker.click();
for (const button of document.querySelectorAll("[data-do=export]")) button.addEventListener("click", exportFile);
student.oninput = () => save("student", "", student.value);
follow(() => (student.value = load("student") ?? ""));
followSaving((saved) => (byId("unsaved").hidden = saved));
