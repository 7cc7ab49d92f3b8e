//! Groth16, PLONK and KZG commitments: pure functions of a key, a witness and blinders.
//!
//! Sums, transforms and pairings run on this project's fields. Single points and scalars are held as arkworks' types.

pub mod family;
pub mod groth16;
pub mod kzg;
mod matrices;
pub mod plonk;
mod random;
mod witness;

pub use family::PairingCurve;
pub use frumious_field::Secret;
pub use matrices::{Matrices, MatricesBuilder};
pub use random::draw_secret;
pub use witness::Witness;

/// Why no proof was made. No variant holds a value of the witness.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProveError {
    /// The proof does not verify.
    #[error(
        "The proof does not verify. Either the witness does not satisfy the circuit, or the key comes from another \
         build of the circuit, or the key is corrupt. Check the input, and take the key and the witness from one build."
    )]
    Invalid,
    /// The witness does not satisfy the PLONK gate in this row.
    #[error(
        "The witness breaks the gate in row {0}, counted from 0. Check the input, and take the key and the witness \
         from one build of the circuit."
    )]
    BrokenGate(usize),
    /// The proof could have revealed the witness.
    #[error(
        "The key gives a proof that blinding cannot hide (a point at infinity or outside its subgroup), so none is \
         returned. The key is corrupt or hostile: get it again from a source that you trust."
    )]
    Unsafe,
}

impl From<frumious_curve::form::Degenerate> for ProveError {
    fn from(_: frumious_curve::form::Degenerate) -> Self {
        Self::Unsafe
    }
}
