//! `.zkey`: a Groth16 or PLONK proving key, as snarkjs lays it out.

mod plonk;
mod read;
mod write;

pub use plonk::PlonkFile;
pub use read::{ZkeyFile, least_bytes};
pub use write::write;

const PROTOCOL: u32 = 1;
const HEADER: u32 = 2;
const INPUTS: u32 = 3;
const COEFFICIENTS: u32 = 4;
const A: u32 = 5;
const B_IN_G1: u32 = 6;
const B: u32 = 7;
const C: u32 = 8;
const H: u32 = 9;
const CEREMONY: u32 = 10;

const GROTH16: u32 = 1;
const PLONK: u32 = 2;

/// The bytes of one entry of the matrices: its matrix, row and signal, then its coefficient.
const fn entry_size<E: frumious_snark::PairingCurve>() -> usize {
    12 + <frumious_snark::family::FrInt<E> as frumious_field::Integer>::BYTES
}
