//! The compositions in `examples/c`.

use crate::common::Folder;
use crate::{folder, read, shell};

const PROPERTY: &str = "property=unreach-call.prp";

fn run(folder: &Folder, program: &str, inputs: &[&str]) -> String {
    let inputs = inputs.iter().flat_map(|it| ["--input", it]);
    let ended = folder.run(&Vec::from_iter(["run", program].into_iter().chain(inputs)));
    assert_eq!(ended.status, 0, "{ended:?}");
    ended.out.trim().into()
}

fn output<'a>(printed: &'a str, port: &str) -> &'a str {
    printed
        .split_once(&format!("'{port}': '"))
        .and_then(|it| it.1.split_once('\''))
        .unwrap_or_else(|| panic!("{printed}"))
        .0
}

#[test]
fn conditional_and_cyclic_testing_cover_every_goal() {
    for program in ["conditional_testing.cvt", "cyclic_testing.cvt"] {
        let folder = folder(&[]);
        let printed = run(&folder, program, &["problem=lock.c"]);
        assert_eq!(
            read(&folder, output(&printed, "covered_goals")).lines().count(),
            6,
            "{program}"
        );
        let report = folder
            .run(&[
                "testgen",
                "lock.c",
                "--tests",
                output(&printed, "test_suite"),
                "--output",
                "json",
            ])
            .json()
            .remove(0);
        assert!(
            report["tests"].as_array().unwrap().iter().all(|it| it["given"] == true),
            "{program}: {report}"
        );
    }
}

#[test]
fn a_witness_is_validated_by_execution_and_by_a_verifier() {
    let folder = folder(&[]);
    let found = folder
        .run(&["check", "lock.c", "--witness", "good.graphml", "--output", "json"])
        .json()
        .remove(0);
    folder.write(
        "bad.graphml",
        &read(&folder, "good.graphml").replace(found["inputs"][2]["value"].as_str().unwrap(), "5"),
    );
    for (program, verdicts) in
        [("execution.cvt", ["true", "unknown"]), ("metaval.cvt", ["false", "true"])]
    {
        let judge = |witness| run(&folder, program, &["problem=lock.c", PROPERTY, witness]);
        assert_eq!(
            ["witness=good.graphml", "witness=bad.graphml"].map(judge),
            verdicts,
            "{program}"
        );
    }
    assert!(shell(&folder, "cc -w -c cvt-output/lastexecution/*/witnessed.c").status.success());
}

#[test]
fn a_reducer_leaves_out_just_the_runs_that_a_condition_covers() {
    let program = "reducer = ActorFactory.create(CMCReducer, \"cavil\");
        result = execute(reducer, {'program': ArtifactFactory.create(Program, problem), 'condition': ArtifactFactory.create(Condition, condition)});
        print(result.program);";
    let deep = "int main() { unsigned i = 0; while (__VERIFIER_nondet_uint() == i * 77 + 5) i++; if (i == 1 << 30) reach_error(); }";
    let folder = folder(&[("only.cvt", program), ("deep.c", deep)]);
    assert_eq!(run(&folder, "reducer.cvt", &["problem=lock.c", PROPERTY]), "false");
    let condition = read(&folder, "cvt-output/lastexecution/1-cavil/condition.json");
    for (passes, status) in [(2, 1), (100, 0)] {
        let mut claim: serde_json::Value = serde_json::from_str(&condition).unwrap();
        claim["passes"] = passes.into();
        folder.write("claim.json", &claim.to_string());
        let reduced = run(&folder, "only.cvt", &["problem=lock.c", "condition=claim.json"]);
        assert_eq!(folder.run(&["check", &reduced]).status, status);
    }
    let ended = folder.run(&[
        "run",
        "only.cvt",
        "--input",
        "problem=deep.c",
        "--input",
        "condition=claim.json",
    ]);
    assert!(ended.err.contains("for another program"), "{ended:?}");
    folder.write(
        "reducer.cvt",
        &read(&folder, "reducer.cvt").replace(
            "(ProgramVerifier, \"cavil\"",
            "(ProgramVerifier, \"cavil\", {'timeout': \"0.5\"}",
        ),
    );
    assert!(["unknown", "TIMEOUT"].contains(&&*run(
        &folder,
        "reducer.cvt",
        &["problem=deep.c", PROPERTY]
    )));
    assert!(shell(&folder, "cc -w -c cvt-output/lastexecution/*/reduced.c").status.success());
}
