//! Violation witnesses, written and validated.

use crate::{folder, read};

const BRANCHES: &str = "extern int __VERIFIER_nondet_int();
int main() {
  int x = __VERIFIER_nondet_int();
  if (x > 5)
    x = 7;
  if (x == 7)
    reach_error();
}";

fn graphml(edges: &[&str]) -> String {
    let datum = |it: &str| {
        it.split_once(' ').map(|(key, value)| format!("<data key='{key}'>{value}</data>")).unwrap()
    };
    let steps = edges.iter().zip(1..).map(|(data, to)| {
        let mark = if to == edges.len() { datum("violation true") } else { String::new() };
        format!(
            "<node id='{to}'>{mark}</node><edge source='{}' target='{to}'>{}</edge>",
            to - 1,
            String::from_iter(data.split(", ").map(datum))
        )
    });
    format!(
        "<graphml><graph><node id='0'>{}</node>\n{}</graph></graphml>",
        datum("entry true"),
        String::from_iter(steps)
    )
}

/// Each waypoint is its type, action, line and value.
fn yaml(segments: &[&[(&str, &str, u32, &str)]]) -> String {
    let waypoint = |(kind, action, line, value): &(&str, &str, u32, &str)| {
        format!(
            "{{waypoint: {{type: {kind}, action: {action}, location: {{line: {line}}}, constraint: {{value: '{value}'}}}}}}, "
        )
    };
    let segments = segments
        .iter()
        .map(|it| format!("  - segment: [{}]\n", String::from_iter(it.iter().map(waypoint))));
    format!("- entry_type: violation_sequence\n  content:\n{}", String::from_iter(segments))
}

fn judged(witness: &str) -> String {
    let ended = folder(&[("a.c", BRANCHES), ("witness", witness)]).run(&[
        "validate",
        "a.c",
        "--timeout",
        "20",
        "witness",
    ]);
    ended.out + &ended.err
}

#[test]
fn its_own_witnesses_are_confirmed_until_an_input_is_altered() {
    let folder = folder(&[]);
    for name in ["w.graphml", "w.yml", "w.json"] {
        let found = folder
            .run(&["check", "lock.c", "--witness", name, "--output", "json"])
            .json()
            .remove(0);
        assert_eq!(folder.run(&["validate", "lock.c", name]).status, 0, "{name}");
        folder.write(
            name,
            &read(&folder, name).replace(found["inputs"][2]["value"].as_str().unwrap(), "5"),
        );
        assert_eq!(folder.run(&["validate", "lock.c", name]).status, 1, "{name}");
    }
}

#[test]
fn watching_a_call_changes_neither_the_order_of_inputs_nor_the_types() {
    let text = "#define any __VERIFIER_nondet_int\nvoid need(int c) { if (!c) abort(); }
        int main() { int a[2] = {0};\n need(5 == any());\n a[any() & 1] = any();\n if (a[1] == 77) reach_error(); }";
    let folder = folder(&[("a.c", text)]);
    for name in ["w.graphml", "w.yml"] {
        assert_eq!(folder.run(&["check", "a.c", "--witness", name]).status, 1);
        assert_eq!(folder.run(&["validate", "a.c", name]).status, 0, "{name}");
    }
}

#[test]
fn an_assumption_may_be_about_any_statement_of_its_line() {
    let text = BRANCHES.replace("int x = ", "int x = 0; x = ");
    let folder = folder(&[
        ("a.c", &text),
        ("w", &graphml(&["startline 3, assumption x == 9;", "startline 7"])),
    ]);
    assert!(
        folder
            .run(&["validate", "a.c", "w"])
            .out
            .starts_with("confirmed: unreach-call: with the inputs 9,")
    );
}

#[test]
fn an_overflow_counts_only_at_the_target() {
    let folder = folder(&[(
        "a.c",
        "int main() {\n  int x = __VERIFIER_nondet_int();\n  int y = 2;\n  return x + y;\n}",
    )]);
    assert_eq!(
        folder.run(&["check", "a.c", "--property", "no-overflow", "--witness", "w.yml"]).status,
        1
    );
    assert_eq!(folder.run(&["validate", "a.c", "w.yml"]).status, 0);
    folder.write("w.yml", &read(&folder, "w.yml").replace("line: 4", "line: 3"));
    assert_eq!(folder.run(&["validate", "a.c", "w.yml"]).status, 3);
}

#[test]
fn an_automaton_steers_the_search() {
    for (edges, verdict) in [
        (
            &["startline 4, control condition-true", "startline 7"][..],
            "confirmed: unreach-call: with the inputs 6,",
        ),
        (
            &["startline 3, assumption x == 99;", "startline 7"],
            "confirmed: unreach-call: with the inputs 99,",
        ),
        (&["startline 3, assumption elsewhere == 1; x = 2; }", "startline 7"], "confirmed"),
        (&["startline 4, control condition-false", "startline 7"], "refuted"),
        (
            &[
                "startline 3, assumption \\result == 2, assumption.resultfunction __VERIFIER_nondet_int",
            ],
            "refuted",
        ),
        (&["startline 5", "startline 3", "startline 7"], "unknown"),
    ] {
        let answer = judged(&graphml(edges));
        assert!(answer.starts_with(verdict), "{edges:?}: {answer}");
    }
}

#[test]
fn waypoints_are_followed_and_avoided() {
    let target = ("target", "follow", 7, "");
    for (segments, verdict) in [
        (&[&[target][..]][..], "confirmed"),
        (
            &[&[("assumption", "follow", 4, "x == 99")], &[target]],
            "confirmed: unreach-call: with the inputs 99,",
        ),
        (
            &[&[("assumption", "avoid", 4, "x < 50"), target]],
            "confirmed: unreach-call: with the inputs 50,",
        ),
        (&[&[("branching", "avoid", 4, "true"), target]], "refuted"),
        (&[&[("function_return", "follow", 3, "\\result == 1")], &[target]], "refuted"),
        (&[&[("target", "follow", 5, "")]], "refuted"),
    ] {
        let answer = judged(&yaml(segments));
        assert!(answer.starts_with(verdict), "{segments:?}: {answer}");
    }
}

#[test]
fn a_malformed_witness_gets_a_located_error() {
    let good = graphml(&["startline 7"]);
    for (witness, words) in [
        (good.replace("target='1'", "target='9'"), ["its `target` is no node", "witness:2:"]),
        (good.replace("</graph>", ""), ["this is not XML", "witness:2:"]),
        ("<a>".repeat(50_000), ["nests more than", "witness:1:"]),
        (yaml(&[&[("branching", "follow", 4, "true")]]), ["ends in a `target`", "witness:3:"]),
        ("- !include other.yml".into(), ["nothing can be included", "witness:1:"]),
    ] {
        let answer = judged(&witness);
        assert!(words.iter().all(|it| answer.contains(it)), "{answer:.600}");
    }
}
