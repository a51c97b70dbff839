//! Suites of tests.

use std::path::Path;
use std::{fmt, io};

use cavil_c::rewrite::{Criterion, Goal, instrumented};
use cavil_c::suite::{Test, harness, metadata, testcase};
use cavil_c::{Header, Property, Reach, Run, generate};
use cavil_formats::Context;
use serde_json::{Value as Json, json};

use super::checking::{ending, interruption, means, path};
use super::settings::is_stated;
use super::{Input, MAIN, Posed, attachment};
use crate::draft::Draft;
use crate::report::counted;
use crate::{Checker, Conjecture, Diagnostic, Options, Reason, ReasonKind, Source};

const FORMAT: u32 = 1;
const METADATA: &str = "metadata.xml";
const HARNESS: &str = "harness.c";
const MOST_SHOWN: usize = 30;

/// Tests for a C program, with what is known of each goal. It prints as `cavil testgen` does.
#[derive(Clone, Debug)]
pub struct Suite {
    file: String,
    goals: Vec<(Goal, Reach)>,
    /// Whether one goal is enough.
    wants_one: bool,
    /// The given ones first.
    tests: Vec<Case>,
    reason: Option<Reason>,
    /// The name and the text of each.
    files: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
struct Case {
    name: String,
    is_given: bool,
    test: Test,
    goals: Vec<u32>,
    path: Vec<usize>,
    ending: String,
}

impl Checker {
    /// Tests that cover a C program, in addition to those that are `given` in Test-Comp's format.
    ///
    /// The `criterion` is `branches`, `statements`, or the path or the text of a property file. When a
    /// limit ends the search, the goals that are left are open.
    pub fn generate_tests(
        &self,
        program: &Conjecture,
        criterion: &str,
        given: &[Source],
    ) -> Result<Suite, Diagnostic> {
        let (own, criterion, given) = (program.clone(), criterion.to_owned(), given.to_vec());
        self.working_on(program, move |options, context| {
            let posed = Input::of(&own)?.posed(own.name(), (None, None), options, context)?;
            Suite::generate(posed, &read_criterion(&criterion, context)?, &given, options, context)
        })
    }
}

fn read_criterion(criterion: &str, context: &Context) -> Result<Criterion, Diagnostic> {
    match criterion {
        "branches" => Ok(Criterion::Branches),
        "statements" => Ok(Criterion::Statements),
        text if is_stated(text) => Criterion::read(&Source::new("--criterion", text)),
        path => Criterion::read(
            &attachment("criterion", path, context)
                .map_err(|it| it.with_help("a criterion is branches, statements or a .prp file"))?,
        ),
    }
}

impl Suite {
    fn generate(
        posed: Posed,
        criterion: &Criterion,
        given: &[Source],
        options: &Options,
        context: &Context,
    ) -> Result<Self, Diagnostic> {
        let (unit, goals) = instrumented(&posed.unit, criterion, &context.budget)?;
        let posed = Posed { unit, property: Property::Nothing, ..posed };
        let (program, unit, wants_one) =
            (posed.lowered(context)?, &posed.unit, matches!(criterion, Criterion::Call(_)));
        let runs = given
            .iter()
            .map(|it| Ok(Test::read(it)?.run(&program, &context.budget)?))
            .collect::<Result<Vec<Run>, Diagnostic>>()?;
        let numbers = Vec::from_iter(goals.iter().map(|it| it.number));
        let generated =
            generate(&program, &numbers, &runs, wants_one, means(&[], options, context));
        let header = Header::new(unit, criterion.text());
        let mut files = vec![(
            METADATA.into(),
            metadata(&header, options.programs.function.as_deref().unwrap_or(MAIN)),
        )];
        let mut tests = Vec::new();
        for (at, run) in runs.iter().chain(&generated.tests).enumerate() {
            let own = format!("test-{}.xml", at + 1);
            files.push((own.clone(), testcase(&program, run, wants_one && !run.goals.is_empty())));
            let (name, goals) = (
                given.get(at).map_or(own, |it| it.name().into()),
                run.goals.iter().copied().collect(),
            );
            tests.push(Case {
                name,
                is_given: at < given.len(),
                test: Test::of(run),
                goals,
                path: path(unit, run),
                ending: ending(unit, run),
            });
        }
        let (file, all) = (
            unit.source().name().to_owned(),
            Vec::from_iter(tests.iter().map(|it| it.test.clone())),
        );
        let included = Path::new(&file).file_name().unwrap_or_default().to_string_lossy();
        files.push((HARNESS.into(), harness(unit, &included, posed.driver.as_deref(), &all)));
        let unsupported = generated
            .unsupported
            .as_ref()
            .map(|run| Reason::new(ReasonKind::Unsupported, ending(unit, run)));
        let reason = unsupported.or(generated.interruption.as_ref().map(interruption));
        let goals = goals
            .into_iter()
            .map(|goal| (generated.goals[&goal.number], goal))
            .map(|(reach, goal)| (goal, reach))
            .collect();
        Ok(Self { file, goals, wants_one, tests, reason, files })
    }

    /// Whether no goal is open, or one is covered where that is enough.
    pub fn is_complete(&self) -> bool {
        self.count(Reach::Open) == 0 || self.wants_one && self.count(Reach::Covered) > 0
    }

    /// Why goals are open.
    pub fn reason(&self) -> Option<&Reason> {
        self.reason.as_ref()
    }

    /// The name and the text of each of its files: Test-Comp's, and `harness.c`.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, text)| (&**name, &**text))
    }

    /// Writes its files into a folder, and removes the further tests of an earlier suite there.
    pub fn write(&self, folder: impl AsRef<Path>) -> io::Result<()> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder)?;
        let drafts = self
            .files()
            .map(|(name, text)| Draft::write(&folder.join(name), &text))
            .collect::<io::Result<Vec<_>>>()?;
        drafts.into_iter().try_for_each(Draft::commit)?;
        let further =
            (self.tests.len() + 1..).map(|number| folder.join(format!("test-{number}.xml")));
        further.take_while(|it| it.is_file()).try_for_each(std::fs::remove_file)
    }

    /// One line of JSON, as `cavil testgen --output json` prints it.
    pub fn to_json(&self) -> String {
        let goals = self.goals.iter().map(|(goal, reach)| json!({"name": goal.name(), "line": goal.line, "text": goal.text, "status": status(*reach)}));
        let tests = self.tests.iter().map(|it| {
            let goals = Vec::from_iter(it.goals.iter().map(|number| format!("GOAL_{number}")));
            json!({"name": it.name, "given": it.is_given, "inputs": it.test.values(), "goals": goals, "path": it.path, "ending": it.ending})
        });
        let reason =
            self.reason.as_ref().map(|it| json!({"kind": it.kind.as_str(), "message": it.message}));
        json!({
            "format": FORMAT,
            "file": self.file,
            "complete": self.is_complete(),
            "goals": goals.collect::<Json>(),
            "tests": tests.collect::<Json>(),
            "reason": reason,
        })
        .to_string()
    }

    fn count(&self, reach: Reach) -> usize {
        self.goals.iter().filter(|it| it.1 == reach).count()
    }
}

fn status(reach: Reach) -> &'static str {
    match reach {
        Reach::Covered => "covered",
        Reach::Infeasible => "infeasible",
        Reach::Open => "open",
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [covered, infeasible, open] =
            [Reach::Covered, Reach::Infeasible, Reach::Open].map(|it| self.count(it));
        let (tests, goals) = (counted(self.tests.len(), "test"), counted(self.goals.len(), "goal"));
        write!(
            f,
            "{}: {tests} for {goals}: {covered} covered, {infeasible} infeasible, {open} open",
            self.file
        )?;
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))?;
        for reach in [Reach::Infeasible, Reach::Open] {
            let mut own = self.goals.iter().filter(|it| it.1 == reach).map(|it| &it.0);
            own.by_ref().take(MOST_SHOWN).try_for_each(|it| {
                write!(f, "\n  {}, line {}: {}", status(reach), it.line, it.text)
            })?;
            own.next().map_or(Ok(()), |_| write!(f, "\n  and {} more", 1 + own.count()))?;
        }
        for Case { name, path, ending, .. } in self.tests.iter().filter(|it| it.is_given) {
            let lines =
                Vec::from_iter(path.iter().take(MOST_SHOWN).map(usize::to_string)).join(" ");
            write!(
                f,
                "\n  {name} takes lines {lines}{}, and then {ending}",
                if path.len() > MOST_SHOWN { " ..." } else { "" }
            )?;
        }
        Ok(())
    }
}
