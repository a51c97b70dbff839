// Joins the parts of the page.

import { Answers, listFaults } from "./answers.js";
import { ask, byId, element } from "./dom.js";
import { Editor } from "./editor.js";
import { Files } from "./files.js";
import { isProgram, methods, problem } from "./methods.js";
import * as service from "./service.js";
import { link, unlink } from "./share.js";
import { Workspace } from "./workspace.js";

/** How long after the last key the text is read for errors. */
const PAUSE = 500;

const complain = (error) => answers.complain(error.message);
const workspace = new Workspace(showActiveFile);
const editor = new Editor(edited);
const answers = new Answers(reveal);
const files = new Files(workspace, filesChanged, complain);

/** Null until the service has listed them. */
let actors = null;
/** The key of the method that the user chose last, which another file may not offer. */
let wanted = "auto";
/** A promise of the latest job, or of null if it was refused. */
let latest = Promise.resolve(null);
let isRunning = false;
let isSaved = true;
/** Aborted when the text changes, and with it whatever is on its way about the old text. */
let version = new AbortController();

function edited(text) {
  workspace.active.text = text;
  isSaved = workspace.save();
  textChanged();
}

function filesChanged() {
  isSaved = workspace.save();
  showActiveFile();
}

function showActiveFile() {
  files.drawTabs();
  editor.show(workspace.active);
  showFaults([]);
  listMethods();
  textChanged();
}

function textChanged() {
  version.abort();
  const { signal } = (version = new AbortController());
  answers.outdate();
  if (isProgram(workspace.active)) return showFaults([]);
  // This is only a courtesy, so its failure is passed over.
  const read = () => service.faults(problem(workspace), signal).then(showFaults, () => {});
  setTimeout(() => signal.aborted || read(), PAUSE);
}

function showFaults(diagnostics) {
  editor.markFaults(diagnostics.map(({ severity, location }) => ({ mark: severity, location })));
  listFaults(diagnostics, workspace.active.name, reveal);
}

function reveal(location) {
  const file = workspace.named(location.file);
  if (file && file !== workspace.active) files.open([file]);
  if (file) editor.reveal(location);
}

function listMethods() {
  const groups = new Map();
  for (const { key, group, label } of methods(actors ?? [], workspace)) {
    if (!groups.has(group)) groups.set(group, element("optgroup", { label: group }));
    groups.get(group).append(element("option", { value: key, selected: key === wanted }, label));
  }
  byId("method").replaceChildren(...groups.values());
}

async function listActors() {
  actors ??= await service.actors();
  listMethods();
}

const chosenMethod = () => methods(actors ?? [], workspace).find((it) => it.key === byId("method").value);

function setRunning(is) {
  isRunning = is;
  const [shown, gone] = is ? ["cancel", "check"] : ["check", "cancel"];
  const hadFocus = document.activeElement === byId(gone);
  [byId(shown).hidden, byId(gone).hidden, byId("bar").hidden] = [false, true, !is];
  if (hadFocus) byId(shown).focus();
}

async function check() {
  if (isRunning) return;
  latest.then((job) => job?.forget());
  const submitted = service.Job.submit(chosenMethod().work(byId("timeout").valueAsNumber || null));
  latest = submitted.catch(() => null);
  setRunning(true);
  byId("download").hidden = true;
  answers.clear();
  answers.showProgress({ state: "running" });
  try {
    await follow(version.signal, await submitted);
    await listActors();
  } catch (error) {
    answers.say("");
    complain(error);
  }
  setRunning(false);
}

async function follow(signal, job) {
  const diagnostics = [];
  for await (const state of job.states()) {
    if (state.isFresh) {
      answers.clear();
      diagnostics.length = 0;
    }
    state.events.forEach((event) => answers.add(event));
    diagnostics.push(...state.events.flatMap((event) => event.diagnostic ?? []));
    answers.showProgress(state);
    byId("download").hidden = state.state !== "done" || state.status === 2;
    if (signal.aborted) {
      answers.outdate();
    } else if (state.events.length > 0) {
      editor.markOutcomes(answers.outcomes);
      showFaults(diagnostics);
    }
  }
}

async function download() {
  const href = URL.createObjectURL(await (await latest).artifacts());
  element("a", { href, download: "cavil.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function share() {
  const { key, files: roots } = chosenMethod();
  const shared = workspace.reachedFrom(...roots);
  const value = await link({ files: shared, method: key, timeout: byId("timeout").value });
  const text = `The link itself holds ${shared.map((it) => it.name).join(", ")}. Nothing is stored on the server.`;
  // Without HTTPS there is no clipboard, and the link is copied by hand.
  const button = navigator.clipboard ? "Copy" : "Done";
  if (await ask({ title: "Share this problem", text, button, value })) await navigator.clipboard?.writeText(value);
}

/** Opens what the address holds. It is not run until the user says so. */
async function openLink() {
  if (!location.hash) return;
  const shared = await unlink(location.hash);
  history.replaceState(null, "", location.pathname);
  [wanted, byId("timeout").value] = [shared.method, shared.timeout ?? ""];
  files.open(shared.files);
}

byId("controls").onsubmit = (event) => {
  event.preventDefault();
  check();
};
byId("cancel").onclick = () => latest.then((job) => job?.cancel()).catch(complain);
byId("method").onchange = ({ target }) => (wanted = target.value);
byId("download").onclick = () => download().catch(complain);
byId("share").onclick = () => share().catch(complain);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || byId("question").open) return;
  event.preventDefault();
  byId("controls").requestSubmit();
});
addEventListener("hashchange", () => openLink().catch(complain));
addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
addEventListener("pagehide", () => latest.then((job) => job?.forget()));

await openLink().catch(complain);
if (workspace.active) showActiveFile();
else await files.openExample();
await listActors().catch(complain);
