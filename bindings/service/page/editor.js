// The editor: a transparent text area over a coloured copy of its text.

import { byId, element, marked } from "./dom.js";
import { tokens } from "./highlight.js";
import { History } from "./history.js";

/** A longer text is shown without colours, so that typing stays quick. */
const LONGEST_COLOURED = 200_000;

export class Editor {
  #area = byId("text");
  #painted = byId("painted");
  #name = "";
  #histories = new WeakMap();
  #history = new History();
  #onEdit;
  /** What each painted line shows, so that only those that change are made again. */
  #drawn = [];
  /** Each is {mark, location}, and is underlined if it is a fault. */
  #outcomes = [];
  #faults = [];

  constructor(onEdit) {
    this.#onEdit = onEdit;
    this.#area.addEventListener("input", () => this.#edited());
    this.#area.addEventListener("beforeinput", (event) => {
      if (event.inputType.startsWith("history")) this.#undo(event, event.inputType === "historyRedo");
      else this.#history.record(this.#state(), event.inputType);
    });
    this.#area.addEventListener("keydown", (event) => {
      const shortcut = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
      if (shortcut === "z" || shortcut === "y") this.#undo(event, shortcut === "y" || event.shiftKey);
      else if (event.key === "Enter" && !shortcut && !event.isComposing) this.#breakLine(event);
    });
  }

  show(file) {
    const { name, text } = file;
    if (!this.#histories.has(file)) this.#histories.set(file, new History());
    this.#history = this.#histories.get(file);
    if (name !== this.#name) byId("editor").scrollTop = 0;
    this.#name = name;
    if (this.#area.value !== text) {
      this.#area.value = text;
      this.#area.setSelectionRange(0, 0);
    }
    this.#forgetMarks();
  }

  markOutcomes(marks) {
    this.#outcomes = marks;
    this.#paint();
  }

  markFaults(marks) {
    this.#faults = marks;
    this.#paint();
  }

  /** Selects a place, and scrolls to it. */
  reveal({ line, column, end_line, end_column }) {
    const lines = this.#area.value.split("\n");
    this.#area.setSelectionRange(offset(lines, line, column), offset(lines, end_line, end_column));
    this.#area.focus({ preventScroll: true });
    this.#painted.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  #forgetMarks() {
    [this.#outcomes, this.#faults] = [[], []];
    this.#paint();
  }

  #state() {
    return { text: this.#area.value, start: this.#area.selectionStart, end: this.#area.selectionEnd };
  }

  #edited() {
    this.#forgetMarks();
    this.#onEdit(this.#area.value);
  }

  #undo(event, isRedo) {
    event.preventDefault();
    const state = this.#history.step(this.#state(), isRedo);
    if (!state) return;
    this.#area.value = state.text;
    this.#area.setSelectionRange(state.start, state.end);
    this.#edited();
    this.#showCaret();
  }

  /** The new line is indented as the old one is. */
  #breakLine(event) {
    event.preventDefault();
    const state = this.#state();
    const before = state.text.slice(0, state.start);
    const [indent] = before.slice(before.lastIndexOf("\n") + 1).match(/^[ \t]*/);
    this.#history.record(state, "insertLineBreak");
    this.#area.setRangeText(`\n${indent}`, state.start, state.end, "end");
    this.#edited();
    this.#showCaret();
  }

  #showCaret() {
    const { text, end } = this.#state();
    this.#painted.children[text.slice(0, end).split("\n").length - 1]?.scrollIntoView({ block: "nearest" });
  }

  #paint() {
    const isPlain = this.#area.value.length > LONGEST_COLOURED;
    byId("sheet").classList.toggle("plain", isPlain);
    const lines = isPlain ? [] : this.#describe(this.#area.value);
    const keys = lines.map((line) => JSON.stringify(line));
    const old = this.#drawn;
    let [first, oldEnd, end] = [0, old.length, keys.length];
    while (first < Math.min(oldEnd, end) && old[first] === keys[first]) first++;
    while (first < Math.min(oldEnd, end) && old[oldEnd - 1] === keys[end - 1]) [oldEnd, end] = [oldEnd - 1, end - 1];
    const rows = [...this.#painted.children];
    rows.slice(first, oldEnd).forEach((it) => it.remove());
    for (const line of lines.slice(first, end)) this.#painted.insertBefore(row(line), rows[oldEnd] ?? null);
    this.#drawn = keys;
  }

  /** Each line as its mark and its pieces, which are [text, classes]. */
  #describe(text) {
    const lines = text.split("\n");
    const isHere = (it) => it.location?.file === this.#name;
    const classes = new Array(text.length).fill("");
    for (const [start, end, kind] of tokens(this.#name, text)) classes.fill(kind, start, end);
    for (const { location: it } of this.#faults.filter(isHere)) {
      const end = offset(lines, it.end_line, it.end_column);
      const start = Math.max(0, Math.min(offset(lines, it.line, it.column), end - 1));
      for (let at = start; at < end; at++) classes[at] += " faulty";
    }
    const errors = this.#faults.filter((it) => it.mark === "error");
    const all = [...this.#outcomes, ...this.#faults, ...errors].filter(isHere);
    const marks = new Map(all.map((it) => [it.location.line, it.mark]));
    let start = 0;
    return lines.map((line, index) => {
      const pieces = [];
      for (let at = 0; at < line.length; at++) {
        if (pieces.at(-1)?.[1] === classes[start + at]) pieces.at(-1)[0] += line[at];
        else pieces.push([line[at], classes[start + at]]);
      }
      start += line.length + 1;
      return { mark: marks.get(index + 1), pieces };
    });
  }
}

function row({ mark, pieces }) {
  const made = element("div", { className: "line" });
  for (const [text, className] of pieces) made.append(className ? element("span", { className }, text) : text);
  return mark ? marked(made, mark) : made;
}

/** The service counts characters from 1, and a text area counts UTF-16 units from 0. */
function offset(lines, line, column) {
  const above = lines.slice(0, line - 1).reduce((sum, it) => sum + it.length + 1, 0);
  return above + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
}
