//! Refusals.

use frumious_snark::ProveError;
use frumious_work::heap::OutOfMemory;

/// The kind of a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// A key is cut short, corrupt or no key.
    InvalidKey,
    /// A key or circuit is for a protocol or curve that this build lacks.
    UnsupportedKey,
    /// A key or circuit is for the named curve, and was read for another.
    OtherCurve(&'static str),
    /// A point is out of range, off its curve or outside its subgroup.
    InvalidPoint,
    /// The arguments of a call do not fit together.
    InvalidArgument,
    /// A witness is cut short, corrupt or no witness.
    InvalidWitness,
    /// A witness belongs to another circuit or field.
    WitnessMismatch,
    /// A constraint file is cut short, corrupt or no constraint file.
    InvalidR1cs,
    /// See [`ProveError::Invalid`] and [`ProveError::BrokenGate`].
    ProofFailed,
    /// See [`ProveError::Unsafe`].
    UnsafeKey,
    /// The job does not fit in memory.
    OutOfMemory,
    /// A size is above a documented limit.
    LimitExceeded,
    /// The host failed to read a file or to give randomness.
    Host,
}

/// A refusal. Its message gives the cause and the remedy, and never a value of the witness.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// Its kind.
    pub code: Code,
    /// Its text.
    pub message: String,
}

impl Error {
    /// A refusal with this code and text.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl From<ProveError> for Error {
    fn from(error: ProveError) -> Self {
        let code = match error {
            ProveError::Invalid | ProveError::BrokenGate(_) => Code::ProofFailed,
            ProveError::Unsafe => Code::UnsafeKey,
        };
        Self::new(code, error.to_string())
    }
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Self {
        Self::new(Code::OutOfMemory, error.to_string())
    }
}

impl From<getrandom::Error> for Error {
    fn from(_: getrandom::Error) -> Self {
        Self::new(Code::Host, "This host has no cryptographic random generator. Use a current browser or Node.")
    }
}
