//! Rows of packs, in the form that multiplies fastest. A long chain of products pays for the way there and back.

mod powers;
mod quotients;

pub use powers::raise_all;
pub use quotients::{Quotients, quotients, quotients_bytes};

use crate::{Field, PrimeField, fp2};

/// Stands for a pack of `F`, as that pack itself does. The other such form is [`PrimeField::Fused`].
///
/// # Scale
///
/// A form has a constant `σ`: [`set`](Self::set) multiplies by it, and [`write`](Self::write) divides by its square.
/// So the product of two packs that were set is written as their true product.
///
/// # Rows
///
/// Products take slices of one length, and work pack by pack. In an extension, `u² = -k`, and each coefficient has a
/// slice. There one factor must have been set, or else the result may only be written.
pub trait Factor<F: PrimeField>: Copy + Send + Sync + 'static {
    /// The greatest `k` of an extension.
    const MOST_K: u32;
    /// `σ`.
    const SCALE: u64;

    /// Something to fill memory with.
    fn blank() -> Self;
    /// Takes this form. Accepts weight 2.
    fn set(&mut self, pack: &F);
    /// The way back. It may give weight 2.
    fn write(&self, pack: &mut F);
    /// The reverse of [`write`](Self::write), which multiplies by `σ²`. Accepts weight 1.
    fn read(&mut self, pack: &F);
    /// `(a + b, a - b)`, of two packs that were read, reduced or are products. Each may only be reduced, or be the
    /// first factor of a product with one that was read.
    fn butterfly(a: &Self, b: &Self, results: [&mut Self; 2]);
    /// Each of a butterfly's results, made fit for any use.
    fn reduce_all(sums: &[Self], reduced: &mut [Self]);
    /// `a·b`. A lone pack of `b` serves for all.
    fn products(a: &[Self], b: &[Self], products: &mut [Self]);
    /// `a²`. Where `a` was set, it must have had weight 1.
    fn squares(a: &[Self], squares: &mut [Self]);
    /// `a·b` in an extension.
    fn quadratic_products(k: u32, a: [&[Self]; 2], b: [&[Self]; 2], products: [&mut [Self]; 2]);
    /// `a²` in an extension, likewise.
    fn quadratic_squares(k: u32, a: [&[Self]; 2], squares: [&mut [Self]; 2]);
    /// `a₀² + k·a₁²`.
    fn norms(k: u32, a: [&[Self]; 2], norms: &mut [Self]);

    /// [`write`](Self::write), with weight 1.
    #[inline(always)]
    fn write_reduced(&self, pack: &mut F) {
        self.write(pack);
        *pack = pack.reduce();
    }

    /// `σ / self`, where no lane is zero.
    #[inline(never)]
    fn take_inverse(&mut self) {
        let (mut value, inverse_scale) = (F::zero(), inverse_scale::<F, Self>());
        self.write(&mut value);
        self.set(&(value.invert() * inverse_scale * inverse_scale));
    }
}

/// `σ²` for the form that this host uses.
pub fn squared_scale<F: PrimeField>() -> F {
    F::from_u64(if F::fuses() { F::Fused::SCALE.pow(2) } else { 1 })
}

/// `1 / σ`, with weight 2.
#[inline(never)]
fn inverse_scale<F: PrimeField, X: Factor<F>>() -> F {
    let (mut factor, mut pack) = (X::blank(), F::one());
    factor.set(&pack);
    factor.write(&mut pack);
    pack
}

/// A row to write to.
#[inline(never)]
pub fn blanks<F: PrimeField, X: Factor<F>>(length: usize) -> Vec<X> {
    [X::blank()].repeat(length)
}

impl<F: PrimeField> Factor<F> for F {
    const MOST_K: u32 = u32::MAX;
    const SCALE: u64 = 1;

    #[inline(always)]
    fn blank() -> Self {
        F::zero()
    }

    #[inline(always)]
    fn set(&mut self, pack: &Self) {
        *self = pack.copied();
    }

    #[inline(always)]
    fn write(&self, pack: &mut Self) {
        pack.set(self);
    }

    #[inline(always)]
    fn read(&mut self, pack: &Self) {
        self.set(pack);
    }

    #[inline(always)]
    fn write_reduced(&self, pack: &mut Self) {
        pack.set(self);
    }

    #[inline(always)]
    fn butterfly(a: &Self, b: &Self, [sum, difference]: [&mut Self; 2]) {
        (*sum, *difference) = Field::butterfly(a, b);
    }

    #[inline(never)]
    fn reduce_all(sums: &[Self], reduced: &mut [Self]) {
        reduced.iter_mut().zip(sums).for_each(|(reduced, sum)| *reduced = sum.reduce());
    }

    #[inline(never)]
    fn products(a: &[Self], b: &[Self], products: &mut [Self]) {
        match b {
            [b] => products.iter_mut().zip(a).for_each(|(product, a)| product.set_product(a, b)),
            _ => products.iter_mut().zip(a).zip(b).for_each(|((product, a), b)| product.set_product(a, b)),
        }
    }

    #[inline(never)]
    fn squares(a: &[Self], squares: &mut [Self]) {
        squares.iter_mut().zip(a).for_each(|(square, a)| square.set_square(a));
    }

    #[inline(always)]
    fn quadratic_products(k: u32, [a0, a1]: [&[Self]; 2], [b0, b1]: [&[Self]; 2], [c0, c1]: [&mut [Self]; 2]) {
        for (i, product) in c0.iter_mut().zip(c1).enumerate() {
            fp2::product(k, [&a0[i], &a1[i]], [&b0[i], &b1[i]], product.into());
        }
    }

    #[inline(always)]
    fn quadratic_squares(k: u32, [a0, a1]: [&[Self]; 2], [c0, c1]: [&mut [Self]; 2]) {
        for (i, square) in c0.iter_mut().zip(c1).enumerate() {
            fp2::square(k, [&a0[i], &a1[i]], square.into());
        }
    }

    #[inline(always)]
    fn norms(k: u32, [a0, a1]: [&[Self]; 2], norms: &mut [Self]) {
        norms.iter_mut().enumerate().for_each(|(i, norm)| *norm = fp2::norm(k, [&a0[i], &a1[i]]));
    }

    #[inline(always)]
    fn take_inverse(&mut self) {
        *self = self.invert();
    }
}
