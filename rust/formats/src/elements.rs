//! Runs of field elements.

use frumious_field::{Integer, PrimeField, Tail};

use crate::points::file_radix;

/// Elements that are stored times a constant.
pub(crate) struct Elements<F> {
    /// From a stored residue to its element.
    inward: F,
}

impl<F: PrimeField> Elements<F> {
    /// As snarkjs stores them in a `.zkey`.
    pub fn montgomery() -> Self {
        Self { inward: F::radix() * file_radix::<F>().invert() }
    }

    pub fn ordinary() -> Self {
        Self { inward: F::radix() }
    }

    /// Fills `output` from the integer that `at` gives for each index. Fails with that of one which is out of range.
    #[inline(never)]
    pub fn decode(&self, at: &dyn Fn(usize) -> F::Int, output: &mut [F::Stored]) -> Result<(), usize> {
        for (pack, first) in output.chunks_mut(F::WIDTH).zip((0..).step_by(F::WIDTH)) {
            if let Some(index) = (first..first + pack.len()).find(|&index| at(index) >= F::MODULUS) {
                return Err(index);
            }
            (F::from_residues(|lane| at(first + pack.index_of_lane(lane))) * self.inward).store(pack);
        }
        Ok(())
    }

    /// [`decode`](Self::decode), from little-endian integers that start `stride` bytes apart.
    pub fn decode_bytes(&self, bytes: &[u8], stride: usize, output: &mut [F::Stored]) -> Result<(), usize> {
        self.decode(&|index| F::Int::from_le_bytes(&bytes[index * stride..]), output)
    }
}
