//! `/execute`, as CoVeriTeam's service has it.

use std::path::{Component, Path, PathBuf};

use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::{Multipart, State};
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::ToSchema;

use super::Service;
use super::reply::{Problem, Reply, Zip, parse};
use crate::jobs::Keeping;
use crate::protocol::{Content, Inputs, Run, Submission, Uploads, inside};

/// The field `args`, and a part for each file, which is named by its path from the working
/// directory.
#[derive(ToSchema)]
pub struct Form {
    args: Arguments,
    #[schema(ignore)]
    files: Vec<(String, Vec<u8>)>,
}

#[derive(Deserialize, ToSchema)]
struct Arguments {
    cvt_program: String,
    #[serde(default)]
    #[schema(value_type = Object)]
    coveriteam_inputs: Inputs,
    /// From the folder that all the files have in common.
    #[serde(default)]
    working_directory: String,
}

/// Run a program as CoVeriTeam's service does, and wait for its end
#[utoipa::path(post, path = "/execute",
    request_body(content = Form, content_type = "multipart/form-data"),
    responses(
        (status = 200, description = "`LOG`, and the run's folder", body = Zip, content_type = "application/zip"),
        (status = 400, description = "The form or the program has an error", body = Problem),
        (status = 429, description = "The queue is full", body = Problem),
        (status = 504, description = "The job passed the service's time limit", body = Problem),
        (status = "default", description = "The request is refused, or the job failed", body = Problem),
    ),
)]
pub async fn execute(
    State(service): State<Service>,
    form: Result<Multipart, MultipartRejection>,
) -> Reply<Zip> {
    let form =
        form.map_err(|_| Problem::bad_request("expected a body of `multipart/form-data`"))?;
    let run = Form::read(form).await?.into_run().map_err(Problem::bad_request)?;
    let submission = Submission { run: Some(run), ..Submission::default() };
    let (state, job) = service.complete(submission, Keeping::Artifacts).await?;
    Problem::of(&state).map_err(|mut problem| {
        // CoVeriTeam's client takes any other refusal for a zip file.
        if problem.status.is_client_error() {
            problem.status = StatusCode::BAD_REQUEST;
        }
        problem
    })?;
    Ok(Zip(job.artifacts()))
}

impl Form {
    async fn read(mut form: Multipart) -> Reply<Self> {
        let malformed = |error: MultipartError| {
            Problem::bad_request(format!("the form is malformed: {}", error.body_text()))
        };
        let (mut args, mut files) = (None, Vec::new());
        while let Some(part) = form.next_field().await.map_err(malformed)? {
            let name = part.name().unwrap_or_default().to_owned();
            let content = part.bytes().await.map_err(malformed)?;
            match args {
                None if name == "args" => args = Some(parse("`args`", &content)?),
                _ => files.push((name, content.into())),
            }
        }
        let args = args.ok_or_else(|| Problem::bad_request("the form has no field `args`"))?;
        Ok(Self { args, files })
    }

    fn into_run(self) -> Result<Run, String> {
        // It starts with `..` if it is outside the files' common folder. The job's folder then
        // stands for the one that has both.
        let here = Path::new(&self.args.working_directory).components();
        let here: PathBuf = here.skip_while(|it| *it == Component::ParentDir).collect();
        let mut files = Uploads::default();
        for (name, content) in self.files {
            let path = here.join(&name).to_string_lossy().into_owned();
            inside(&path)?;
            if files.0.insert(path, Content::from(content)).is_some() {
                return Err(format!("`{name}` is given twice"));
            }
        }
        Ok(Run {
            program: self.args.cvt_program,
            files,
            working_directory: here.to_string_lossy().into_owned(),
            inputs: self.args.coveriteam_inputs,
            timeout: None,
            max_rounds: None,
        })
    }
}
