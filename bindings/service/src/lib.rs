//! Checking as an HTTP service, with a web page.
//!
//! `routes` turn requests into jobs. `jobs` queues and stores them, and runs each in a process of
//! its own, which is `worker`. `protocol` has what they all exchange.
//!
//! This crate is internal to Cavil and may change in any release. Use `cavil serve`.

mod config;
mod data;
mod jobs;
mod metrics;
mod protocol;
mod routes;
mod server;
mod worker;

pub use config::{Config, Registration};
pub use protocol::Content;
pub use server::Server;
pub use worker::work;
