//! What a row of a circuit says, and the sizes that follow from that.

use std::fmt::Debug;

use frumious_field::Field;

/// An array, whose length its [`Gate`] knows.
pub trait Array<T>: AsRef<[T]> + AsMut<[T]> + Send + Sync {
    /// The array that has `at(i)` at each index.
    fn from_fn(at: impl FnMut(usize) -> T) -> Self;
}

impl<T: Send + Sync, const N: usize> Array<T> for [T; N] {
    fn from_fn(at: impl FnMut(usize) -> T) -> Self {
        std::array::from_fn(at)
    }
}

/// The equation of every row: `Qc`, plus a sum of selectors that each multiply some of the row's `W` wires, is zero.
pub trait Gate: Copy + Debug + Send + Sync + 'static {
    /// `W`, from 3 to 5.
    const WIRES: usize;
    /// The wires that each selector multiplies: at most `W`.
    const TERMS: &[&[usize]];
    /// The names of the polynomials that a circuit fixes: the selectors, `Qc`, and `S` for each wire.
    const FIXED: &[&str];
    /// The number of `Qc` among them.
    const QC: usize = Self::TERMS.len();
    /// The number of `S1`.
    const S1: usize = Self::QC + 1;
    /// A key has this many powers of `τ` beyond the size of its domain.
    const EXTRA_POWERS: usize = Self::WIRES + 3;

    /// One for each wire.
    type Wires<T: Send + Sync>: Array<T>;
    /// One for each wire but the first.
    type Shifts<T: Send + Sync>: Array<T>;
    /// One for each fixed polynomial.
    type Fixed<T: Send + Sync>: Array<T>;
    /// `2W + 3`.
    type Points<T: Send + Sync>: Array<T>;
    /// `2W`.
    type Values<T: Send + Sync>: Array<T>;

    /// The sum of the [terms](Self::TERMS), of weight 2, for the pack of rows at `i`.
    fn evaluate<F: Field>(selectors: &[&[F::Stored]], wires: &[&[F::Stored]], i: usize) -> F;
}

/// `Qm·a·b + Ql·a + Qr·b + Qo·c + Qc = 0`: the gate of the paper and of snarkjs.
#[derive(Clone, Copy, Debug)]
pub struct Standard;

impl Gate for Standard {
    const WIRES: usize = 3;
    const TERMS: &[&[usize]] = &[&[0, 1], &[0], &[1], &[2]];
    const FIXED: &[&str] = &super::FIXED;

    type Wires<T: Send + Sync> = [T; 3];
    type Shifts<T: Send + Sync> = [T; 2];
    type Fixed<T: Send + Sync> = [T; 8];
    type Points<T: Send + Sync> = [T; 9];
    type Values<T: Send + Sync> = [T; 6];

    #[inline(never)]
    fn evaluate<F: Field>(selectors: &[&[F::Stored]], wires: &[&[F::Stored]], i: usize) -> F {
        let at = |values: &[F::Stored]| F::load(&values[i..]);
        let (&[qm, ql, qr, qo], b) = (selectors.first_chunk().expect("the gate has four selectors"), at(wires[1]));
        let with_a = (at(qm) * b + at(ql)) * at(wires[0]);
        with_a + F::sum_of_products(&at(qr), &b, &at(qo), &at(wires[2]))
    }
}
