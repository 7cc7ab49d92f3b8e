//! Many quotients for one inversion (Montgomery's trick), with their squares and their multiples.

use std::{marker::PhantomData, ops::Range};

use super::{Factor, blanks};
use crate::{Field, PrimeField};

/// The trick runs this many chains side by side, so that no product waits for the one before.
const CHAINS: usize = 8;
/// What the trick needs beyond a place for each divisor: the chains' ends, and a trick of their own.
const SPARE: usize = 2 * CHAINS + 1;

/// A batch of divisions. Its packs come and go a tile at a time, and stay in the fastest [form](Factor) in between.
pub trait Quotients<F: Field>: Send + Sync {
    /// Takes the conjugates of some divisors, which are zero in no lane. Accepts weight 2.
    fn set_divisors(&mut self, first: usize, conjugates: &[F]);
    /// Inverts the first `count` divisors.
    fn invert(&mut self, count: usize);
    /// Divides a tile of weight 2 by those from `first` on, and replaces it by the quotients' squares, of weight 2.
    fn divide_and_square(&mut self, first: usize, tile: &mut [F]);
    /// Multiplies a tile by the latest quotients. Accepts and gives weight 2.
    fn multiply(&mut self, tile: &mut [F]);
}

/// Room for batches of up to `batch` packs, and tiles of up to `tile`.
pub fn quotients<F: Field>(batch: usize, tile: usize) -> Box<dyn Quotients<F>> {
    if F::K <= <F::Prime as PrimeField>::Fused::MOST_K && F::Prime::fuses() {
        Box::new(InForm::<F, <F::Prime as PrimeField>::Fused>::new(batch, tile))
    } else {
        Box::new(InForm::<F, F::Prime>::new(batch, tile))
    }
}

/// The most that [`quotients`] allocates.
pub const fn quotients_bytes<F: Field>(batch: usize, tile: usize) -> usize {
    size_of::<<F::Prime as PrimeField>::Fused>() * (2 * F::DEGREE * batch + SPARE + 3 * F::DEGREE * tile)
}

/// Packs of `F`, with a vector for each coefficient.
struct Row<F, X>([Vec<X>; 2], PhantomData<F>);

struct InForm<F, X> {
    conjugates: Row<F, X>,
    /// In an extension the trick runs on these, which costs less. It turns them, or else the divisors, into inverses.
    norms: Vec<X>,
    prefixes: Vec<X>,
    quotients: Row<F, X>,
    left: Row<F, X>,
    right: Row<F, X>,
}

impl<F: Field, X: Factor<F::Prime>> Row<F, X> {
    fn new(length: usize) -> Self {
        Self([blanks::<F::Prime, X>(length), blanks::<F::Prime, X>(length * (F::DEGREE - 1))], PhantomData)
    }

    #[inline(never)]
    fn set(&mut self, first: usize, packs: &[F]) {
        for (index, part) in self.0[..F::DEGREE].iter_mut().enumerate() {
            part[first..].iter_mut().zip(packs).for_each(|(factor, pack)| factor.set(pack.part(index)));
        }
    }

    #[inline(never)]
    fn write(&self, packs: &mut [F]) {
        for (index, part) in self.0[..F::DEGREE].iter().enumerate() {
            part.iter().zip(&mut *packs).for_each(|(factor, pack)| factor.write(pack.part_mut(index)));
        }
    }

    #[inline(always)]
    fn parts(&self, range: Range<usize>) -> [&[X]; 2] {
        [&self.0[0][range.clone()], &self.0[F::DEGREE - 1][range]]
    }

    #[inline(always)]
    fn parts_mut(&mut self, length: usize) -> [&mut [X]; 2] {
        let [low, high] = &mut self.0;
        [&mut low[..length], &mut high[..length * (F::DEGREE - 1)]]
    }

    #[inline(never)]
    fn set_products(&mut self, a: [&[X]; 2], b: [&[X]; 2]) {
        let products = self.parts_mut(a[0].len());
        if F::DEGREE == 1 { X::products(a[0], b[0], products[0]) } else { X::quadratic_products(F::K, a, b, products) }
    }
}

impl<F: Field, X: Factor<F::Prime>> InForm<F, X> {
    fn new(batch: usize, tile: usize) -> Self {
        Self {
            conjugates: Row::new(batch),
            norms: blanks::<F::Prime, X>(batch * (F::DEGREE - 1)),
            prefixes: blanks::<F::Prime, X>(batch + SPARE),
            quotients: Row::new(tile),
            left: Row::new(tile),
            right: Row::new(tile),
        }
    }
}

impl<F: Field, X: Factor<F::Prime>> Quotients<F> for InForm<F, X> {
    fn set_divisors(&mut self, first: usize, conjugates: &[F]) {
        self.conjugates.set(first, conjugates);
        if F::DEGREE > 1 {
            let range = first..first + conjugates.len();
            X::norms(F::K, self.conjugates.parts(range.clone()), &mut self.norms[range]);
        }
    }

    fn invert(&mut self, count: usize) {
        let values = if F::DEGREE > 1 { &mut self.norms } else { &mut self.conjugates.0[0] };
        invert_all::<F::Prime, X>(&mut values[..count], &mut self.prefixes);
    }

    fn divide_and_square(&mut self, first: usize, tile: &mut [F]) {
        let (length, range) = (tile.len(), first..first + tile.len());
        let mut inverses = self.conjugates.parts(range.clone());
        if F::DEGREE > 1 {
            for (part, inverse) in inverses.into_iter().zip(self.right.parts_mut(length)) {
                X::products(part, &self.norms[range.clone()], inverse);
            }
            inverses = self.right.parts(0..length);
        }
        self.left.set(0, tile);
        self.quotients.set_products(self.left.parts(0..length), inverses);
        let (quotients, squares) = (self.quotients.parts(0..length), self.left.parts_mut(length));
        if F::DEGREE == 1 {
            X::squares(quotients[0], squares[0])
        } else {
            X::quadratic_squares(F::K, quotients, squares)
        }
        self.left.write(tile);
    }

    fn multiply(&mut self, tile: &mut [F]) {
        self.right.set(0, tile);
        self.left.set_products(self.right.parts(0..tile.len()), self.quotients.parts(0..tile.len()));
        self.left.write(tile);
    }
}

/// [Inverts](Factor::take_inverse) each value, for three products. Value `i` belongs to chain `i mod lag`.
#[inline(never)]
fn invert_all<F: PrimeField, X: Factor<F>>(values: &mut [X], prefixes: &mut [X]) {
    let (count, lag) = (values.len(), if values.len() > CHAINS { CHAINS } else { 1 });
    if let [value] = values {
        return value.take_inverse();
    }
    let steps = (lag..count).step_by(lag).map(|start| start..count.min(start + lag));
    prefixes[..lag].copy_from_slice(&values[..lag]);
    for step in steps.clone() {
        let (before, own) = prefixes[step.start - lag..].split_at_mut(lag);
        X::products(&before[..step.len()], &values[step.clone()], &mut own[..step.len()]);
    }
    // From here on the inverse of a prefix lies `lag` places after it.
    prefixes.copy_within(count - lag..count, count);
    let (ends, spare) = prefixes[count..].split_at_mut(lag);
    invert_all::<F, X>(ends, spare);
    for step in steps.rev() {
        let ((before, rest), length) = (prefixes[step.start - lag..].split_at_mut(lag), step.len());
        let (own, inverses) = rest.split_at_mut(lag);
        X::products(&inverses[..length], &values[step.clone()], &mut own[..length]);
        X::products(&inverses[..length], &before[..length], &mut values[step]);
    }
    values[..lag].copy_from_slice(&prefixes[lag..2 * lag]);
}
