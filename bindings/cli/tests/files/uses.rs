//! Every way in which a command reads a file.

use std::fs::File;
use std::process::Stdio;

use crate::common::{Ended, Folder};

// Each text has a comment if its format allows, and a quote and a `-` outside it if it can.
const CAV: &str = "-- remark
import \"empty.cav\"
fun twice : Int -> Int
  | n => n + n
conjecture c: twice x' - 1 != 5
";
const SMTLIB: &str = "; remark
(set-info :source \"here\")
(set-option :print-success true)
(declare-const x Int)
(assert
  (= (- x 1) 5))
(check-sat)
";
const TIP: &str = "; remark\n(prove\n  (forall ((x Int)) (distinct (- x 1) 5)))\n";
const TPTP: &str = "% remark\ntff('Claim', conjecture,\n  ![X: $int]: X != -3).\n";
const NUN: &str = "# remark\ninclude \"empty.nun\".\nval f : prop -> prop.\ngoal\n  f true.\n";
const KKI: &str = "// remark
solver: \"SAT4J\" bit_width: 3 univ: u2
bounds s0: [{}, u2]
  solve #(s0) = 3 - 1;
";
const CVT: &str = "// remark
tool = ActorFactory.create(ProgramVerifier, \"cavil\");
theory = ArtifactFactory.create(Program, \"clean.cav\");
result = execute(tool,
  {'program': theory, 'spec': ArtifactFactory.create(Specification)});
print(result.verdict);
";
const YAML: &str = "# remark
format_version: \"1.2\"
actor_name: tool
command: [echo, -n, yes]
resourcelimits:
  timelimit: 100 s
verdicts: [{verdict: 'true', pattern: '^yes$'}]
";
const POLICY: &str = "# remark\nallowed_licenses:\n  - \"MIT\"\n";
const MODEL: &str = "; remark\nsat\n(\n  (define-fun x () Int (- 7 1)))\n";
const SZS: &str = "% remark
% SZS status CounterSatisfiable for plain
% SZS output start FiniteModel for plain
fof(d, fi_domain, ![X]: X = \"1\").
fof(p, fi_predicates,
  ~p(\"1\")).
% SZS output end FiniteModel for plain
";
/// Runs the actor `tool` on the file `problem`.
const PIPELINE: &str = "
theory = ArtifactFactory.create(Program, problem);
inputs = {'program': theory, 'spec': ArtifactFactory.create(Specification)};
result = execute(ActorFactory.create(ProgramVerifier, tool), inputs);
print(result.verdict);";
/// Stands for the witness that `check` writes for `clean.cav`.
const WITNESS: &str = "";

/// A command line, the extension and text of the file that it reads, and a part of its answer. The
/// file's name stands for `{}` in the command line and in the file `outer`. Else it is standard input.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub line: &'static str,
    pub extension: &'static str,
    text: &'static str,
    pub answer: &'static str,
    outer: &'static str,
}

const fn reads(
    line: &'static str,
    (extension, text): (&'static str, &'static str),
    answer: &'static str,
) -> Use {
    Use { line, extension, text, answer, outer: "" }
}

pub const USES: &[Use] = &[
    reads("check {}", ("cav", CAV), "x' = 3"),
    reads("check {}", ("smt2", SMTLIB), "x = 6"),
    reads("check {}", ("smt2", TIP), "x = 6"),
    reads("check {}", ("p", TPTP), "X = -3"),
    reads("check {}", ("nun", NUN), "counterexample"),
    reads("check -", ("cav", CAV), "x' = 3"),
    reads("check -", ("smt2", SMTLIB), "x = 6"),
    reads("check -", ("smt2", TIP), "x = 6"),
    reads("check -", ("p", TPTP), "X = -3"),
    reads("check -", ("nun", NUN), "counterexample"),
    reads("check outer", ("cav", CAV), "k = 8")
        .through("import \"{}\"\nconjecture d: k != twice 4"),
    reads("check outer", ("ax", TPTP), "X = -3").through("include('{}')."),
    reads("check outer", ("nun", NUN), "counterexample").through("include \"{}\"."),
    reads("convert {} --to smtlib", ("cav", CAV), "(check-sat)"),
    reads("convert {} --to cav", ("smt2", SMTLIB), "const x : Int"),
    reads("convert {} --to cav", ("p", TPTP), "conjecture"),
    reads("convert - --to cav", ("nun", NUN), "const f"),
    reads("smt {}", ("smt2", SMTLIB), "success\nsat"),
    reads("smt", ("smt2", SMTLIB), "success\nsat"),
    reads("solve {}", ("kki", KKI), "SATISFIABLE"),
    reads("solve -", ("kki", KKI), "SATISFIABLE"),
    reads("kodkodi", ("kki", KKI), "SATISFIABLE"),
    reads("nunchaku {}", ("nun", NUN), "SAT"),
    reads("nunchaku {}", ("p", TPTP), "SAT"),
    reads("nunchaku", ("nun", NUN), "SAT"),
    reads("nunchaku --prelude {} empty.nun", ("nun", NUN), "SAT"),
    reads("validate {} model.txt", ("smt2", SMTLIB), "confirmed"),
    reads("validate clean.cav {}", ("json", WITNESS), "confirmed"),
    reads("validate clean.cav -", ("json", WITNESS), "confirmed"),
    reads("validate clean.smt2 {}", ("txt", MODEL), "the model satisfies"),
    reads("validate clean.smt2 -", ("txt", MODEL), "the model satisfies"),
    reads("validate plain.p {}", ("txt", SZS), "the model is a counterexample"),
    reads("run {}", ("cvt", CVT), "false"),
    reads("run clean.cvt --policy {}", ("yml", POLICY), "false"),
    reads("run any.cvt --input tool={} --input problem=clean.cav", ("yml", YAML), "true"),
    reads(
        "run any.cvt --input tool=z3 --input problem={}",
        ("smt2", "; remark\n(check-sat)\n"),
        "false",
    ),
    reads("run any.cvt --input tool=cavil --input problem={}", ("cav", CAV), "false"),
];

impl Use {
    const fn through(self, outer: &'static str) -> Self {
        Self { outer, ..self }
    }

    /// The clean text.
    pub fn text(&self, folder: &Folder) -> String {
        if self.text != WITNESS {
            return self.text.into();
        }
        folder.run(&["check", "clean.cav", "--witness", "clean.json"]);
        std::fs::read_to_string(folder.0.join("clean.json")).unwrap()
    }

    /// Saves the file, and gives the words of the command line and its standard input.
    pub fn prepare(&self, folder: &Folder, name: &str, bytes: &[u8]) -> (Vec<String>, Stdio) {
        std::fs::write(folder.0.join(name), bytes).unwrap();
        folder.write("outer", &self.outer.replace("{}", name));
        let mut words: Vec<_> = self.line.split(' ').map(|it| it.replace("{}", name)).collect();
        // With one job the answer is always the same.
        words.extend(self.line.starts_with("check").then(|| "--jobs=1".into()));
        (words, File::open(folder.0.join(name)).unwrap().into())
    }

    /// Runs the command. Its output has no times.
    pub fn run(&self, folder: &Folder, name: &str, bytes: &[u8]) -> Ended {
        let (words, input) = self.prepare(folder, name, bytes);
        let ended = Ended::from(folder.command(&[]).args(words).stdin(input).output().unwrap());
        let lines = ended.out.lines().filter(|line| !line.ends_with(" ms"));
        Ended { out: lines.collect::<Vec<_>>().join("\n"), ..ended }
    }
}

/// A folder with the other files that the commands name.
pub fn folder() -> Folder {
    Folder::with(&[
        ("empty.cav", ""),
        ("empty.nun", ""),
        ("clean.cav", CAV),
        ("clean.smt2", SMTLIB),
        ("clean.cvt", CVT),
        ("any.cvt", PIPELINE),
        ("model.txt", MODEL),
        ("plain.p", "fof(c, conjecture, ![X]: p(X))."),
    ])
}
