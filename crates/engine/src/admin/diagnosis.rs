use std::fmt::Display;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Fine,
    /// The hub works, and something waits for a person.
    Warning,
    Fault,
}

/// One line of the doctor's report.
pub struct Diagnosis {
    pub verdict: Verdict,
    pub subject: String,
    pub finding: String,
    pub remedy: Option<String>,
}

impl Diagnosis {
    /// Fine, or else a fault.
    pub fn of(subject: impl Display, outcome: Result<impl Display, impl Display>, remedy: &str) -> Self {
        match outcome {
            Ok(finding) => Self::fine(subject, finding),
            Err(finding) => Self::fault(subject, finding, remedy),
        }
    }

    pub(super) fn fine(subject: impl Display, finding: impl Display) -> Self {
        Self { verdict: Verdict::Fine, subject: subject.to_string(), finding: format!("{finding:#}"), remedy: None }
    }

    pub(super) fn fault(subject: impl Display, finding: impl Display, remedy: &str) -> Self {
        Self { verdict: Verdict::Fault, remedy: Some(remedy.into()), ..Self::fine(subject, finding) }
    }

    pub fn warning(subject: impl Display, finding: impl Display, remedy: &str) -> Self {
        Self { verdict: Verdict::Warning, ..Self::fault(subject, finding, remedy) }
    }
}
