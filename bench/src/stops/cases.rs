//! What is stopped, and when.

use std::io;
use std::path::Path;

use crate::growth::shapes;

const HOLES: usize = 14;

/// Six places on fourteen elements take gigabytes to translate.
const WIDE: &str = "type U const r : U -> U -> U -> U -> U -> U -> Bool
conjecture wide [card U = 14]:
  (forall a b c d e f. r a b c d e f ==> r b c d e f a) ==> r a b c d e f ==> r f a b c d e /\\ [a] != []";
const WIDE_KKI: &str =
    "univ: u30 bounds m4_0: [{}, u30->u30->u30->u30] solve some m4_0 && no (m4_0 . m4_0);";
const ENDLESS: &str = "conjecture endless [card = 1..]: rev (rev xs) = xs";

/// Commands that would take far more memory than they are allowed.
pub const HUNGRY: [(&str, &str); 5] = [
    ("Reading 50 MB of TPTP", "check tptp-symbols.p"),
    ("Elaborating 50,000 `let`s", "check far-variables.cav"),
    ("Translating a wide relation", "check wide.cav --strategy=relational"),
    ("Translating it for varisat", "check wide.cav --strategy=relational --solver=varisat"),
    ("`solve`", "solve wide.kki"),
];

pub struct Case {
    pub what: &'static str,
    /// The command line.
    pub words: &'static str,
    pub moments: Moments,
}

#[derive(Clone, Copy)]
pub enum Moments {
    /// After so many milliseconds.
    At(u64),
    /// At four moments spread over the time that it takes, so that every long phase is hit.
    Throughout,
}

pub fn all() -> Vec<Case> {
    use Moments::{At, Throughout};
    let cases = [
        ("A silent standard input: `check`", "check -", At(200)),
        ("A silent standard input: `validate`", "validate endless.cav -", At(200)),
        ("A silent standard input: `convert`", "convert - --to=cav", At(200)),
        ("A silent standard input: `solve`", "solve -", At(200)),
        ("A silent standard input: `nunchaku`", "nunchaku", At(200)),
        ("Reading 50 MB of TPTP", "check tptp-symbols.p", At(1000)),
        ("The whole of 50 MB of TPTP", "check tptp-symbols.p", Throughout),
        ("The whole of 50,000 `let`s", "check lets.cav", Throughout),
        ("The whole of a list of 50,000", "check list.smt2", Throughout),
        ("The whole of 10,000 termination proofs", "check recursions.cav", Throughout),
        ("The whole of 10,000 axioms", "check axioms.p", Throughout),
        ("`validate`", "validate list.smt2 sat", Throughout),
        ("`convert`", "convert recursions.cav --to=smtlib", Throughout),
        ("Translating a wide relation", "check wide.cav --strategy=relational", At(1000)),
        ("Translating in `solve`", "solve wide.kki", At(1000)),
        ("Random testing", "check endless.cav --strategy=random", At(500)),
        ("Symbolic evaluation", "check endless.cav --strategy=symbolic", At(500)),
        ("Solving with cadical", "check pigeons.smt2 --solver=cadical", At(500)),
        ("Solving with batsat", "check pigeons.smt2 --solver=batsat", At(500)),
        ("Solving with varisat", "check pigeons.smt2 --solver=varisat", At(500)),
        ("Solving with splr", "check pigeons.smt2 --solver=splr", At(500)),
        ("Solving in `smt`", "smt pigeons.smt2", At(500)),
    ];
    cases.map(|(what, words, moments)| Case { what, words, moments }).into()
}

pub fn write_inputs(folder: &Path) -> io::Result<()> {
    let commands: Vec<&str> =
        all().into_iter().map(|it| it.words).chain(HUNGRY.map(|it| it.1)).collect();
    for shape in shapes::all() {
        if commands.iter().flat_map(|it| it.split(' ')).any(|word| word == shape.name) {
            shape.write(shape.size, &folder.join(&shape.name))?;
        }
    }
    let texts = [
        ("wide.cav", WIDE),
        ("wide.kki", WIDE_KKI),
        ("endless.cav", ENDLESS),
        ("pigeons.smt2", &pigeons()),
        ("sat", "sat"),
    ];
    texts.iter().try_for_each(|(name, text)| std::fs::write(folder.join(name), text))
}

/// One pigeon more than there are holes, which no solver refutes in minutes.
fn pigeons() -> String {
    let mut text = String::new();
    for pigeon in 0..=HOLES {
        let places: Vec<String> = (0..HOLES).map(|hole| format!("p{pigeon}_{hole}")).collect();
        for (hole, place) in places.iter().enumerate() {
            text += &format!("(declare-const {place} Bool)");
            text.extend(
                (0..pigeon).map(|other| format!("(assert (not (and {place} p{other}_{hole})))")),
            );
        }
        text += &format!("(assert (or {}))", places.join(" "));
    }
    text + "(check-sat)"
}
