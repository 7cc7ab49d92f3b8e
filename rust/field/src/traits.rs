//! What curve and polynomial code may ask of a field.

use crate::{Integer, Operators, Tail, factor::Factor};

/// A set of lanes: bit `i` stands for lane `i`.
pub type LaneMask = u32;

/// A pack of [`WIDTH`](Self::WIDTH) independent field elements. A scalar is a pack of width one.
///
/// # Weights
///
/// Additions may skip their carries, so each value has a *weight*. Everything gives weight 1, except that `+` and `-`
/// sum the weights of their operands, and negation and `select` keep them. No weight may pass 3, `*` accepts 2, and each
/// method says what it accepts. Debug builds track and assert weights on every kernel, so a missing
/// [`reduce`](Self::reduce) fails on any input. Where a [`Factor`] gives weight 2 in place of 1, `reduce` accepts 4.
pub trait Field: Operators + Copy + Send + Sync + 'static {
    /// The number of lanes, a power of two.
    const WIDTH: usize;
    /// Every lane.
    const ALL: LaneMask = (1 << Self::WIDTH) - 1;
    /// The degree over the prime field.
    const DEGREE: usize;
    /// An extension has `u² = -K`. A prime field has 0.
    const K: u32;
    /// Zero, at rest.
    const STORED_ZERO: Self::Stored;

    /// One element at rest: an array of integers, which has a meaning only to this build.
    type Stored: Copy + Send + Sync + 'static;
    /// The prime field underneath.
    type Prime: PrimeField;

    /// One, in every lane.
    fn one() -> Self;
    /// Packs the element that `at` gives for each lane.
    fn gather<'a>(at: impl Fn(usize) -> &'a Self::Stored) -> Self;
    /// Writes each lane, in order, to the place in `to` that `at` gives for it. Accepts weight 1.
    fn scatter<T: ?Sized>(&self, to: &mut T, at: impl Fn(&mut T, usize) -> &mut Self::Stored);
    /// `-element` if `negate`, else `element`, without packing it.
    fn stored_neg_if(element: &Self::Stored, negate: bool) -> Self::Stored;
    /// Builds an element from its coefficients over the prime field, lowest first.
    fn from_parts(part: impl FnMut(usize) -> Self::Prime) -> Self;
    /// One coefficient over the prime field.
    fn part(&self, index: usize) -> &Self::Prime;
    /// The same, to change.
    fn part_mut(&mut self, index: usize) -> &mut Self::Prime;

    /// The image under Frobenius, `self^p`. It keeps the weight.
    fn conjugate(&self) -> Self;
    /// The same elements, with weight 1.
    fn reduce(&self) -> Self;
    /// The same where code should be short: each other use adds 200 bytes to the download.
    fn reduce_by_call(&self) -> Self;
    /// `self * other`, where both stay in place: the operator may copy a pack that lies on the heap. Accepts weight 2.
    fn mul(&self, other: &Self) -> Self;
    /// `self²`. Accepts weight 1.
    fn square(&self) -> Self;
    /// `*self = a * b`, for hot loops: the product is written where it is to stay, and not copied there.
    fn set_product(&mut self, a: &Self, b: &Self);
    /// `*self = a.square()`, likewise.
    fn set_square(&mut self, a: &Self);
    /// `a·b + c·d`, with one reduction where the kernel can. Accepts weight 2.
    fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self;
    /// The lanes that are zero.
    fn is_zero(&self) -> LaneMask;
    /// `chosen` in the lanes of `mask`, and `other` in the rest.
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self;

    /// The product of `self` and its other conjugates, which lies in the prime field. Batched inversion runs on these,
    /// which in an extension costs less than running on the elements. Accepts weight 2, and may keep it.
    fn norm(&self) -> Self::Prime;
    /// `1 / self`, and zero where `self` is zero. Accepts weight 2. Its time depends on the value.
    fn invert(&self) -> Self;

    /// Zero, in every lane.
    #[inline(always)]
    fn zero() -> Self {
        let zero = Self::STORED_ZERO;
        Self::gather(|_| &zero)
    }

    /// One element in every lane.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn splat(element: &Self::Stored) -> Self {
        Self::gather(|_| element)
    }

    /// The element in one lane. Accepts weight 1.
    #[inline]
    fn lane(&self, lane: usize) -> Self::Stored {
        let mut kept_and_dropped = [Self::STORED_ZERO; 2];
        self.scatter(&mut kept_and_dropped, |to, from| &mut to[usize::from(from != lane)]);
        kept_and_dropped[0]
    }

    /// Packs the first elements of a slice that is not empty. If it is short, its last element fills the rest.
    #[inline(always)]
    fn load(elements: &[Self::Stored]) -> Self {
        Self::gather(|lane| elements.in_lane(lane))
    }

    /// The reverse of [`load`](Self::load). Lanes past the end of a short slice must repeat the last that fits, as
    /// they do in anything computed from loads of the same length.
    #[inline(always)]
    fn store(&self, elements: &mut [Self::Stored]) {
        self.scatter(elements, |to, lane| to.in_lane_mut(lane));
    }

    /// A constant, from its coefficients in hexadecimal.
    fn from_hex(parts: &[&str]) -> Self {
        Self::from_parts(|i| Self::Prime::from_integer(&Integer::from_hex(parts.get(i).unwrap_or(&"0"))))
    }

    /// Inverts many packs for the price of one, by Montgomery's trick. Zeros stay zero. Accepts weight 2.
    #[inline(never)]
    fn invert_all(packs: &mut [Self]) {
        let or_one = |pack: &Self| Self::select(pack.is_zero(), &Self::one(), pack);
        let mut prefixes = Vec::with_capacity(packs.len());
        let mut product = Self::one();
        for pack in &*packs {
            prefixes.push(product);
            product = product * or_one(pack);
        }
        let mut inverse = product.invert();
        for (pack, prefix) in packs.iter_mut().zip(&prefixes).rev() {
            let next = inverse * or_one(pack);
            (*pack, inverse) = (Self::select(pack.is_zero(), pack, &(inverse * prefix)).reduce_by_call(), next);
        }
    }

    /// A copy, limb by limb. In WebAssembly a plain one may become `memory.copy`, for which V8 calls C.
    #[inline(always)]
    fn copied(&self) -> Self {
        Self::select(Self::ALL, self, self)
    }

    /// `2 · self`.
    #[inline(always)]
    fn double(&self) -> Self {
        *self + self
    }

    /// `(self + other, self - other)`, in one step where the kernel has one.
    #[inline(always)]
    fn butterfly(&self, other: &Self) -> (Self, Self) {
        (*self + other, *self - other)
    }

    /// `self^exponent`. Accepts weight 1. Its time depends on the exponent.
    #[inline(never)]
    fn pow(&self, exponent: &impl Integer) -> Self {
        (0..exponent.bit_length()).rev().fold(Self::one(), |power, bit| {
            let square = power.square();
            if exponent.bits(bit, 1) == 1 { square * self } else { square }
        })
    }
}

/// A field of prime order.
pub trait PrimeField: Field<Prime = Self> {
    /// The integers that stand for elements.
    type Int: Integer;
    /// The order of the field.
    const MODULUS: Self::Int;
    /// The form whose products are faster on a host that [`fuses`](Self::fuses), and meaningless on any other.
    type Fused: Factor<Self>;

    /// Whether to use [`Fused`](Self::Fused) here.
    fn fuses() -> bool;
    /// The integer that `at` gives for each lane, below the modulus, divided by [`radix`](Self::radix).
    /// It takes no multiplication, so a caller can fold the radix into a factor of its own.
    fn from_residues(at: impl Fn(usize) -> Self::Int) -> Self;
    /// The reverse of [`from_residues`](Self::from_residues): hands each lane's integer to `put`.
    fn to_residues(&self, put: impl FnMut(usize, Self::Int));
    /// The kernel's Montgomery radix, as an element.
    fn radix() -> Self;
    /// Writes the two coefficients of `(a₀ + a₁i)(b₀ + b₁i)`, with `i² = -1`. Accepts weight 2.
    fn complex_product(a: [&Self; 2], b: [&Self; 2], product: [&mut Self; 2]);

    /// `1 / radix`.
    #[inline]
    fn inverse_radix() -> Self {
        Self::from_residues(|_| Self::Int::from_u64(1))
    }

    /// Packs the integer that `at` gives for each lane, which must be below the modulus.
    #[inline]
    fn from_integers(at: impl Fn(usize) -> Self::Int) -> Self {
        Self::from_residues(at) * Self::radix()
    }

    /// Hands each lane to `put`, as an integer below the modulus. Accepts weight 2.
    #[inline]
    fn to_integers(&self, put: impl FnMut(usize, Self::Int)) {
        (*self * Self::inverse_radix()).to_residues(put);
    }

    /// One integer below the modulus, in every lane.
    fn from_integer(integer: &Self::Int) -> Self {
        Self::from_integers(|_| *integer)
    }

    /// A small integer in every lane.
    fn from_u64(value: u64) -> Self {
        Self::from_integer(&Self::Int::from_u64(value))
    }

    /// The first lane, as an integer below the modulus. Accepts weight 2.
    fn to_integer(&self) -> Self::Int {
        let mut first = Self::Int::ZERO;
        self.to_integers(|lane, integer| {
            if lane == 0 {
                first = integer;
            }
        });
        first
    }
}
