//! `ActorFactory.create` and `ArtifactFactory.create`.

use std::path::{Path, PathBuf};

use super::interpreter::{Evaluated, Interpreter};
use super::located;
use super::value::{Placed, Slot, Value};
use crate::{ActorType, Artifact, ArtifactType, Composition, Tool, Verdict};

impl Interpreter<'_> {
    /// `rest` is a version, options, or both.
    pub fn actor(
        &mut self,
        ty: &ActorType,
        definition: &Placed,
        rest: &[Placed],
    ) -> Evaluated<Composition> {
        let name = match (&definition.value, rest) {
            (Value::Artifact(slot), _) if slot.ty.is_a(ArtifactType::ACTOR_DEFINITION) => {
                match (slot.known(), rest) {
                    (Some(known), _) => {
                        known.path().map_or(known.to_string(), |it| it.display().to_string())
                    }
                    (None, []) => {
                        let slot = slot.clone();
                        return Ok(Composition::chosen(ty, ty.signature().clone(), move |_| {
                            slot.get()
                        }));
                    }
                    (None, [extra, ..]) => {
                        return Err(extra
                            .place
                            .error("a selected actor takes no version or options"));
                    }
                }
            }
            _ if Tool::is_path(definition.text()?) => {
                let [here, beside] = self.folders();
                self.find(definition.text()?, [beside, here])?.display().to_string()
            }
            _ => definition.text()?.to_owned(),
        };
        let (version, options) = match rest {
            [options @ Placed { value: Value::Map(_), .. }] => (None, Some(options)),
            _ => (rest.first().map(Placed::text).transpose()?, rest.get(1)),
        };
        let texts = |it: &Placed| match &it.value {
            Value::Texts(texts) => Ok(texts.to_vec()),
            _ => Ok(vec![it.text()?.to_owned()]),
        };
        let options = options.map_or(Ok(Vec::new()), |options| options.map(texts))?.into_iter();
        let options =
            options.flat_map(|(name, all)| all.into_iter().map(move |it| (name.to_string(), it)));
        let options: Vec<(String, String)> = options.collect();
        let key = format!("{:?}", (ty.name(), &name, version, &options));
        if !self.made.contains_key(&key) {
            self.made.insert(key.clone(), self.runner.create(ty, &name, version, &options)?);
        }
        Ok(self.made[&key].clone())
    }

    /// `rest` is a path or a text, and then a data model.
    pub fn artifact(&self, ty: ArtifactType, rest: &[Placed]) -> Evaluated<Slot> {
        let Some(content) = rest.first() else { return Ok(Slot::of(Artifact::absent(ty))) };
        let artifact = self.content(ty, content).map_err(|error| located(error, &content.place))?;
        Ok(Slot::of(match rest.get(1).map(|it| (it, it.text())) {
            None => artifact,
            Some((given, _)) if !ty.is_a(ArtifactType::PROGRAM) => {
                return Err(given.place.error("only a program has a data model"));
            }
            Some((_, Ok(data_model @ ("ILP32" | "LP64")))) => artifact.with_data_model(data_model),
            Some((given, _)) => return Err(given.place.error("expected ILP32 or LP64")),
        }))
    }

    fn content(&self, ty: ArtifactType, content: &Placed) -> Evaluated<Artifact> {
        let path = |text: &str| {
            self.find(text, self.folders()).inspect(|path| self.runner.access.note(path, ty))
        };
        if let Value::Texts(texts) = &content.value {
            let paths: Vec<_> = texts.iter().map(|text| path(text)).collect::<Evaluated<_>>()?;
            return Artifact::from_paths(ty, &paths);
        }
        let text = content.text()?;
        let as_text = Artifact::from_text(ty, text);
        match ty {
            _ if text.is_empty() && ty.is_a(ArtifactType::PROGRAM) => {
                Err(content.place.error("the path of a program is empty"))
            }
            _ if text.is_empty() => Ok(Artifact::absent(ty)),
            _ if ty.is_a(ArtifactType::VERDICT) => match as_text.verdict() {
                Verdict::Error if !text.to_uppercase().starts_with("ERROR") => {
                    let error = content.place.error(format!("`{text}` is not a verdict"));
                    Err(error.with_help("write `true`, `false`, `false(PROPERTY)` or `unknown`"))
                }
                _ => Ok(as_text),
            },
            _ if ty.is_a(ArtifactType::CLASSIFICATION) => match as_text.classification() {
                Some(_) => Ok(as_text),
                None => Err(content
                    .place
                    .error("expected a class and a confidence, such as \"z3 0.8\"")),
            },
            _ if ty.is_a(ArtifactType::ACTOR_DEFINITION) && !Tool::is_path(text) => Ok(as_text),
            _ => Artifact::from_path(ty, path(text)?),
        }
    }

    /// The working directory, and the program's folder. CoVeriTeam looks for an artifact in the
    /// first, and for a definition in the second.
    fn folders(&self) -> [&Path; 2] {
        [Path::new(""), self.source.folder().unwrap_or(Path::new(""))]
    }

    /// The path from the first folder, unless it exists only from the second.
    fn find(&self, written: &str, folders: [&Path; 2]) -> Evaluated<PathBuf> {
        let [first, second] = folders.map(|folder| self.runner.access.resolve(folder, written));
        let exists = |path: &Evaluated<PathBuf>| path.as_ref().is_ok_and(|path| path.exists());
        if exists(&first) || !exists(&second) { first } else { second }
    }
}
