//! What clients send and get. Requests are stored too, so a field may only be added, as optional.

mod answers;
mod requests;
mod uploads;

pub use answers::{Event, JobState, Notice, Progress, State};
pub use requests::{Check, Extra, Inputs, Run, Submission};
pub use uploads::{Content, Uploads, inside};
