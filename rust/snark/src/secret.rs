//! Secret values: drawn from the platform, and overwritten when they are dropped.

use std::ops::{Deref, DerefMut};

use zeroize::Zeroizing;

/// A scalar other than zero from the platform's generator. 512 bits leave no bias that could be measured.
pub(crate) fn random_scalar<F: ark_ff::PrimeField>() -> Result<Zeroizing<F>, getrandom::Error> {
    let mut bytes = Zeroizing::new([0; 64]);
    loop {
        getrandom::fill(bytes.as_mut())?;
        let scalar = Zeroizing::new(F::from_le_bytes_mod_order(bytes.as_ref()));
        if !scalar.is_zero() {
            return Ok(scalar);
        }
    }
}

/// A vector of secrets. It never grows, so it leaves no copy behind.
pub struct Secret<T: Copy> {
    values: Vec<T>,
    blank: T,
}

impl<T: Copy> Secret<T> {
    /// `length` copies of `blank`, which also overwrites them at the end.
    pub fn new(blank: T, length: usize) -> Self {
        Self { values: [blank].repeat(length), blank }
    }
}

impl<T: Copy> Deref for Secret<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T: Copy> DerefMut for Secret<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

impl<T: Copy> Drop for Secret<T> {
    fn drop(&mut self) {
        // `zeroize` would write a byte at a time, which costs milliseconds on every proof.
        self.values.fill(self.blank);
        std::hint::black_box(&mut self.values);
    }
}
