// The right half of the page: what a job is doing, and what it has found.

import { byId, element, marked } from "./dom.js";

const OUTCOMES = ["counterexample", "potential", "unknown", "none", "proved"];

export class Answers {
  /** The marks for the editor. */
  outcomes = [];
  #reveal;

  /** `reveal` shows a place in the editor. */
  constructor(reveal) {
    this.#reveal = reveal;
  }

  clear() {
    this.outcomes = [];
    byId("results").replaceChildren();
    byId("results").classList.remove("outdated");
  }

  outdate() {
    byId("results").classList.toggle("outdated", !byId("results").querySelector(".hint"));
  }

  say(text) {
    byId("status").textContent = text;
  }

  complain(text) {
    byId("results").querySelector(".hint")?.remove();
    byId("results").classList.remove("outdated");
    byId("results").prepend(marked(element("p", { className: "card", role: "alert" }, text), "error"));
  }

  add({ event, html, text, result, location, diagnostic }) {
    const plain = (content) => element("pre", { className: "card" }, content);
    // The service escapes whatever of the user's is in its drawings.
    const drawn = () => (html ? element("div", { className: "card", innerHTML: html }) : plain(text));
    if (event === "result") {
      this.outcomes.push({ mark: result.outcome, location });
      const card = marked(drawn(), result.outcome);
      const onclick = () => this.#reveal(location);
      card.prepend(element("button", { className: "place", onclick }, `line ${location.line}`));
      byId("results").append(card);
    } else if (event === "trace") {
      byId("results").prepend(drawn());
    } else if (event === "printed" || event === "note") {
      byId("results").append(plain(text));
    } else if (event === "diagnostic" && diagnostic.severity === "error") {
      byId("results").append(marked(plain(diagnostic.rendered), "error"));
    }
  }

  showProgress({ state, progress, status, message }) {
    const bar = byId("bar");
    if (progress?.total > 1) Object.assign(bar, { max: progress.total, value: progress.done });
    else bar.removeAttribute("value");
    if (state === "failed") this.complain(`The job failed: ${message}.`);
    const phrases = {
      queued: "Waiting for a free worker",
      unreachable: "Waiting for the service to come back",
      running: progress ? working(progress) : "Working",
      cancelled: ["Cancelled", this.#summary()].filter(Boolean).join(" after "),
      done: this.#summary() || (status === 0 ? "Done" : "Nothing was checked"),
      failed: this.#summary(),
    };
    this.say(phrases[state] ?? state);
  }

  #summary() {
    const counts = OUTCOMES.map((outcome) => [this.outcomes.filter((it) => it.mark === outcome).length, outcome]);
    const phrase = ([count, outcome]) => {
      if (outcome === "none") return `${count} with none found`;
      return `${count} ${outcome}${outcome === "counterexample" && count > 1 ? "s" : ""}`;
    };
    return counts.filter(([count]) => count > 0).map(phrase).join(", ");
  }
}

function working({ subject, done, total, seconds, detail }) {
  const position = total > 1 ? ` (${done + 1} of ${total})` : "";
  return [subject + position, seconds > 0 && `${seconds.toFixed(0)} s`, detail].filter(Boolean).join(" · ");
}

/** Lists errors and warnings under the editor. */
export function listFaults(diagnostics, activeName, reveal) {
  const row = ({ severity, message, help, location }) => {
    const file = location?.file === activeName ? "" : `${location?.file}:`;
    const lead = element("b", {}, location ? `${file}${location.line}:${location.column}` : severity);
    const button = element("button", { className: "fault", onclick: () => location && reveal(location) }, lead, message);
    if (help) button.append(element("small", {}, help));
    return marked(button, severity);
  };
  byId("faults").replaceChildren(...diagnostics.map(row));
}
