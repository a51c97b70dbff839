// The open files. The browser keeps them from one visit to the next.

const KEY = "cavil.workspace";
const FORMAT = 1;

export class Workspace {
  /** Each is {name, text}. */
  files = [];
  active = null;

  /** `changed` is called when the page in another of the browser's tabs has changed the files. */
  constructor(changed) {
    this.#load();
    addEventListener("storage", ({ key }) => key === KEY && this.#load() && changed());
  }

  /** Whether anything is stored. */
  #load() {
    try {
      const { format, files, active } = JSON.parse(localStorage.getItem(KEY));
      if (format !== FORMAT || files.length === 0) return false;
      this.files = files.map(({ name, text }) => Object.assign(this.named(name) ?? {}, { name, text }));
      this.active = this.named(this.active?.name) ?? this.named(active) ?? this.files[0];
      return true;
    } catch {
      return false;
    }
  }

  /** Whether the browser took it. */
  save() {
    try {
      localStorage.setItem(KEY, JSON.stringify({ format: FORMAT, files: this.files, active: this.active?.name }));
      return true;
    } catch {
      return false;
    }
  }

  named(name) {
    return this.files.find((file) => file.name === name);
  }

  /** The new files get their names, since they may import each other. Gives the old ones that made way. */
  open(files) {
    const renamed = [];
    for (const { name, text } of files) {
      const [old, plain] = [this.named(name), text.replace(/\r\n?/g, "\n")];
      if (old?.text === plain) continue;
      if (old) renamed.push([name, (old.name = this.unusedName(name))]);
      this.files.push({ name, text: plain });
    }
    this.active = this.named(files[0]?.name) ?? this.active;
    return renamed;
  }

  close(file) {
    const at = this.files.indexOf(file);
    this.files.splice(at, 1);
    if (file === this.active) this.active = this.files[at] ?? this.files.at(-1) ?? null;
  }

  unusedName(name) {
    let candidate = name;
    for (let number = 2; this.named(candidate); number++) candidate = name.replace(/(\.[^./]*)?$/, `-${number}$1`);
    return candidate;
  }

  /** These files and all that they may import, which are those that they name in quotes. */
  reachedFrom(...roots) {
    const reached = new Set(roots);
    const last = (path) => path.split("/").pop();
    for (const { text } of reached) {
      const quoted = [...text.matchAll(/"([^"\n]+)"/g), ...text.matchAll(/'([^'\n]+)'/g)];
      const names = new Set(quoted.flatMap((it) => [last(it[1]), `${last(it[1])}.cav`]));
      this.files.filter((file) => names.has(last(file.name))).forEach((file) => reached.add(file));
    }
    return [...reached];
  }
}

/** The text of an uploaded file, in the encodings that the command reads. */
export async function uploaded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marks = { "255,254": "utf-16le", "254,255": "utf-16be" };
  let text;
  try {
    text = new TextDecoder(marks[bytes.slice(0, 2).join()] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  if (text.includes("\0")) throw new Error(`${file.name} is not a text file.`);
  return { name: file.name, text };
}
