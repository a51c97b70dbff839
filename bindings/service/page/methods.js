// The ways to check a problem: Cavil's strategies, the service's actors, and compositions of them.

import { extension } from "./highlight.js";

const STRATEGIES = { auto: "Cavil", relational: "Cavil: relational", symbolic: "Cavil: symbolic", random: "Cavil: random" };
const PROGRAM = "page.cvt";

// An actor's name reaches a program as an input, and never as a part of its text.
const COMPOSITIONS = {
  alone: [(name) => name, "verifier"],
  validated: [(name) => `${name}, validated by Cavil`, "SEQUENCE(verifier, validator)"],
  second: [
    (name) => `Cavil for a second, then ${name}`,
    `SEQUENCE(refuter, ITE(ELEMENTOF(verdict, {TRUE, FALSE}), Copy({'verdict', 'witness'}),
       SEQUENCE(verifier, ITE(ELEMENTOF(verdict, {FALSE}), validator))))`,
  ],
};

const program = (composition, hasVersion) => `
verifier = ActorFactory.create(ProgramVerifier, name${hasVersion ? ", version" : ""});
validator = ActorFactory.create(ProgramValidator, "cavil");
refuter = ActorFactory.create(ProgramVerifier, "cavil", {'timeout': "1"});
theory = ArtifactFactory.create(Program, problem);
spec = ArtifactFactory.create(BehaviorSpecification);
print(execute(${composition}, {'program': theory, 'spec': spec}));
`;

const texts = (files) => Object.fromEntries(files.map((file) => [file.name, file.text]));

export const isProgram = (file) => extension(file.name) === "cvt";

/** The fields of a check of the active file. */
export function problem(workspace) {
  const [{ name, text }, ...imported] = workspace.reachedFrom(workspace.active);
  return { name, source: text, files: texts(imported) };
}

/** Each is {key, group, label, files, work}. `work` gives the job, for a time limit or null. */
export function methods(actors, workspace) {
  const { active } = workspace;
  const run = (roots, more) => (timeout) => {
    const files = { ...texts(workspace.reachedFrom(...roots)), ...more.files };
    return { run: { timeout, ...more, files, inputs: { problem: active.name, ...more.inputs } } };
  };
  const own = (file) => ({
    key: `program ${file.name}`,
    group: "Your programs",
    label: file.name,
    files: [active, file],
    work: run([active, file], { program: file.name }),
  });
  if (isProgram(active)) return [own(active)];
  const strategies = Object.entries(STRATEGIES).map(([strategy, label]) => ({
    key: strategy,
    group: "Strategies",
    label,
    files: [active],
    work: (timeout) => ({ check: { ...problem(workspace), timeout, options: { strategy } } }),
  }));
  const verifiers = actors.filter((it) => it.type === "ProgramVerifier" && it.name !== "cavil");
  const composed = Object.entries(COMPOSITIONS).flatMap(([kind, [label, composition]]) =>
    verifiers.map(({ name, version }) => {
      const isOneOfMany = version && verifiers.filter((it) => it.name === name).length > 1;
      const title = isOneOfMany ? `${name} (${version})` : name;
      const [files, inputs] = [{ [PROGRAM]: program(composition, version) }, { name, ...(version && { version }) }];
      return {
        key: `${kind} ${title}`,
        group: kind === "alone" ? "Other verifiers" : "Compositions",
        label: label(title),
        files: [active],
        work: run([active], { program: PROGRAM, files, inputs }),
      };
    }),
  );
  return [...strategies, ...composed, ...workspace.files.filter(isProgram).map(own)];
}
