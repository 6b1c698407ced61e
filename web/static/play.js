// The playground. Its URL holds the scenario and the step.

import { forgetPending, readable, recordSoon } from "./address.js";
import { onEdit, showQuery } from "./controls.js";
import { byId } from "./dom.js";
import { FIRST_SCENARIO, Session } from "./session.js";

const session = new Session();
const fileInput = byId("file", HTMLInputElement);
let query = new URLSearchParams();
let showsFile = false;
/** Whether the user has asked for native runs since the page last followed an address. */
let nativeWanted = false;

function run() {
  showsFile = false;
  forgetPending();
  showQuery(query);
  const native = query.get("transport")?.toLowerCase() === "inproc";
  byId("in-browser").hidden = !native;
  byId("natively").classList.toggle("primary", native && !nativeWanted);
  session.run(query, nativeWanted);
}

/** @param {boolean} natively */
function runHere(natively) {
  const before = query.get("transport");
  nativeWanted = natively;
  query.delete("step");
  if (natively) query.set("transport", "inproc");
  else query.delete("transport");
  history[before === query.get("transport") ? "replaceState" : "pushState"](null, "", readable(query));
  run();
}

function runFromAddress() {
  query = new URLSearchParams(location.search);
  nativeWanted = false;
  if (![...query.keys()].some((key) => key.toLowerCase() === "collective")) {
    const first = new URLSearchParams(FIRST_SCENARIO);
    if (query.has("groups") || query.has("algorithm")) first.delete("algorithm");
    query = new URLSearchParams({ ...Object.fromEntries(first), ...Object.fromEntries(query) });
  }
  run();
}

session.onPlanned = (planned) => {
  query.set("collective", planned.collective);
  document.title = `${planned.collective} · ${planned.algorithm} · ranklab`;
  showQuery(query, planned);
};

session.player.onStep = (step) => {
  if (showsFile) return;
  query.set("step", String(step));
  recordSoon(() => query);
};

onEdit(
  () => query,
  (edited, key) => {
    const step = query.get("step");
    query = edited;
    if (key === "transport") nativeWanted = query.get(key) === "inproc";
    if (key === "show" && byId("player").dataset.state === "ready") {
      if (step) query.set("step", step);
      history.replaceState(null, "", readable(query));
      session.player.setLook({ numbers: query.get("show") === "numbers" });
    } else {
      history.pushState(null, "", readable(query));
      run();
    }
  },
);

session.onNativeWanted = byId("natively").onclick = () => runHere(true);
byId("in-browser").onclick = () => runHere(false);

byId("open").onclick = () => fileInput.click();
fileInput.onchange = () => {
  const file = fileInput.files?.[0];
  if (!file) return;
  showsFile = true;
  session.open(file, query.get("show") === "numbers");
  fileInput.value = "";
};

byId("save").onclick = async () => {
  if (byId("player").dataset.state !== "ready") return;
  const url = URL.createObjectURL(new Blob([await session.trace()], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href: url, download: "ranklab-trace.json" }).click();
  URL.revokeObjectURL(url);
};

addEventListener("popstate", runFromAddress);
runFromAddress();
