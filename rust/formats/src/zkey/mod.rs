//! `.zkey`: a Groth16 or PLONK proving key, as snarkjs lays it out.

mod plonk;
mod read;
mod write;
mod write_plonk;

pub use plonk::PlonkFile;
pub use read::ZkeyFile;
pub(crate) use read::{FORMAT, begin, open_header};
pub use write::{write, write_coefficients};
pub use write_plonk::{PlonkShape, PlonkWriter};

pub(crate) const PROTOCOL: u32 = 1;
/// The section of the sizes, and of the points that verify.
pub const HEADER: u32 = 2;
/// The section of the public signals' points. It and those below are a Groth16 key's.
pub const INPUTS: u32 = 3;
/// The section of the matrices A and B.
pub const COEFFICIENTS: u32 = 4;
/// The section of the A query.
pub const A: u32 = 5;
/// The section of the B query in G1.
pub const B_IN_G1: u32 = 6;
/// The section of the B query in G2.
pub const B: u32 = 7;
/// The section of the C query.
pub const C: u32 = 8;
/// The section of the H query.
pub const H: u32 = 9;
/// The section of the record of contributions.
pub const CEREMONY: u32 = 10;

pub(crate) const GROTH16: u32 = 1;
pub(crate) const PLONK: u32 = 2;

/// The bytes of one entry of the matrices: its matrix, row and signal, then its coefficient.
pub(crate) const fn entry_size<E: frumious_snark::PairingCurve>() -> usize {
    12 + <frumious_snark::family::FrInt<E> as frumious_field::Integer>::BYTES
}
