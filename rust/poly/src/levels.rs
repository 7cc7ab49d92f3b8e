//! The levels of a transform on one tile of packs, in the [form](Factor) that multiplies fastest.
//!
//! Every level has the same shape (Pease, "An Adaptation of the Fast Fourier Transform for Parallel Processing"): it
//! pairs neighbours, and moves each one's lowest index bit to the top. With the even rows kept before the odd ones, a
//! level's products are then one row, in which each twiddle factor serves a run of neighbours.

use frumious_field::{
    PrimeField,
    factor::{Factor, blanks},
};

pub(crate) trait Levels<F> {
    /// Takes the factors of each level from `2^level` on, [divided by `σ²`](crate::Domain::roots).
    fn set_twiddles(&mut self, twiddles: &[F]);
    /// `(a, b) → (a + b·t, a - b·t)`.
    fn forward(&mut self, tile: &mut [F]);
    /// `(a, b) → (a + b, (a - b)/t)`, given `-1/t`. With `from_one`, the first factor of each level is 1.
    fn inverse(&mut self, tile: &mut [F], from_one: bool);
}

/// For tiles of `2^depth` packs.
pub(crate) fn levels<F: PrimeField>(depth: u32) -> Box<dyn Levels<F>> {
    if F::fuses() {
        Box::new(InForm(blanks::<F, F::Fused>(3 << depth)))
    } else {
        Box::new(InForm(blanks::<F, F>(3 << depth)))
    }
}

/// The tile, what is between its products and its butterflies, and the twiddle factors.
struct InForm<X>(Vec<X>);

impl<X> InForm<X> {
    #[inline(always)]
    fn rows(&mut self, length: usize) -> [&mut [X]; 3] {
        let (tile, rest) = self.0.split_at_mut(length);
        let (between, twiddles) = rest.split_at_mut(length);
        [tile, between, twiddles]
    }
}

/// Where a tile keeps a row.
#[inline(always)]
fn place(row: usize, half: usize) -> usize {
    row % 2 * half + row / 2
}

#[inline(never)]
fn read_all<F: PrimeField, X: Factor<F>>(packs: &[F], tile: &mut [X]) {
    packs.iter().enumerate().for_each(|(row, pack)| tile[place(row, packs.len() / 2)].read(pack));
}

#[inline(never)]
fn write_all<F: PrimeField, X: Factor<F>>(tile: &[X], packs: &mut [F]) {
    packs.iter_mut().enumerate().for_each(|(row, pack)| tile[place(row, tile.len() / 2)].write_reduced(pack));
}

/// Multiplies equal runs of a row, each by its twiddle factor.
#[inline(never)]
fn turn<F: PrimeField, X: Factor<F>>(row: &[X], twiddles: &[X], products: &mut [X]) {
    if row.len() == twiddles.len() {
        return X::products(row, twiddles, products);
    }
    let run = row.len() / twiddles.len();
    for ((packs, twiddle), products) in row.chunks(run).zip(twiddles.chunks(1)).zip(products.chunks_mut(run)) {
        X::products(packs, twiddle, products);
    }
}

impl<F: PrimeField, X: Factor<F>> Levels<F> for InForm<X> {
    fn set_twiddles(&mut self, packs: &[F]) {
        let [_, _, twiddles] = self.rows(packs.len());
        twiddles.iter_mut().zip(packs).skip(1).for_each(|(twiddle, pack)| twiddle.read(pack));
    }

    fn forward(&mut self, packs: &mut [F]) {
        let ([tile, between, twiddles], half) = (self.rows(packs.len()), packs.len() / 2);
        read_all(packs, tile);
        for level in 0..packs.len().ilog2() {
            let (evens, odds) = between.split_at_mut(half);
            X::reduce_all(&tile[..half], evens);
            turn(&tile[half..], &twiddles[1 << level..2 << level], odds);
            for (pair, (a, b)) in evens.iter().zip(&*odds).enumerate() {
                let results = tile.get_disjoint_mut([place(pair, half), place(pair + half, half)]);
                X::butterfly(a, b, results.expect("each row has its place"));
            }
        }
        X::reduce_all(tile, between);
        write_all(between, packs);
    }

    fn inverse(&mut self, packs: &mut [F], from_one: bool) {
        let ([tile, between, twiddles], half) = (self.rows(packs.len()), packs.len() / 2);
        read_all(packs, tile);
        for level in (0..packs.len().ilog2()).rev() {
            let (skipped, (sums, differences)) = (usize::from(from_one), between.split_at_mut(half));
            let plain = (skipped * half) >> level;
            for (pair, results) in sums.iter_mut().zip(differences).enumerate() {
                let (a, b) = (&tile[place(pair, half)], &tile[place(pair + half, half)]);
                X::butterfly(if pair < plain { a } else { b }, if pair < plain { b } else { a }, results.into());
            }
            let (reduced, products) = tile.split_at_mut(half + plain);
            X::reduce_all(&between[..half + plain], reduced);
            turn(&between[half + plain..], &twiddles[(1 << level) + skipped..2 << level], products);
        }
        write_all(tile, packs);
    }
}
