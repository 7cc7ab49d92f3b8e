//! What a verification finds.

use frumious_formats::{
    Code, Error,
    ceremony::{Hash, Label},
};

/// One contribution of a valid file.
#[derive(Debug)]
pub struct Entry {
    /// What its contributor was shown, and can look for here.
    pub hash: Hash,
    /// Its name and beacon.
    pub label: Label,
}

/// The outcome of a verification.
#[derive(Debug)]
pub enum Verdict {
    /// Every check holds.
    Valid {
        /// The circuit hash of a key, or the next challenge of a `.ptau`.
        hash: Hash,
        /// Whether a key can be made from the file as it is. For a key, true.
        is_prepared: bool,
        /// From the first.
        contributions: Vec<Entry>,
    },
    /// One does not, for this reason.
    Invalid(String),
}

impl Verdict {
    /// A corrupt file is an invalid one. Any other refusal says nothing about the file.
    pub(crate) fn of(outcome: Result<Self, Error>) -> Result<Self, Error> {
        match outcome {
            Err(Error { code: Code::InvalidKey, message, .. }) => Ok(Self::Invalid(message)),
            other => other,
        }
    }
}

/// Ends a verification, unless `holds`.
pub(crate) fn require(holds: bool, otherwise: impl std::fmt::Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::new(Code::InvalidKey, format!("{otherwise}."))) }
}
