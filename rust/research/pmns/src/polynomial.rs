//! The elements of a system, with their budget of additions.

use frumious_field::{Field, Fp, LaneMask, PrimeField, Uint, kernel::Words};

use crate::{
    System,
    product::{self, Wide},
    reduction::{Tables, add_row, reduce_exactly, reduce_internally},
    word::{Word, array},
};

/// The coefficients of one reduced element, lowest first.
pub type Coefficients<S, const N: usize, const W: usize> = [<<S as System<N, W>>::Word as Word>::Scalar; N];

/// An element in each lane of the system's word.
///
/// A *reduced* polynomial has coefficients below `ρ` in size. Products and conversions give such, and additions
/// reduce nothing. So each polynomial counts its *terms*, the reduced polynomials summed into it. An operand of a
/// product may have `δ + 1`, and no sum more than twice that. Debug builds assert both, on any input.
#[derive(Clone, Copy)]
pub struct Polynomial<S: System<N, W>, const N: usize, const W: usize> {
    pub(crate) coefficients: [S::Word; N],
    pub(crate) terms: u64,
}

impl<S: System<N, W>, const N: usize, const W: usize> Polynomial<S, N, W> {
    /// The terms that an operand of a product may have.
    pub(crate) const BUDGET: u64 = S::CONSTANTS.delta as u64 + 1;
    const TABLES: &Tables<N> = &Tables::new::<S::Word>(S::CONSTANTS);

    #[inline(always)]
    pub(crate) fn new(coefficients: [S::Word; N], terms: u64) -> Self {
        let polynomial = Self { coefficients, terms };
        if cfg!(debug_assertions) {
            polynomial.assert_bounds();
        }
        polynomial
    }

    #[inline(never)]
    fn assert_bounds(&self) {
        assert!(self.terms <= 2 * Self::BUDGET, "a sum of {} terms needs `reduce_exactly` earlier", self.terms);
        let sizes = (0..S::Word::WIDTH).flat_map(|lane| self.coefficients.map(|c| c.lane(lane).into().unsigned_abs()));
        assert!(sizes.max() <= Some(self.terms * (S::CONSTANTS.rho - 1)), "a coefficient exceeds its bound");
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    fn operand(&self) -> &[S::Word; N] {
        let (additions, delta) = (self.terms - 1, S::CONSTANTS.delta);
        debug_assert!(self.terms <= Self::BUDGET, "{additions} additions before a product exceed δ = {delta}");
        &self.coefficients
    }

    /// Packs the reduced polynomial that `at` gives for each lane.
    #[inline(always)]
    pub fn from_coefficients<'a>(at: impl Fn(usize) -> &'a Coefficients<S, N, W>) -> Self {
        Self::new(array(|i| S::Word::gather(|lane| at(lane)[i])), 1)
    }

    /// The coefficients of one lane, as they are.
    #[inline(always)]
    pub fn coefficients(&self, lane: usize) -> Coefficients<S, N, W> {
        let mut coefficients = [S::Word::ZERO; N];
        unrolled!(i < N => coefficients[i] = self.coefficients[i].lane(lane));
        coefficients
    }

    /// Packs the integer that `at` gives for each lane, which must be below the modulus.
    pub fn from_integers(at: impl Fn(usize) -> Uint<W>) -> Self {
        Self::from_values(at).mul(&Self::from_coefficients(|_| &S::CONSTANTS.radix))
    }

    /// The element in one lane, as an integer below the modulus.
    pub fn to_integer(&self, lane: usize) -> Uint<W> {
        let mut unit = [S::Word::ZERO; N];
        unit[0] = S::Word::scalar(1);
        self.reduce_exactly().mul(&Self::from_coefficients(|_| &unit)).value(lane)
    }

    /// Polynomials with these values at `γ`: Algorithm 4, but for its factor `φ`.
    pub(crate) fn from_values(at: impl Fn(usize) -> Uint<W>) -> Self {
        let bits = S::CONSTANTS.digit_bits;
        let digit = |lane: usize, i: usize| S::Word::scalar(at(lane).bits(bits * i as u32, bits) as i64);
        Self::from_digits(&core::array::from_fn(|i| S::Word::gather(|lane| digit(lane, i))))
    }

    #[inline(never)]
    fn from_digits(digits: &[S::Word; N]) -> Self {
        Self::from_wide(add_row([S::Word::splat_wide(0); N], digits, &S::CONSTANTS.digits))
    }

    /// The value of a reduced polynomial at `γ`, by Horner's rule on plain words. Its time depends on the signs.
    #[inline(never)]
    pub(crate) fn value(&self, lane: usize) -> Uint<W> {
        let gamma = Fp::<Words<S, W>>::from_integer(&const { Uint::from_hex(S::CONSTANTS.gamma) });
        let sum = self.coefficients(lane).iter().rev().fold(Fp::zero(), |sum: Fp<Words<S, W>>, &coefficient| {
            let coefficient: i64 = coefficient.into();
            let size = Fp::from_residues(|_| frumious_field::Integer::from_u64(coefficient.unsigned_abs()));
            sum * gamma + Fp::select((coefficient < 0).into(), &-size, &size)
        });
        let mut value = Uint([0; W]);
        sum.reduce().to_residues(|_, residue| value = residue);
        value
    }

    /// `self + other`.
    #[inline(always)]
    pub fn add(&self, other: &Self) -> Self {
        Self::new(array(|i| self.coefficients[i].add(other.coefficients[i])), self.terms + other.terms)
    }

    /// `self - other`.
    #[inline(always)]
    pub fn sub(&self, other: &Self) -> Self {
        Self::new(array(|i| self.coefficients[i].sub(other.coefficients[i])), self.terms + other.terms)
    }

    /// `-self`.
    #[inline(always)]
    pub fn neg(&self) -> Self {
        Self::new(array(|i| S::Word::splat(0).sub(self.coefficients[i])), self.terms)
    }

    /// `self · other`: Algorithm 2.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn mul(&self, other: &Self) -> Self {
        Self::product(self.operand(), other.operand())
    }

    /// `self²`.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn square(&self) -> Self {
        Self::squared(self.operand())
    }

    /// `a·b + c·d`, with one internal reduction if the two products together are no larger than one may be.
    #[inline(always)]
    pub(crate) fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Option<Self> {
        let fits = Self::BUDGET > 1 && a.terms * b.terms + c.terms * d.terms <= Self::BUDGET * Self::BUDGET;
        fits.then(|| Self::two_products([a, b, c, d].map(|factor| &factor.coefficients)))
    }

    /// The same elements, reduced.
    #[inline(never)]
    pub fn reduce_exactly(&self) -> Self {
        Self::new(reduce_exactly(&self.coefficients, S::CONSTANTS), 1)
    }

    /// The lanes that are zero. Many polynomials stand for zero, and the exact reduction takes them all to one.
    #[inline]
    pub fn is_zero(&self) -> LaneMask {
        self.reduce_exactly()
            .coefficients
            .iter()
            .fold(LaneMask::MAX, |lanes, coefficient| lanes & coefficient.is_zero())
    }

    /// The lanes in which the two are one element.
    #[inline]
    pub fn equals(&self, other: &Self) -> LaneMask {
        self.sub(other).is_zero()
    }

    #[inline(always)]
    fn from_wide(wide: Wide<S::Word, N>) -> Self {
        Self::new(reduce_internally(wide, Self::TABLES), 1)
    }

    #[inline(never)]
    fn product(a: &[S::Word; N], b: &[S::Word; N]) -> Self {
        Self::from_wide(product::product(a, b, &S::CONSTANTS.external))
    }

    #[inline(never)]
    fn squared(a: &[S::Word; N]) -> Self {
        Self::from_wide(product::square(a, &S::CONSTANTS.external))
    }

    #[inline(never)]
    fn two_products([a, b, c, d]: [&[S::Word; N]; 4]) -> Self {
        let external = &S::CONSTANTS.external;
        let (mut sum, second) = (product::product(a, b, external), product::product(c, d, external));
        unrolled!(i < N => sum[i] = S::Word::add_wide(sum[i], 1, second[i]));
        Self::from_wide(sum)
    }
}
