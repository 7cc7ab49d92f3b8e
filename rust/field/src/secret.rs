//! Erasing secrets.

use std::ops::{Deref, DerefMut};

/// Overwrites values in a way that the optimiser keeps, though nothing reads them again. Volatile writes of a byte at
/// a time would cost milliseconds on every proof.
pub fn erase<T: Copy>(values: &mut [T], blank: T) {
    // By doubling: for each value of over 32 bytes, `fill` would have V8 call C.
    let mut filled = values.len().min(1);
    values[..filled].fill(blank);
    while filled < values.len() {
        values.copy_within(..filled.min(values.len() - filled), filled);
        filled = filled.saturating_mul(2);
    }
    std::hint::black_box(values);
}

/// A vector of secrets, which is erased when it is dropped. It never grows, so it leaves no copy behind.
pub struct Secret<T: Copy> {
    values: Vec<T>,
    blank: T,
}

impl<T: Copy> Secret<T> {
    /// `length` copies of `blank`, which also overwrites them at the end.
    pub fn new(blank: T, length: usize) -> Self {
        Self { values: [blank].repeat(length), blank }
    }

    /// The values, which are now the caller's to erase.
    pub fn release(mut self) -> Vec<T> {
        std::mem::take(&mut self.values)
    }
}

impl<T: Copy + Default> From<Vec<T>> for Secret<T> {
    fn from(values: Vec<T>) -> Self {
        Self { values, blank: T::default() }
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
        erase(&mut self.values, self.blank);
    }
}
