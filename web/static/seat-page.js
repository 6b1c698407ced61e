// Draws a seat from the view that the server sends.

import { counted, fill, KINDS, quoting, showTask } from "./class-dom.js";
import { Screen } from "./class-screen.js";
import { byId, make, setText } from "./dom.js";
import { SeatExercise } from "./seat-exercise.js";

/** @import { Answer, Question, Rank, SeatView } from "./class-types.js" */
/** @typedef {{heading: string, facts?: (string | undefined)[], result?: string, footing?: string}} Words */

export class SeatPage {
  #screen;
  #exercise;
  /** @type {SeatView | undefined} */
  #view;
  #sending = false;
  #lookingAround = false;
  #lastChoice = "";

  /**
   * @param {string} room
   * @param {(answer: Answer) => void} answer
   */
  constructor(room, answer) {
    this.#screen = new Screen(`/class/rooms/${room}/seat/trace`);
    this.#screen.warm(); // while students trickle in, and not all at once at the first Follow me
    this.#exercise = new SeatExercise(room, answer);
    /** @param {() => string} value */
    const submitting = (value) => (/** @type {Event} */ event) => {
      event.preventDefault();
      const { activity, kind, rank, question } = /** @type {SeatView} */ (this.#view);
      this.#lastChoice = value();
      answer({ activity, value: value(), ...(kind === "rank" && { run: rank?.run, move: question?.move }) });
    };
    const choices = byId("question", HTMLFormElement);
    choices.onsubmit = submitting(() => String(new FormData(choices).get("choice")));
    byId("number-form").onsubmit = submitting(() => byId("number", HTMLInputElement).value);
    for (const type of ["click", "input", "keydown"]) byId("screen").addEventListener(type, () => this.#lookAround(true));
    byId("rejoin").onclick = () => {
      this.#lookAround(false);
      this.#screen.follow(this.#view?.playback);
    };
  }

  /** @param {boolean} sending */
  setSending(sending) {
    this.#sending = sending;
    this.#showWords();
  }

  /** @param {SeatView} view */
  show(view) {
    const before = this.#view;
    const { activity, kind, rank, playback } = (this.#view = view);
    if (activity !== before?.activity) byId("number", HTMLInputElement).value = kind === "numbers" ? (view.answer ?? "") : "";
    if (playback?.trace !== before?.playback?.trace) this.#lookAround(false);
    if (!this.#lookingAround && (!this.#screen.current || JSON.stringify(playback) !== JSON.stringify(before?.playback))) this.#screen.follow(playback);
    byId("activity").hidden = false;
    byId("number-form").hidden = kind !== "numbers" || (rank ? true : view.stage > 0 && view.answer !== undefined);
    Object.assign(byId("seat").dataset, { kind, stage: view.stage, rank: rank?.rank ?? "", done: rank?.done ?? false });
    this.#showWords();
    this.#showQuestion(view);
    showTask(view.exercise?.task);
    this.#exercise.show(view);
    fill(byId("latest"), rank?.latest, (latest) => (latest ? [quoting("span", latest)] : []));
    fill(byId("diary"), rank?.diary ?? [], (entries) => entries.map((entry) => quoting("li", entry)));
    setText(byId("holder"), rank ? holderOf(rank) : "");
  }

  /** @param {boolean} looking */
  #lookAround(looking) {
    this.#lookingAround = looking;
    byId("rejoin").hidden = !looking;
  }

  #showWords() {
    const view = this.#view;
    if (!view) return;
    const { rank } = view;
    const { heading, facts = [], result = "", footing = "" } = rank ? wordsOfRank(view, rank) : wordsOf(view);
    const where = rank ? [rank.groups > 1 && `Group ${rank.group + 1}`, !rank.done && rank.step > 0 && `Step ${rank.step} of ${rank.steps}`] : [KINDS[view.kind]];
    setText(byId("where"), [`Room ${view.code}`, ...where].filter(Boolean).join(" · "));
    setText(byId("heading"), heading);
    fill(byId("facts"), facts, () => facts.flatMap((fact) => (fact ? [quoting("p", fact)] : [])));
    setText(byId("result"), result);
    setText(byId("footing"), this.#sending ? "Sending…" : footing);
  }

  /** @param {SeatView} view */
  #showQuestion({ question, kind, stage, answer, activity, rank }) {
    byId("question").hidden = !question;
    if (!question) return;
    const open = kind === "rank" || stage === 0;
    const picked = question.choices.find(({ text }) => text === (kind === "rank" ? this.#lastChoice : answer));
    const told = picked?.reason ? picked : question.choices.findLast((choice) => (kind === "rank" ? choice.reason : choice.right));
    setText(byId("prompt"), question.prompt);
    fill(byId("choices"), [activity, rank?.run, question, open, answer], () => drawChoices(question, open, answer));
    byId("choices").classList.toggle("many", question.choices.length > 5);
    fill(byId("reason"), told?.reason, (reason) => (reason ? [quoting("span", reason)] : []));
    byId("reason").classList.toggle("right", told?.right ?? false);
    Object.assign(byId("submit"), { hidden: !open, textContent: kind === "rank" ? "Make my move" : answer ? "Change my answer" : "Send my answer" });
  }
}

/**
 * @param {Question} question
 * @param {boolean} open
 * @param {string} [answer]
 */
function drawChoices({ choices }, open, answer) {
  return choices.map(({ text, reason, right }) => {
    const wrong = Boolean(reason) && !right && (open || text === answer);
    const label = make("label", text, right ? "right" : wrong ? "wrong" : "");
    const state = { required: true, checked: text === answer, disabled: !open || wrong };
    label.prepend(Object.assign(make("input"), { type: "radio", name: "choice", value: text }, state));
    return label;
  });
}

/**
 * @param {SeatView} view
 * @returns {Words}
 */
function wordsOf({ kind, stage, name, title, account, answer, verdict, question, playback, starting, finished }) {
  const watching = finished ? "This run is over." : "This run began without you, so watch it on the screen.";
  switch (kind) {
    case "follow":
      return { heading: title, footing: "This follows the teacher. Tap it to look around." };
    case "predict":
      if (stage === 0) return { heading: title, facts: ["The run is paused on the big screen."], footing: answer && "✓ Saved. You can change it until the teacher goes on." };
      if (stage === 1) return { heading: title, footing: "Answers are closed. See how the class voted." };
      return { heading: question?.choices.some((choice) => choice.right && choice.text === answer) ? "You were right" : answer ? "Not quite" : title };
    case "numbers":
      if (starting) return { heading: title, facts: ["The run is starting…"] };
      if (stage > 0) return { heading: title, facts: [watching, `${answer ? `With \`${answer}\`` : "With a number"} you are in the next.`] };
      return { heading: title, facts: [account], footing: answer && `✓ Saved: ${answer}. Keep this page open.` };
    case "rank":
      if (playback) return { heading: title };
      return { heading: title, facts: stage === 0 ? [account, "You are about to be one of its ranks. Keep this page open."] : [watching, "You are in the next."] };
    case "exercise":
      return { heading: title, footing: verdict ? "✓ The teacher has your latest attempt." : "Each check is handed in." };
    default:
      return { heading: `You’re in, ${name}`, facts: ["Keep this page open. It changes when the teacher begins."] };
  }
}

/**
 * @param {SeatView} view
 * @param {Rank} rank
 * @returns {Words}
 */
function wordsOfRank({ kind, title, question }, { rank, ranks, moved, done, result, formula, waits_for: awaited }) {
  const heading = `You are rank ${rank}`;
  const footing = kind === "rank" ? `${moved} of ${counted(ranks, "rank")} ${moved === 1 ? "has" : "have"} ${done ? "finished" : "moved"}` : "";
  const about = kind === "numbers" ? `${title}, on ${counted(ranks, "rank")}.` : "";
  if (done) {
    const outcome = result ? "You are done. Your result is" : "You are done. This collective gives your rank no result.";
    return { heading, facts: [about, outcome], result: formula ?? result, footing };
  }
  return { heading, facts: question ? question.facts : [about, awaited ? `Waiting for ${awaited} to send.` : "Your rank is running…"], footing };
}

/** @param {Rank} rank */
function holderOf({ differs, stand_in: standIn, done }) {
  if (differs) return "This phone didn’t send what the algorithm does, so a stand-in took its rank. Reload before the next run.";
  return `${standIn ? "A stand-in on the server" : "This phone"} ${done ? "ran" : "is running"} your rank.`;
}
