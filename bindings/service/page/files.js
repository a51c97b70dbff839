// The ways in which files come and go: tabs, examples, uploads and drops.

import { ask, byId, element } from "./dom.js";
import { uploaded } from "./workspace.js";

const EXAMPLES = {
  "lists.cav": "Claims about lists",
  "trees.cav": "A bug in a search tree",
  "groups.cav": "Do groups commute?",
  "relations.cav": "Relations and closures",
  "depth.cav": "A theorem for a prover",
  "squares.smt2": "SMT-LIB: sums of squares",
  "barber.p": "TPTP: who shaves whom?",
  "average.c": "C: the middle of two numbers",
};

export class Files {
  #workspace;
  #changed;
  #complain;

  /** `changed` is called when the files or the active one have changed. */
  constructor(workspace, changed, complain) {
    [this.#workspace, this.#changed, this.#complain] = [workspace, changed, complain];
    const examples = byId("examples");
    examples.append(...Object.entries(EXAMPLES).map(([value, label]) => element("option", { value }, label)));
    examples.onchange = () => {
      this.openExample(examples.value).catch(complain);
      examples.value = "";
    };
    const upload = (list) => Promise.all([...list].map(uploaded)).then((it) => this.open(it), complain);
    byId("open").onclick = () => byId("upload").click();
    byId("upload").onchange = ({ target }) => upload(target.files).then(() => (target.value = ""));
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (event.dataTransfer.files.length === 0) return;
      event.preventDefault();
      upload(event.dataTransfer.files);
    });
  }

  open(files) {
    const renamed = this.#workspace.open(files);
    this.#changed();
    for (const [old, now] of renamed) {
      this.#complain(new Error(`Your ${old} is now called ${now}. Whatever imports ${old} gets the new one.`));
    }
  }

  async openExample(name = Object.keys(EXAMPLES)[0]) {
    this.open([{ name, text: await (await fetch(`page/examples/${name}`)).text() }]);
  }

  drawTabs() {
    const { files, active } = this.#workspace;
    const tab = (file) => {
      const isActive = file === active;
      const onclick = () => (isActive ? this.#rename(file) : this.open([file]));
      const closing = { className: "close", ariaLabel: `Close ${file.name}`, onclick: () => this.#close(file) };
      const name = element("button", { onclick, title: isActive ? "Rename" : "", ariaCurrent: isActive }, file.name);
      return element("div", { className: isActive ? "tab active" : "tab" }, name, element("button", closing, "×"));
    };
    const adding = element("button", { ariaLabel: "New file", onclick: () => this.#add() }, "+");
    byId("tabs").replaceChildren(...files.map(tab), adding);
  }

  #add() {
    this.open([{ name: this.#workspace.unusedName("new.cav"), text: "" }]);
    byId("text").focus();
  }

  async #rename(file) {
    const text = "Its extension says which language it is in, and an import finds it by this path.";
    const name = (await ask({ title: "Rename the file", text, button: "Rename", value: file.name }))?.trim();
    if (!name || name === file.name) return;
    if (name.split("/").some((part) => ["", ".", ".."].includes(part))) {
      return this.#complain(new Error(`${name} is not a path such as lists.cav or parts/lists.cav.`));
    }
    file.name = this.#workspace.unusedName(name);
    this.#changed();
  }

  async #close(file) {
    const question = { title: `Discard ${file.name}?`, text: "This page keeps no other copy of it.", button: "Discard" };
    if (file.text.trim() && (await ask(question)) === null) return;
    this.#workspace.close(file);
    if (this.#workspace.active) this.#changed();
    else this.#add();
  }
}
