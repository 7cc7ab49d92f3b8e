//! The values of a circuit's signals.

use frumious_field::{Integer, LaneMask, PrimeField};
use frumious_msm::Scalar;

use crate::{Secret, matrices::Vector};

/// The constant 1, the public signals, then the rest. They are held as MSM scalars, which every query shares.
pub struct Witness<F: PrimeField> {
    scalars: Secret<Scalar<F::Int>>,
}

impl<F: PrimeField> Witness<F> {
    /// `signals` zeros.
    pub fn new(signals: usize) -> Self {
        Self { scalars: Secret::new(Scalar::ZERO, signals) }
    }

    /// Sets a signal to an integer below the modulus.
    #[inline]
    pub fn set(&mut self, signal: usize, value: &F::Int) {
        self.scalars[signal] = Scalar::new(value, &F::MODULUS);
    }

    /// The value of a signal.
    #[inline]
    pub fn get(&self, signal: usize) -> F::Int {
        self.scalars[signal].value(&F::MODULUS)
    }

    /// Every signal, as a scalar.
    pub fn scalars(&self) -> &[Scalar<F::Int>] {
        &self.scalars
    }

    pub(crate) fn into_scalars(self) -> Secret<Scalar<F::Int>> {
        self.scalars
    }

    /// The mean length of a value beside that of the modulus, from a sample. It estimates the cost of an MSM.
    pub(crate) fn density(&self) -> f64 {
        let sample = self.scalars.iter().step_by(self.scalars.len() / 1024 + 1);
        let count = sample.len() as f64;
        sample.map(|scalar| f64::from(scalar.bit_length() + 8)).sum::<f64>()
            / count
            / f64::from(F::MODULUS.bit_length())
    }
}

/// Each signal divided by the [radix](PrimeField::radix), which takes no multiplication.
impl<F: PrimeField> Vector<F> for Witness<F> {
    #[inline(always)]
    fn pack(&self, index: impl Fn(usize) -> usize) -> F {
        let magnitudes = F::from_residues(|lane| self.scalars[index(lane)].magnitude());
        let negative = (0..F::WIDTH).map(|lane| LaneMask::from(self.scalars[index(lane)].is_negative()) << lane).sum();
        F::select(negative, &-magnitudes, &magnitudes)
    }
}
