//! Small programs with known answers. In `verdicts.txt` each follows a line with its answer.

mod common;

use cavil_c::{DataModel, Means, Searched, run, search};
use cavil_sat::{Backend, Budget};
use common::lowered;

const WORK: u64 = 6_000_000;
const PRELUDE: &str = "#define any __VERIFIER_nondet_int
#define uany __VERIFIER_nondet_uint
#define fail reach_error
";

fn answer(text: &str) -> &'static str {
    let budget = Budget::unlimited().with_work_limit(WORK);
    let program = lowered(&format!("{PRELUDE}{text}"), DataModel::Ilp32, &budget);
    match search(
        &program,
        Means { backend: &Backend::default(), seed: 0, earlier: &[], budget: &budget },
    ) {
        Searched { violation: Some(_), .. } => "false",
        Searched { interruption: Some(cavil_sat::SolveError::Failed(why)), .. } => {
            panic!("{why}\n{text}")
        }
        Searched { undefined: Some(_), .. } => "undefined",
        Searched { unsupported: Some(_), .. } => "unsupported",
        Searched { proof: Some(_), .. } => "true",
        _ => "open",
    }
}

#[test]
fn a_loop_of_large_copies_does_not_run_far_past_the_budget() {
    let program = lowered(
        "struct big { char all[80000]; } a, b;
        int main() { unsigned x = 1; for (int i = 0; i < 100000; i++) x = x * x + 1; for (;;) a = b; }",
        DataModel::Ilp32,
        &Budget::unlimited(),
    );
    let allowed = 3_000_000;
    let steps = run(&program, &mut |_| None, allowed, &Budget::unlimited()).unwrap().steps;
    assert!((allowed..2 * allowed).contains(&steps), "{steps}");
}

#[test]
fn each_program_has_its_answer() {
    let cases =
        include_str!("verdicts.txt").split("\n== ").skip(1).map(|it| it.split_once('\n').unwrap());
    let wrong = cases.filter_map(|(title, text)| {
        let (answers, found) = (title.split_once(':').unwrap().0, answer(text));
        (!answers.split(" or ").any(|it| it == found)).then(|| format!("{found}, not {title}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}
