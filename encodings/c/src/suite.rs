//! Tests in Test-Comp's format, and a harness that runs them.

use std::fmt;

use cavil_logic::text::{Diagnostic, Source};
use cavil_sat::{Budget, Stop};

use crate::rewrite::{ENTRY, ERROR, GOAL, INPUTS, Sites, spelled};
use crate::search::LONGEST_REPLAY;
use crate::xml::{self, DECLARATION, escaped};
use crate::{Header, Program, Run, Scalar, Unit};

/// The values that a program reads, as C constants. Any more that it asks for are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Test(Vec<String>);

/// The inputs whose types depend on the data model, and some other names for the usual ones.
const FURTHER_INPUTS: [(&str, &str); 9] = [
    ("long", "long"),
    ("unsigned long", "ulong"),
    ("unsigned long", "size_t"),
    ("long long", "loff_t"),
    ("unsigned", "unsigned"),
    ("unsigned", "u32"),
    ("unsigned short", "u16"),
    ("unsigned char", "u8"),
    ("_Bool", "_Bool"),
];

impl Test {
    /// What a run read.
    pub fn of(run: &Run) -> Self {
        Self(run.inputs.iter().map(|it| it.ty.show(it.value)).collect())
    }

    /// The test with these values, or else the first that is no number.
    pub fn new(values: Vec<String>) -> Result<Self, String> {
        let is_number = |it: &&String| {
            let is_plain = it.chars().all(|it| it.is_ascii_alphanumeric() || "+-.()".contains(it));
            is_plain && [Scalar::INT, Scalar::Float(64)].iter().any(|ty| ty.parse(it).is_some())
        };
        values.iter().find(|it| !is_number(it)).cloned().map_or(Ok(Self(values)), Err)
    }

    /// Its values.
    pub fn values(&self) -> &[String] {
        &self.0
    }

    /// Reads a `<testcase>`.
    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let document = xml::read(source, "testcase")?;
        let value = |node: roxmltree::Node| {
            let text = node.text().unwrap_or_default().trim();
            let text = match text.as_bytes() {
                [b'\'', character, b'\''] => character.to_string(),
                _ => text.to_owned(),
            };
            Self::new(vec![text])
                .map(|it| it.0.concat())
                .map_err(|_| xml::error(source, node, "expected a number"))
        };
        xml::children(document.root_element(), "input")
            .map(value)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// What the interpreter makes of it. A run ends at a value that does not suit its type.
    pub fn run(&self, program: &Program, budget: &Budget) -> Result<Run, Stop> {
        let mut values = self.0.iter();
        crate::run(
            program,
            &mut |ty| values.next().map_or(Some(0), |it| ty.parse(it)),
            LONGEST_REPLAY,
            budget,
        )
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 20;
        write!(
            f,
            "{}{}",
            self.0[..self.0.len().min(MOST_SHOWN)].join(", "),
            if self.0.len() > MOST_SHOWN { ", ..." } else { "" }
        )
    }
}

/// The `<testcase>` of a run.
pub fn testcase(program: &Program, run: &Run, covers_error: bool) -> String {
    let mut text = format!(
        "{DECLARATION}{}<testcase{}>\n",
        doctype("testcase"),
        if covers_error { " coversError=\"true\"" } else { "" }
    );
    for input in &run.inputs {
        let (name, ty) = (escaped(input.name(program)), spelled(input.ty).0);
        text += &format!(
            "  <input variable=\"{name}\" type=\"{ty}\">{}</input>\n",
            input.ty.show(input.value)
        );
    }
    text + "</testcase>\n"
}

/// A suite's `metadata.xml`.
pub fn metadata(header: &Header, entry: &str) -> String {
    let fields = [
        ("sourcecodelang", "C"),
        ("producer", &format!("Cavil {}", env!("CARGO_PKG_VERSION"))),
        ("specification", &header.specification),
        ("programfile", &header.file),
        ("programhash", &header.hash),
        ("entryfunction", entry),
        ("architecture", &format!("{}bit", header.model.bits())),
        ("creationtime", &header.time),
    ];
    let fields = fields.map(|(name, value)| format!("  <{name}>{}</{name}>\n", escaped(value)));
    format!(
        "{DECLARATION}{}<test-metadata>\n{}</test-metadata>\n",
        doctype("test-metadata"),
        fields.concat()
    )
}

fn doctype(root: &str) -> String {
    format!(
        "<!DOCTYPE {root} PUBLIC \"+//IDN sosy-lab.org//DTD test-format {root} 1.1//EN\" \"https://sosy-lab.org/test-format/{root}-1.1.dtd\">\n"
    )
}

/// A C file that includes the program `file`, and runs the test that the variable `TEST` numbers from 1.
/// With a `driver` it runs that in place of `main`.
pub fn harness(unit: &Unit, file: &str, driver: Option<&str>, tests: &[Test]) -> String {
    let rows = tests.iter().map(|test| {
        format!(
            "  (const char *[]){{{}0}},\n",
            String::from_iter(test.0.iter().map(|it| format!("\"{it}\", ")))
        )
    });
    let is_plain = !file.contains(|it: char| it.is_control() || it == '"');
    let mut text = include_str!("harness.c")
        .replace("@TESTS@\n", &String::from_iter(rows))
        .replace("@MAIN@\n", if driver.is_some() { "#define main __cavil_own_main\n" } else { "" })
        .replace("@FILE@", if is_plain { file } else { "program.c" });
    let sizes =
        [8, 16, 32, 64].into_iter().flat_map(|it| [Scalar::Signed(it), Scalar::Unsigned(it)]);
    for (ty, kind) in sizes
        .chain([Scalar::Bool, Scalar::Float(32), Scalar::Float(64)])
        .map(spelled)
        .chain(FURTHER_INPUTS)
    {
        let value = if ["float", "double"].contains(&ty) {
            format!("__cavil_{ty}(__cavil_next(), 0)")
        } else {
            "__cavil_integer(__cavil_next(), 0, 0)".into()
        };
        let own = format!("{ty} {}{kind}(void)", INPUTS[1]);
        text += &format!("{own} __asm__(\"{}{kind}\");\n{own} {{ return {value}; }}\n", INPUTS[0]);
    }
    let (defined, fail) = (Sites::of(unit).defined, "(void) { __builtin_abort(); }");
    for (name, rest) in [
        ("__VERIFIER_assume", "(int holds) { if (!holds) __cavil_exit(0); }"),
        ("reach_error", fail),
        ("__VERIFIER_error", fail),
    ] {
        if unit.text().contains(name) && !defined.contains(name) {
            text +=
                &format!("void __cavil_{name}() __asm__(\"{name}\");\nvoid __cavil_{name}{rest}\n");
        }
    }
    if let Some(driver) = driver {
        text += &format!(
            "\nstatic void {ERROR}(const char *why) {{ __builtin_puts(why); __cavil_exit(1); }}\n{driver}#undef main\nint main(void) {{ return {ENTRY}(); }}\n"
        );
    }
    text
}

/// An instrumented program that prints the name of each goal, on a line, when it first reaches it.
pub fn reporting(text: &str, goals: usize) -> String {
    let head = format!("{GOAL}(int goal, int value) {{");
    let report = format!(
        "{head} static char seen[{goals} + 1]; if (!seen[goal]) seen[goal] = 1, __cavil_print(2, \"\\nGOAL_%d\\n\", goal);"
    );
    format!(
        "int __cavil_print(int, const char *, ...) __asm__(\"dprintf\");\n{}",
        crate::rewrite::standing_alone(text).replacen(&head, &report, 1)
    )
}
