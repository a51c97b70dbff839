//! `cavil serve`.

use std::ffi::OsString;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use cavil::Diagnostic;
use cavil::internal::parse::{seconds, size};
use cavil_service::{Config, Registration, Server};

use crate::console;
use crate::status::Status;

/// The hidden subcommand that runs one job.
pub const JOB: &str = "serve-job";
const AFTER_HELP: &str = "\
Open the address that it prints in a browser, or pass it to `cavil check --remote`.
If CAVIL_TOKEN is set, clients need that token. Any --host but loopback requires it.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// The port; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 8642)]
    port: u16,
    /// The IP address to listen on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// Where jobs and cached results are kept [default: nowhere after the service stops]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Let programs use the actor of this type that this file defines
    #[arg(long = "actor", value_name = "TYPE=FILE.yml", value_parser = registration)]
    actors: Vec<Registration>,
    /// Jobs that run at once [default: the cores, and at least 2]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    workers: Option<NonZero<usize>>,
    /// Jobs that may wait besides
    #[arg(long, value_name = "N", default_value_t = 64, help_heading = "Limits")]
    queue: usize,
    /// Time for one whole job
    #[arg(long, value_name = "SECS", default_value = "900", value_parser = seconds, help_heading = "Limits")]
    job_timeout: Duration,
    /// Memory for one job
    #[arg(long, value_name = "SIZE", default_value = "2G", value_parser = size, help_heading = "Limits")]
    job_memory: u64,
    /// The largest body of a request
    #[arg(long, value_name = "SIZE", default_value = "16M", value_parser = size, help_heading = "Limits")]
    max_request: u64,
    /// Room for jobs that have ended, after which the oldest are forgotten
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = size, help_heading = "Limits")]
    store_size: u64,
    /// Room for cached results, after which the least recently used are dropped
    #[arg(long, value_name = "SIZE", default_value = "256M", value_parser = size, help_heading = "Limits")]
    cache_size: u64,
}

/// `itself` is the command that starts this program again.
pub fn run(arguments: Arguments, itself: &[OsString]) -> Status {
    let served = config(arguments, itself).and_then(Server::new).and_then(|server| {
        let line = format!("listening on http://{}", server.address);
        let served = server.run(|| console::result(&line));
        served.map_err(|error| Diagnostic::error(format!("cannot serve: {error}")))
    });
    served.inspect_err(console::diagnostic).map_or(Status::BadInput, |()| Status::Success)
}

pub fn run_job() -> Status {
    let done = cavil_service::work().inspect_err(|error| console::note(&format!("error: {error}")));
    done.map_or(Status::Internal, |()| Status::Success)
}

fn config(arguments: Arguments, itself: &[OsString]) -> Result<Config, Diagnostic> {
    let token = std::env::var_os("CAVIL_TOKEN").unwrap_or_default();
    let token = token.to_string_lossy().trim().to_owned();
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Diagnostic::error("CAVIL_TOKEN may have only ASCII letters, digits and signs"));
    }
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    Ok(Config {
        address: SocketAddr::new(arguments.host, arguments.port),
        token: Some(token).filter(|token| !token.is_empty()),
        data: arguments.data,
        workers: arguments.workers.map_or_else(|| cores().max(2), usize::from),
        queue: arguments.queue,
        job_time: arguments.job_timeout,
        job_memory: arguments.job_memory,
        request_size: arguments.max_request,
        store_size: arguments.store_size,
        cache_size: arguments.cache_size,
        actors: arguments.actors,
        worker: [itself, &[JOB.into()]].concat(),
    })
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text == "localhost" { "127.0.0.1" } else { text };
    text.parse().map_err(|_| "expected an IP address, such as `0.0.0.0` or `::1`")
}

fn registration(text: &str) -> Result<Registration, &'static str> {
    let expected = "expected a type and a file, such as `ProgramVerifier=tool.yml`";
    let (ty, path) = text.split_once('=').ok_or(expected)?;
    Ok(Registration { ty: ty.into(), definition: std::path::absolute(path).map_err(|_| expected)? })
}
