//! Names that are not ASCII, in texts and of files.

use crate::common::{Folder, check};

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";

/// Each is true if `A` and `B` are one name.
const PLAIN: [&str; 2] =
    ["conjecture c: A ==> B", "(declare-const A Bool) (assert (and B (not B))) (check-sat)"];
const QUOTED: [&str; 3] = [
    "conjecture c: «A» ==> «B»",
    "(declare-const |A| Bool) (assert (and |B| (not |B|))) (check-sat)",
    "fof(c, conjecture, 'A' => 'B').",
];

fn named(text: &str, first: &str, second: &str) -> String {
    text.replace("Bool", "\0").replace('A', first).replace('B', second).replace('\0', "Bool")
}

#[test]
fn a_name_may_be_in_any_script() {
    for name in [COMPOSED, "x\u{304}", "αβ", "सत्य", "定理"] {
        for text in PLAIN.iter().chain(&QUOTED) {
            let ended = check(&named(text, name, name), &[]);
            assert!(
                ended.out.contains("proved") && ended.err.is_empty(),
                "{text} {name}: {ended:?}"
            );
        }
    }
}

#[test]
fn two_spellings_of_a_name_never_pass_in_silence() {
    for (odd, cause) in [(DECOMPOSED, "decomposed letter"), ("caf\u{ad}\u{e9}", "")] {
        for (first, second) in [(odd, COMPOSED), (COMPOSED, odd)] {
            for text in PLAIN {
                let cause = if cause.is_empty() { "soft hyphen" } else { cause };
                check(&named(text, first, second), &[]).assert_refused(&[cause]);
            }
            for text in QUOTED {
                let ended = check(&named(text, first, second), &[]);
                assert!(ended.err.contains("so it is another name"), "{text}: {ended:?}");
            }
        }
    }
}

#[test]
fn a_format_with_only_ascii_names_says_so() {
    let folder = Folder::with(&[("a.cvt", "café = \"\";"), ("a.nun", "val café : prop.")]);
    check("fof(c, axiom, café).", &[]).assert_refused(&["single quotes", "not ASCII"]);
    folder.run(&["check", "a.nun"]).assert_refused(&["not ASCII"]);
    folder.run(&["run", "a.cvt"]).assert_refused(&["not ASCII"]);
}

#[test]
fn a_latin_1_comment_leaves_the_symbols_of_a_file_alone() {
    let folder = Folder::with(&[]);
    let text = [b"-- Gr\xf6\xdfe\n", "conjecture c: ∀ n. n ≠ 3".as_bytes()].concat();
    std::fs::write(folder.0.join("a.cav"), text).unwrap();
    assert!(folder.run(&["check", "a.cav"]).out.contains("n = 3"));
}

#[test]
fn an_answer_fits_a_problem_in_a_folder_and_file_with_spaces() {
    let (folder, problem) = (Folder::with(&[]), "mes théories/une  copie 2.P");
    std::fs::create_dir(folder.0.join("mes théories")).unwrap();
    folder.write("mes théories/ses axiomes.ax", "fof(a, axiom, p(a)).");
    folder.write(problem, "include('ses axiomes.ax'). fof(c, conjecture, ![X]: p(X)).");
    let found = folder.run(&["check", problem, "--output", "szs", "--witness", "le témoin.json"]);
    folder.write("réponse", &found.out);
    for witness in ["réponse", "le témoin.json"] {
        let ended = folder.run(&["validate", problem, witness]);
        assert!(ended.out.starts_with("confirmed"), "{ended:?}");
    }
    folder.write("réponse", &found.out.replace("copie 2", "copie 3"));
    folder.run(&["validate", problem, "réponse"]).assert_refused(&["not for"]);
}

#[test]
fn a_pasted_flag_and_an_upper_case_kki_get_advice() {
    let folder = Folder::with(&[("A.KKI", "univ: u1 solve true;")]);
    folder.run(&["check", "—verbose"]).assert_refused(&["no such file", "typographic dash"]);
    folder.run(&["check", "A.KKI"]).assert_refused(&["cavil solve"]);
}
