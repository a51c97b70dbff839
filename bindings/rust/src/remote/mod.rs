//! The client of `cavil serve`.

mod client;
mod job;
mod upload;

pub use client::{Client, is_about_the_server};
pub use job::{Ending, Job, Update};
pub(crate) use upload::Upload;
pub use upload::import_of;
