//! L* and its teacher as actors, for the rule ASYM.
//!
//! Neither keeps anything between rounds. The learner starts afresh from all the answers so far.

use std::sync::Arc;

use cavil_lts::{Alphabet, Assumption, Label, Learner, Rule, Teacher, Word};
use indexmap::{IndexMap, IndexSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{
    Actor, ActorType, Artifact, ArtifactType, Artifacts, Failure, NAME, Runner, Settings,
    Signature, Step, Verdict, built_in_type, failure, source, tell,
};
use crate::lts::{self, Stored};
use crate::portfolio::Finding;
use crate::{Diagnostic, Outcome, Report, Witness};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Answers {
    alphabet: Vec<String>,
    /// Each word, with whether the weakest assumption has it.
    words: Vec<(Vec<String>, bool)>,
    /// Those of the words on which a candidate was wrong.
    counterexamples: Vec<Vec<String>>,
}

/// With neither words nor a candidate, it asks for the alphabet.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Question {
    words: Vec<Vec<String>>,
    candidate: Option<Stored>,
}

#[derive(Serialize, Deserialize)]
struct Numbered<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

pub(super) struct Pupil;

pub(super) struct Tutor(pub Settings);

fn read<T: DeserializeOwned>(inputs: &Artifacts, port: &str) -> Result<Option<T>, Failure> {
    let Some(artifact) = inputs.get(port).filter(|it| !it.is_absent()) else { return Ok(None) };
    match serde_json::from_slice(&artifact.read()?) {
        Ok(Numbered { format: FORMAT, content }) => Ok(Some(content)),
        Ok(Numbered { format, .. }) => {
            Err(Failure::error(format!("`{port}` has format {format}, not {FORMAT}")))
        }
        Err(error) => Err(Failure::error(format!("`{port}` cannot be read: {error}"))),
    }
}

fn keep(
    step: &Step,
    ty: ArtifactType,
    name: &str,
    content: impl Serialize,
) -> Result<Artifact, Failure> {
    step.keep(
        ty,
        name,
        serde_json::to_string(&Numbered { format: FORMAT, content }).unwrap_or_default(),
    )
}

impl Actor for Pupil {
    fn name(&self) -> &str {
        NAME
    }

    fn actor_type(&self) -> ActorType {
        let ports = Signature::default().with_input("answers", ArtifactType::CONDITION);
        built_in_type("Transformer").subtype(
            "AssumptionLearner",
            ports.with_output("question", ArtifactType::JUSTIFICATION),
        )
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        let question =
            read(inputs, "answers")?.map(|answers| next_question(&answers, step)).transpose()?;
        let question =
            keep(step, ArtifactType::JUSTIFICATION, "question.json", question.unwrap_or_default())?;
        Ok(Artifacts::default().with("question", question))
    }
}

fn next_question(answers: &Answers, step: &Step) -> Result<Question, Failure> {
    let alphabet = Alphabet::from_iter(answers.alphabet.iter().map(|it| Label::from(&**it)));
    let letters = IndexSet::<&str>::from_iter(alphabet.iter().map(|it| &**it));
    let word = |names: &Vec<String>| {
        Vec::from_iter(
            names.iter().filter_map(|it| letters.get_index_of(&**it)).map(|at| at as u32),
        )
    };
    let known = IndexMap::<Vec<u32>, bool>::from_iter(
        answers.words.iter().map(|(names, has)| (word(names), *has)),
    );
    let counterexamples = Vec::from_iter(answers.counterexamples.iter().map(word));
    let (mut learner, mut missing, mut states) =
        (Learner::new(letters.len()), IndexSet::new(), None);
    loop {
        // Taking each missing answer for a no finds all the words that this round can ask about.
        let has = &mut |word: &[u32]| {
            missing.extend((!known.contains_key(word)).then(|| word.to_vec()));
            step.budget().spend(8).map(|()| known.get(word) == Some(&true))
        };
        let candidate = learner.conjecture(&alphabet, has)?;
        let wrong =
            counterexamples.iter().find(|&word| known.get(word) == Some(&!learner.accepts(word)));
        wrong.map(|word| learner.correct(word, has)).transpose()?;
        if !missing.is_empty() {
            let names =
                |word: &Vec<u32>| word.iter().map(|&at| letters[at as usize].to_owned()).collect();
            return Ok(Question { words: missing.iter().map(names).collect(), candidate: None });
        } else if wrong.is_none() {
            return Ok(Question {
                words: Vec::new(),
                candidate: Some(Stored::exact(&candidate, "")),
            });
        } else if states.replace(candidate.size()) >= Some(candidate.size()) {
            return Err(Failure::error("the answers allow a word without one of its prefixes"));
        }
    }
}

impl Actor for Tutor {
    fn name(&self) -> &str {
        NAME
    }

    fn actor_type(&self) -> ActorType {
        let ports = Signature::default()
            .with_input("program", ArtifactType::PROGRAM)
            .with_input("question", ArtifactType::JUSTIFICATION)
            .with_input("answers", ArtifactType::CONDITION)
            .with_output("verdict", ArtifactType::VERDICT)
            .with_output("witness", ArtifactType::WITNESS)
            .with_output("answers", ArtifactType::CONDITION);
        built_in_type("Analyzer").subtype("AssumptionTeacher", ports)
    }

    fn configured(&self, options: &[(String, String)]) -> Result<Arc<dyn Actor>, Diagnostic> {
        Ok(Arc::new(Self(self.0.with(options)?)))
    }

    fn prepare(&self, runner: &Runner) -> Result<(), Diagnostic> {
        self.0.checker(runner).map(drop)
    }

    fn act(&self, inputs: &Artifacts, step: &Step) -> Result<Artifacts, Failure> {
        let checker = self.0.checker_for(step)?;
        let (theory, budget) = (
            checker.read(&source(&checker, inputs, "program")?)?,
            &checker.context(checker.options().timeout()).budget,
        );
        let [target] = theory.conjectures() else {
            return Err(Failure::error(
                "the teacher needs one target: name it with the option `target`",
            ));
        };
        let system = lts::system(target, checker.options(), budget)?;
        let teacher = Teacher::new(&system, budget)?;
        let question: Question =
            read(inputs, "question")?.ok_or_else(|| Failure::error("there is no question"))?;
        let mut words = Vec::from_iter(
            question.words.iter().map(|it| Word::from_iter(it.iter().map(|it| Label::from(&**it)))),
        );
        let (mut answers, mut ending) =
            (read::<Answers>(inputs, "answers")?.unwrap_or_default(), None);
        let names =
            |labels: &mut dyn Iterator<Item = &Label>| labels.map(|it| it.to_string()).collect();
        if let Some(candidate) = question.candidate {
            let lts = candidate
                .restored()
                .map_err(|why| Failure::error(format!("the candidate is no automaton: {why}")))?;
            match teacher.judge(&lts, budget)? {
                Ok(Some(word)) => {
                    answers.counterexamples.push(names(&mut word.iter()));
                    words.push(word);
                }
                Ok(None) => {
                    let assumption = Assumption { component: teacher.component.clone(), lts };
                    ending = Some(lts::proved(&system, Rule::Asym, &[assumption], budget));
                }
                Err(trace) => {
                    ending = Some(lts::refuted(
                        &system,
                        &Vec::from_iter(trace.into_iter().map(Some)),
                        false,
                        budget,
                    ))
                }
            }
        }
        answers.alphabet = names(&mut teacher.alphabet.iter());
        answers.words.extend(
            words.iter().map(|word| names(&mut word.iter())).zip(teacher.has(&words, budget)?),
        );
        let outputs = Artifacts::default()
            .with("answers", keep(step, ArtifactType::CONDITION, "answers.json", answers)?);
        let Some((outcome, account)) = ending.transpose().map_err(|reason| failure(&reason))?
        else {
            return Ok(outputs.with("verdict", Verdict::Unknown));
        };
        let report = Report::new(target, checker.options(), &Finding::plain(outcome)).with(account);
        tell(step, [report.to_string()])?;
        let witness =
            step.keep(ArtifactType::WITNESS, "witness.json", Witness::new([&report]).to_json())?;
        let verdict = if outcome == Outcome::Proved { Verdict::True } else { Verdict::False };
        Ok(outputs.with("verdict", verdict).with("witness", witness))
    }
}
