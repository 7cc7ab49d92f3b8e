//! `.zkey`: a Groth16 or PLONK proving key, as snarkjs lays it out.

mod plonk;
mod read;
mod write;

pub use plonk::PlonkFile;
pub use read::ZkeyFile;
pub(crate) use read::{FORMAT, begin};
pub use write::write;

pub(crate) const PROTOCOL: u32 = 1;
pub(crate) const HEADER: u32 = 2;
pub(crate) const INPUTS: u32 = 3;
pub(crate) const COEFFICIENTS: u32 = 4;
pub(crate) const A: u32 = 5;
const B_IN_G1: u32 = 6;
pub(crate) const B: u32 = 7;
pub(crate) const C: u32 = 8;
pub(crate) const H: u32 = 9;
const CEREMONY: u32 = 10;

pub(crate) const GROTH16: u32 = 1;
pub(crate) const PLONK: u32 = 2;

/// The bytes of one entry of the matrices: its matrix, row and signal, then its coefficient.
pub(crate) const fn entry_size<E: frumious_snark::PairingCurve>() -> usize {
    12 + <frumious_snark::family::FrInt<E> as frumious_field::Integer>::BYTES
}
