//! What the operator decides.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The settings of one service.
#[derive(Clone)]
pub struct Config {
    /// Where to listen.
    pub address: SocketAddr,
    /// What clients must show. An address that is not loopback needs one.
    pub token: Option<String>,
    /// Where jobs and the cache are kept. Without it they last as long as the process.
    pub data: Option<PathBuf>,
    /// How many jobs run at once.
    pub workers: usize,
    /// How many more may wait.
    pub queue: usize,
    /// The time for one whole job.
    pub job_time: Duration,
    /// The bytes of memory for one job.
    pub job_memory: u64,
    /// The most bytes in the body of a request.
    pub request_size: u64,
    /// The bytes of jobs that are kept before the oldest are forgotten.
    pub store_size: u64,
    /// The bytes of cached results that are kept.
    pub cache_size: u64,
    /// The actors that programs may use, besides the built-in ones.
    pub actors: Vec<Registration>,
    /// The words of a command that calls [`crate::work`] in its working directory.
    pub worker: Vec<OsString>,
}

/// An actor that the operator vouches for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Registration {
    /// Its type, such as `ProgramVerifier`.
    pub ty: String,
    /// The absolute path of its definition.
    pub definition: PathBuf,
}
