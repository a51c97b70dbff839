//! Seeded random programs give the same values under gcc, the interpreter and the circuits.

mod common;

use std::process::Command;

use cavil_c::{DataModel, Ending, Means, Method, Run, run, search};
use cavil_sat::{Backend, Budget};
use common::lowered;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const INTEGERS: [&str; 11] = [
    "_Bool",
    "char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
];
const CONSTANTS: [&str; 14] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "31",
    "-1",
    "255",
    "'a'",
    "0x80000000",
    "2147483647",
    "4294967295U",
    "1000003L",
    "-5LL",
];
const REALS: [f64; 14] = [
    0.0,
    -0.0,
    1.0,
    -1.5,
    0.1,
    3.0,
    1e-40,
    1e-45,
    3e38,
    16777217.0,
    5e-324,
    1e308,
    f64::INFINITY,
    f64::NAN,
];
const INPUTS: usize = 4;
const PASSES: i64 = 100_000;
/// A NaN has no one pattern of bits, so it counts as 1.
const PRELUDE: &str = "typedef unsigned long long wide;
struct pair { char low; int high; short more[2]; };
static wide bits(double it) { union { double real; wide whole; } both; both.real = it; return it == it ? both.whole : 1; }
static float single(wide it) { union { unsigned whole; float real; } both = {it}; return both.real; }
static double twice(wide it) { union { wide whole; double real; } both = {it}; return both.real; }
static unsigned down(unsigned n, unsigned sum) { return n ? down(n - 1, sum * 3 + n) : sum; }
static long long plus(long long it, int more) { return it + more; }
";

/// A function's body over `x`, and its inputs.
type Case = (String, [u64; INPUTS]);

struct Writer {
    random: Pcg64Mcg,
    labels: usize,
}

impl Writer {
    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items.choose(&mut self.random).unwrap()
    }

    fn place(&mut self) -> String {
        match self.random.random_range(0..9) {
            0 => format!("a[{} & 3]", self.pick(&["v0", "v1", "v2"])),
            1 => self.pick(&["s.low", "s.high", "s.more[1]", "*p", "(&s)->more[v3 & 1]"]).into(),
            _ => format!("v{}", self.random.random_range(0..INPUTS)),
        }
    }

    fn integer(&mut self, depth: u32) -> String {
        if depth == 0 {
            return if self.random.random_bool(0.25) {
                self.pick(&CONSTANTS).into()
            } else {
                self.place()
            };
        }
        let (a, b) = (self.integer(depth - 1), self.integer(depth / 2));
        match self.random.random_range(0..12) {
            0 => format!("({} ({a}))", self.pick(&["-", "~", "!", "+", "(unsigned) sizeof"])),
            1 | 2 => format!("(({}) {a})", self.pick(&INTEGERS)),
            3 => format!("({a} {} ({b} & 31))", self.pick(&["<<", ">>"])),
            4 => format!("({a} {} ({b} | 1))", self.pick(&["/", "%"])),
            5 => format!("({} ? {a} : {b})", self.integer(0)),
            6 | 7 => {
                format!("({a} {} {b})", self.pick(&["<", "<=", ">", ">=", "==", "!=", "&&", "||"]))
            }
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*", "&", "|", "^"])),
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        let (place, value) = (self.place(), self.integer(2));
        if depth == 0 {
            return format!(
                "{place} {} {value};",
                self.pick(&["=", "=", "+=", "-=", "^=", "|=", "*="])
            );
        }
        let (a, b) = (self.statement(depth - 1), self.statement(depth / 2));
        self.labels += 1;
        match (self.random.random_range(0..9), self.labels) {
            (0, _) => format!("if ({value}) {{ {a} }} else {{ {b} }}"),
            (1, _) => format!(
                "for (int i = 0; i < ({value} & 3); i++) {{ {a} if ({place} & 1) continue; {b} }}"
            ),
            (2, _) => format!("{{ int n = 2; do {{ {a} if ({value}) break; }} while (--n); }}"),
            (3, _) => format!(
                "switch ({value} & 3) {{ case 0: {a} case 2: {b} break; default: {place} = 5; }}"
            ),
            (4, at) => format!(
                "{{ int n = 0; if ({value}) goto in{at}; top{at}: {a} in{at}: {b} if (n++ < 1) goto top{at}; }}"
            ),
            (5, _) => format!("p = {value} ? &s.high : a + (v2 & 3); {a}"),
            (6, _) => format!("{{ struct pair kept = s; {a} if ({value}) s = kept; }}"),
            (7, _) => format!("{place} = down({value} & 3, v1);"),
            _ => format!("{a} {b}"),
        }
    }

    fn integers(&mut self) -> Case {
        let variables = String::from_iter(
            (0..INPUTS).map(|at| format!("{} v{at} = x[{at}]; ", self.pick(&INTEGERS))),
        );
        let body = format!(
            "{variables}int a[4] = {{1, [2] = 9}}, *p = a; struct pair s = {{.high = 4, {{5}}}};\n{}\n{}
            return v0 ^ (wide) v1 << 3 ^ (wide) v2 << 7 ^ (wide) v3 << 11 ^ a[0] ^ (wide) a[1] << 13 ^ (wide) a[2] << 17 ^ (wide) a[3] << 19
                ^ (wide) s.low << 23 ^ (wide) s.high << 29 ^ (wide) s.more[0] << 31 ^ (wide) s.more[1] << 37;",
            self.statement(2),
            self.statement(1),
        );
        (
            body,
            [(); INPUTS].map(|()| {
                (self.random.random::<i64>()
                    >> [0, 33, 50, 58, 61].choose(&mut self.random).unwrap()) as u64
            }),
        )
    }

    /// A statement that mostly keeps the variables on straight lines.
    fn counting(&mut self, depth: u32) -> String {
        let [v, w] = [(); 2].map(|()| self.pick(&["v0", "v1", "v2", "v3"]));
        let from = self.pick(&[v, w, "i", "i"]);
        let by = self.pick(&["1", "2", "3", "4", "-1", "-2", "6U", "256", "30011", "-70001LL"]);
        if depth == 0 {
            return match self.random.random_range(0..20) {
                0..7 => format!("{v} {} {by};", self.pick(&["+=", "-="])),
                7..11 => format!("{v} = {from} {} {by};", self.pick(&["+", "-", "*", "%", "&"])),
                11 | 12 => format!("{v} = {by} {} {from};", self.pick(&["-", "*", "%", "<"])),
                13 | 14 => format!("{v} = plus({from}, {by});"),
                15 => format!("{v} += ({}) {from} == 0;", self.pick(&INTEGERS)),
                16 => format!("{v} {} {from};", self.pick(&["+=", "=", "*=", "^="])),
                17 => format!("{v} += down(2, {from}) > 999999;"),
                18 => format!("{v} += a[{}];", self.pick(&["1", "i & 1", "i % 2"])),
                _ => self.pick(&["a[1] += 1;", "v0 += (float) i > 77777;", "count++;"]).into(),
            };
        }
        let (a, b) = (self.counting(depth - 1), self.counting(depth / 2));
        let (bound, order) =
            (self.random.random_range(0..PASSES), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
        match self.random.random_range(0..8) {
            0 | 1 => format!("if ({from} {order} {bound}) {{ {a} }} else {{ {b} }}"),
            2 => format!("if ({v} {order} {from}) {{ {a} }} {b}"),
            3 => format!(
                "if ({from} {}) {{ {a} }} {b}",
                self.pick(&["% 3", "% 2", "& 1", "& 6", ""])
            ),
            4 => format!("for (int j = 0; j < {}; j++) {{ {a} }}", bound % 5),
            5 => format!("{a} if ({from} == {bound}) break;"),
            _ => format!("{a} {b}"),
        }
    }

    fn long_loop(&mut self) -> Case {
        let variables = String::from_iter((0..INPUTS).map(|at| {
            let narrowest = if self.random.random_bool(0.8) { 5 } else { 0 };
            format!("{} v{at} = x[{at}]; ", self.pick(&INTEGERS[narrowest..]))
        }));
        let body = format!(
            "{variables}static int count; int i, a[2] = {{0, 3}};
            for (i = 0; i < {PASSES}; i++) {{ {} }}
            return v0 ^ (wide) v1 << 3 ^ (wide) v2 << 7 ^ (wide) v3 << 11 ^ (wide) i << 17 ^ a[1] ^ count;",
            self.counting(2),
        );
        // Many start so near the end of a type that they pass it within the loop.
        let inputs = [(); INPUTS].map(|()| {
            let end = *[0, 0, 1 << 31, 1 << 32, i64::MIN].choose(&mut self.random).unwrap();
            end.wrapping_add(self.random.random_range(-PASSES..PASSES)) as u64
        });
        (body, inputs)
    }

    fn reals(&mut self) -> Case {
        let is_single = self.random.random_bool(0.6);
        let (ty, read) = if is_single { ("float", "single") } else { ("double", "twice") };
        let near = self.random.random::<u64>();
        let inputs = [(); INPUTS].map(|()| {
            match (self.random.random_range(0..4), *REALS.choose(&mut self.random).unwrap()) {
                (0, real) if is_single => (real as f32).to_bits().into(),
                (0, real) => real.to_bits(),
                (1, _) => self.random.random::<u64>() >> self.random.random_range(0..64),
                _ => {
                    near ^ self.random.random::<u64>()
                        >> self.random.random_range(if is_single { 36 } else { 8 }..64)
                }
            }
        });
        let (ty_of, operator) = (self.pick(&INTEGERS), self.pick(&["+", "-", "+", "-", "*", "/"]));
        let value = match self.random.random_range(0..8) {
            0 => format!("({ty}) ({ty_of}) x[2]"),
            1 => format!("({ty_of}) (a * 0 == 0 ? a : 3.7f)"),
            2 => "(a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * !a + (float) -b".into(),
            _ => format!("a {operator} b"),
        };
        (format!("{ty} a = {read}(x[0]), b = {read}(x[1]); return bits({value});"), inputs)
    }
}

/// What gcc makes of each case, or nothing if it has undefined behaviour.
fn by_gcc(cases: &[Case], model: DataModel) -> Vec<Option<u64>> {
    let (folder, mut text, mut calls) =
        (tempfile::tempdir().unwrap(), PRELUDE.to_owned(), String::new());
    for (at, (body, inputs)) in cases.iter().enumerate() {
        text += &format!("wide case{at}(wide *x) {{ {body} }}\n");
        let inputs = inputs.map(|it| format!("{it}U")).join(", ");
        calls += &format!(
            "if (!fork()) {{ dprintf(1, \"%llu\", case{at}((wide[]){{{inputs}}})); _exit(0); }} wait(0); dprintf(1, \"\\n\");\n"
        );
    }
    std::fs::write(folder.path().join("all.c"), format!("{text}int main() {{ {calls} }}")).unwrap();
    let flags = [
        "-w",
        "-fsanitize=undefined,float-cast-overflow",
        "-fno-sanitize=shift-base",
        "-fsanitize-undefined-trap-on-error",
        "all.c",
    ];
    assert!(
        Command::new("cc")
            .args(flags)
            .args(model.flags())
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let printed = Command::new("sh")
        .args(["-c", "ulimit -c 0; ./a.out"])
        .current_dir(&folder)
        .output()
        .unwrap()
        .stdout;
    String::from_utf8(printed).unwrap().lines().map(|it| it.parse().ok()).collect()
}

/// Each case with its data model and its value under gcc.
fn judged(seeds: u64, write: fn(&mut Writer) -> Case) -> Vec<(DataModel, Case, Option<u64>)> {
    let seeds = std::env::var("CAVIL_C_SEEDS").map_or(seeds, |it| it.parse().unwrap());
    let mut all = Vec::new();
    for (model, first) in [(DataModel::Ilp32, 0), (DataModel::Lp64, 1)] {
        let cases =
            Vec::from_iter((first..seeds).step_by(2).map(|seed| {
                write(&mut Writer { random: Pcg64Mcg::seed_from_u64(seed), labels: 0 })
            }));
        let values = by_gcc(&cases, model);
        assert_eq!(values.len(), cases.len());
        all.extend(cases.into_iter().zip(values).map(|(case, value)| (model, case, value)));
    }
    all
}

fn compare(seeds: u64, write: fn(&mut Writer) -> Case) {
    let (backend, budget, mut defined) = (Backend::default(), Budget::unlimited(), 0);
    let cases = judged(seeds, write);
    for &(model, (ref body, inputs), value) in &cases {
        // The inputs are pinned in a way that no test guesses, and that leaves the circuits whole.
        let pins = inputs.iter().enumerate().map(|(at, it)| {
            format!(
                "x[{at}] = __VERIFIER_nondet_ulonglong(); if ((x[{at}] ^ 77777) != {}U) abort();\n",
                it ^ 77777
            )
        });
        let start = format!(
            "{PRELUDE}wide it(wide *x) {{ {body} }}\nint main() {{ wide x[{INPUTS}]; {}",
            String::from_iter(pins)
        );
        let text = format!("{start} if (it(x) != {}U) reach_error(); }}", value.unwrap_or(0));
        let (program, mut given) =
            (lowered(&text, model, &budget), inputs.iter().map(|&it| it.into()));
        let ending = run(&program, &mut |_| given.next(), 1_000_000, &budget).unwrap().ending;
        let searched =
            search(&program, Means { backend: &backend, seed: 0, earlier: &[], budget: &budget });
        assert!(
            searched.violation.is_none() && searched.interruption.is_none(),
            "{model:?} {text}\n{searched:?}"
        );
        // gcc folds some overflows away before it looks for them.
        if let Ending::Undefined(_) = ending {
            assert!(searched.undefined.is_some(), "{model:?} {text}");
            continue;
        }
        assert!(ending == Ending::Halted && value.is_some(), "{model:?} {text}\n{ending:?}");
        assert!(
            searched.undefined.is_none() && searched.proof.is_some(),
            "{model:?} {text}\n{searched:?}"
        );
        let program = lowered(&text.replace("it(x) !=", "it(x) =="), model, &budget);
        let searched =
            search(&program, Means { backend: &backend, seed: 0, earlier: &[], budget: &budget });
        assert!(
            matches!(searched.violation, Some((_, Method::Unwinding))),
            "{model:?} {text}\n{searched:?}"
        );
        defined += 1;
    }
    assert!(defined > cases.len() / 2, "only {defined} cases are free of undefined behaviour");
}

#[test]
fn integers_memory_and_control() {
    compare(80, Writer::integers);
}

#[test]
fn floating_point() {
    compare(120, Writer::reals);
}

/// Whether the interpreter skipped passes, unless the run has undefined behaviour.
fn interpreted(model: DataModel, (body, inputs): &Case, value: Option<u64>) -> Option<bool> {
    let text = format!(
        "{PRELUDE}wide it(wide *x) {{ {body} }}
        int main() {{ if (it((wide[]){{{}}}) != {}U) reach_error(); }}",
        inputs.map(|it| format!("{it}U")).join(", "),
        value.unwrap_or(0),
    );
    let budget = Budget::unlimited();
    let run = run(&lowered(&text, model, &budget), &mut |_| None, u64::MAX, &budget);
    let Run { ending, steps, statements, .. } = run.unwrap();
    (!matches!(ending, Ending::Undefined(_))).then(|| {
        assert!(ending == Ending::Halted && value.is_some(), "{model:?} {text}\n{ending:?}");
        steps < statements
    })
}

/// These are too long for the circuits.
#[test]
fn long_loops() {
    let cases = judged(200, Writer::long_loop);
    let skipping =
        cases.iter().filter(|(model, case, value)| interpreted(*model, case, *value) == Some(true));
    assert!(skipping.count() > cases.len() / 4);
}

#[test]
fn passes_that_seem_alike_for_long() {
    let passes = [
        "if (i) n++;",
        "n += (_Bool) i;",
        "n += i == 17;",
        "n += (3 * i + 1) % 3;",
        "n += i % 70001 == 5;",
        "n += (i & 65536) != 0;",
        "n += (short) (i + 7) < 0;",
        "n += i * 30011U > 4000000000U;",
        "n += (float) i > 777;",
        "n += i;",
        "n += i * (wide) i;",
        "n += a[i > 0];",
        "n = a[0]++;",
        "{ wide old = n; n = m; m = old + 1; }",
        "m += i > 0; n += m;",
    ];
    let cases = passes.map(|pass| {
        let start = "wide n = 0, m = 0; int a[2] = {1, 2}; for (int i = -200000; i < 200000; i++)";
        (format!("{start} {{ {pass} }} return n;"), [0; INPUTS])
    });
    for (case, value) in cases.iter().zip(by_gcc(&cases, DataModel::Lp64)) {
        assert!(interpreted(DataModel::Lp64, case, value).is_some(), "{}", case.0);
    }
}
