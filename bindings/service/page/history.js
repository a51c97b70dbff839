// Undo and redo for one file. The browser's own would mix up the files, which share a text area.

/** Edits that follow each other within this many milliseconds are undone together. */
const PAUSE = 600;
const MOST_CHARACTERS = 20_000_000;

export class History {
  /** Each is {text, start, end}. */
  #past = [];
  #future = [];
  #lastEdit = { time: 0, kind: "" };

  /** Hears of the state just before an edit of this kind. */
  record(state, kind) {
    const time = Date.now();
    if (kind !== this.#lastEdit.kind || time - this.#lastEdit.time > PAUSE) this.#past.push(state);
    if (this.#past.length > 1 + MOST_CHARACTERS / (state.text.length + 1000)) this.#past.shift();
    [this.#future, this.#lastEdit] = [[], { time, kind }];
  }

  /** The state before `current`, or after it, if there is one. */
  step(current, isRedo) {
    const [from, to] = isRedo ? [this.#future, this.#past] : [this.#past, this.#future];
    if (from.length > 0) to.push(current);
    this.#lastEdit.time = 0;
    return from.pop();
  }
}
