//! Exit statuses.

/// How a run went. Of several statuses the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// No counterexample, or the outcome that was expected.
    Success,
    /// `potential` or `unknown`.
    Undecided,
    /// A counterexample, or another outcome than was expected.
    Refuted,
    /// Bad input or usage.
    BadInput,
    /// A fault in Cavil.
    Internal,
    /// Ctrl-C.
    Interrupted,
}

impl Status {
    /// The status of one conjecture alone.
    pub fn of(report: &crate::Report) -> Self {
        Self::from_code(report.status())
    }

    /// The status of work that was not interrupted.
    pub fn from_code(code: u8) -> Self {
        let statuses = [Self::Success, Self::Undecided, Self::Refuted, Self::BadInput];
        statuses.into_iter().find(|status| status.code() == code).unwrap_or(Self::Internal)
    }

    /// The number that a shell sees.
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Refuted => 1,
            Self::BadInput => 2,
            Self::Undecided => 3,
            Self::Internal => 70,
            Self::Interrupted => 130,
        }
    }
}
