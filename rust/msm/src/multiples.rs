//! Many multiples of one point, as a setup needs them.

use frumious_curve::{Affine, Curve, ScalarInt, Xyzz, form::BatchAffine};
use frumious_field::{Field, Integer, PrimeField};

use crate::{Bases, Scalar, scalar::Window, slots::Slots};

/// The table of wider windows would leave the caches.
const MAX_WIDTH: u32 = 12;

/// Each digit times each window's power of two, times a point of the subgroup.
pub struct Multiples<C: Curve> {
    windows: Vec<Window>,
    /// For each window, the digits from 1 up.
    table: Vec<Affine<C>>,
}

impl<C: Curve> Multiples<C> {
    /// A table that suits `count` multiplications.
    pub fn new(point: &Affine<C>, count: usize) -> Self {
        let (bits, width) = (C::Scalar::MODULUS.bit_length(), (count.max(32).ilog2() - 2).min(MAX_WIDTH));
        let windows: Vec<_> = (0..bits).step_by(width as usize).map(|start| Window { start, width }).collect();
        let mut power = Xyzz::<C>::from_affine(&C::Base::splat(&point.x), &C::Base::splat(&point.y));
        let (digits, slots) = (1 << (width - 1), windows.len() << (width - 1));
        let mut table = Slots::<BatchAffine<C>>::new(slots, slots);
        for window in 0..windows.len() {
            for bit in 0..width {
                let affine = power.to_affine(0).expect("the order is odd");
                for digit in (1..=digits).filter(|digit| digit >> bit & 1 == 1) {
                    table.add_copy(window * digits + digit - 1, &affine);
                }
                power = power.double();
            }
        }
        let table: Vec<_> = table.finish().into_iter().map(|(_, multiple)| multiple).collect();
        assert_eq!(table.len(), slots, "no multiple is infinity");
        Self { windows, table }
    }

    /// An upper bound on the bytes that building a table takes.
    pub fn bytes() -> u64 {
        let windows = C::Scalar::MODULUS.bit_length().div_ceil(MAX_WIDTH) as usize;
        4 * Slots::<BatchAffine<C>>::bytes(windows << (MAX_WIDTH - 1)) as u64
    }

    /// The point times each scalar. Its time and its reads depend on the scalars.
    #[inline(never)]
    pub fn times(&self, scalars: &[Scalar<ScalarInt<C>>]) -> Bases<Affine<C>> {
        let mut sums = Slots::<BatchAffine<C>>::new(scalars.len(), 2 * scalars.len());
        for (window, row) in self.windows.iter().zip(self.table.chunks(self.table.len() / self.windows.len())) {
            sums.add_bases(scalars.iter().zip(1..), |(scalar, slot)| {
                let digit = scalar.digit(Scalar::<ScalarInt<C>>::WHOLE, *window);
                (digit.signum() * slot, &row[(digit.unsigned_abs() as usize).saturating_sub(1)])
            });
        }
        sums.drain();
        let mut products = Bases::with_capacity(scalars.len());
        sums.sums(0..scalars.len()).for_each(|(index, product)| products.push(index, product));
        products
    }
}
