//! Four elements in the 32-bit lanes of `simd128` vectors. WebAssembly has no 64×64→128 multiplication, so limbs are
//! short enough for a whole column of products to fit 64 bits, and no carry is needed on the way.
//!
//! # Bounds
//!
//! Limbs and values are signed and centred on zero. With `H = 2^(BITS - 1) ≤ 2^28`, a pack of weight `w` has limbs
//! of size at most `w·H`, any two of which differ by less than `2w·H`, and values of size at most `0.6·w·p`.
//! Additions work limb by limb, so they keep these bounds; `product` and `reduce` argue their own.

#[cfg(target_arch = "wasm32")]
use core::arch::wasm32 as arch;
#[cfg(target_arch = "wasm64")]
use core::arch::wasm64 as arch;
use core::marker::PhantomData;

use arch::*;

use super::{Kernel, SPARE_BITS};
use crate::{Integer, LaneMask, Modulus, Uint};

/// Builds a pack from an expression for limb `i`.
macro_rules! from_limbs {
    ($i:ident => $limb:expr) => {{
        let mut limbs = [i32x4_splat(0); N];
        unrolled!($i < N => limbs[$i] = $limb);
        Self(limbs, PhantomData)
    }};
}

/// Calls a function whose last argument takes the result, and copies that limb by limb. LLVM would move it with
/// `memory.copy`, for which V8 calls C.
macro_rules! called {
    (Self::$function:ident($($argument:expr),*)) => {{
        let mut result = from_limbs!(_i => i32x4_splat(0));
        Self::$function($($argument,)* &mut result);
        from_limbs!(i => result.0[i])
    }};
}

#[cfg(target_feature = "relaxed-simd")]
pub(super) mod fused;
mod memory;
mod product;
mod transpose;

/// Vector `i` holds limb `i` of four residues, with radix `2^(BITS·N)`. As doubles they would have `L` limbs.
#[derive(Clone, Copy)]
pub struct Lanes<M, const W: usize, const N: usize, const L: usize>([v128; N], PhantomData<M>);

/// The limbs of one residue of weight 1.
#[derive(Clone, Copy)]
pub struct Limbs<const N: usize>([i32; N]);

/// One value in all four lanes, in a form that constants can hold.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Splat([i32; 4]);

impl Splat {
    /// One 64-bit value in both halves.
    const fn wide(value: u64) -> Self {
        Self([value as i32, (value >> 32) as i32, value as i32, (value >> 32) as i32])
    }
}

struct Constants<const N: usize> {
    /// The limbs of the modulus.
    p: [Splat; N],

    /// `-1/p mod 2^BITS`, in the top bits of the lane.
    minus_inverse: Splat,
    /// `2^29 / p[N - 1]`, and a half in those units.
    top_reciprocal: [Splat; 2],
    half: Splat,
    mask: Splat,
    product: product::Constants<N>,
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Lanes<M, W, N, L> {
    const BITS: u32 = (M::P.bit_length() + SPARE_BITS).div_ceil(N as u32);
    const HALF: i32 = 1 << (Self::BITS - 1);
    const MASK: i32 = (1 << Self::BITS) - 1;
    const P: Limbs<N> = Self::centred(&M::P);

    const CONSTANTS: Constants<N> = {
        let Limbs(p) = Self::P;
        assert!(p[N - 1] >= 1 << 8, "the top limb is too short to estimate a quotient from");
        let zero = Splat([0; 4]);
        let mut constants = Constants {
            p: [zero; N],

            minus_inverse: Splat([(M::P.word_inverse().wrapping_neg() as i32) << (32 - Self::BITS); 4]),
            top_reciprocal: [Splat([((1 << 29) + p[N - 1] / 2) / p[N - 1]; 4]), Splat([1 << 28; 4])],
            half: Splat([Self::HALF; 4]),
            mask: Splat([Self::MASK; 4]),
            product: product::Constants::new(&p, Self::BITS),
        };
        let mut i = 0;
        while i < N {
            constants.p[i] = Splat([p[i]; 4]);
            i += 1;
        }
        constants
    };

    /// Hidden from the optimiser: V8 builds a constant vector with three instructions, and loads it with one.
    #[inline(always)]
    fn constants() -> &'static Constants<N> {
        core::hint::black_box(const { &Self::CONSTANTS })
    }

    /// The limbs of `value`, each but the top one in `[-H, H)`.
    const fn centred(value: &Uint<W>) -> Limbs<N> {
        let (mut limbs, mut carry, mut i) = ([0; N], 0, 0);
        while i < N {
            let limb = value.bits(Self::BITS * i as u32, Self::BITS) as i32 + carry;
            carry = if i + 1 < N { (limb + Self::HALF) >> Self::BITS } else { 0 };
            limbs[i] = limb - (carry << Self::BITS);
            i += 1;
        }
        Limbs(limbs)
    }

    /// `2^exponent mod p`, with weight 1.
    const fn power_of_two(exponent: u32) -> Limbs<N> {
        let power = M::P.power_of_two(exponent);
        let (opposite, _) = M::P.overflowing_sub(&power);
        if power.overflowing_sub(&opposite).1 {
            return Self::centred(&power);
        }
        let (Limbs(mut limbs), mut i) = (Self::centred(&opposite), 0);
        while i < N {
            limbs[i] = -limbs[i];
            i += 1;
        }
        Limbs(limbs)
    }

    /// In debug builds, asserts the bounds of the module's documentation.
    #[inline(always)]
    fn debug_assert_weight(&self, weight: i32) {
        if cfg!(debug_assertions) {
            assert_limbs_within(&self.0, weight * Self::HALF, weight * (Self::P.0[N - 1] / 5 * 3));
        }
    }

    #[inline(never)]
    fn split(integers: &[Uint<W>; 4]) -> Self {
        let (words, mask) = (transpose::words_of(integers), Self::constants().mask.get());
        let words = words.as_flattened();
        let limbs = from_limbs!(i => {
            let (index, shift) = (Self::BITS as usize * i / 32, Self::BITS * i as u32 % 32);
            let mut limb = if index < 2 * W { u32x4_shr(words[index], shift) } else { i32x4_splat(0) };
            if index + 1 < 2 * W && shift + Self::BITS > 32 {
                limb = v128_or(limb, i32x4_shl(words[index + 1], 32 - shift));
            }
            v128_and(limb, mask)
        });
        // Limbs below 2H and a value below p are within weight 2.
        limbs.reduce_by_call()
    }

    #[inline(never)]
    fn join(&self) -> [Uint<W>; 4] {
        let (constants, zero) = (Self::constants(), i32x4_splat(0));
        // The last carry is all ones where the value is negative.
        let (mut negative, mut carry, mut unsigned) = (zero, zero, [zero; N]);
        unrolled!(i < N => negative = i32x4_shr(i32x4_add(self.0[i], negative), Self::BITS));
        unrolled!(i < N => {
            let limb = i32x4_add(i32x4_add(self.0[i], v128_and(constants.p[i].get(), negative)), carry);
            (unsigned[i], carry) = (v128_and(limb, constants.mask.get()), i32x4_shr(limb, Self::BITS));
        });
        debug_assert!(!v128_any_true(carry));
        let mut halves = [[zero; 2]; W];
        let words = halves.as_flattened_mut();
        unrolled!(i < N => {
            let (index, shift) = (Self::BITS as usize * i / 32, Self::BITS * i as u32 % 32);
            if index < 2 * W {
                words[index] = v128_or(words[index], i32x4_shl(unsigned[i], shift));
            }
            if index + 1 < 2 * W && shift + Self::BITS > 32 {
                words[index + 1] = u32x4_shr(unsigned[i], 32 - shift);
            }
        });
        transpose::integers_of(&halves)
    }

    #[inline(never)]
    fn write_reduced(&self, result: &mut Self) {
        *result = self.reduce();
    }

    #[cold]
    #[inline(never)]
    fn is_zero_exactly(&self) -> LaneMask {
        // A reduced value is smaller than p, and centred limbs sum to zero only if each is zero.
        let any = self.reduce_by_call().0.into_iter().fold(i32x4_splat(0), |any, limb| v128_or(any, limb));
        i32x4_bitmask(i32x4_eq(any, i32x4_splat(0))).into()
    }
}

impl<M, const W: usize, const N: usize, const L: usize> crate::Shuffle for Lanes<M, W, N, L> {
    #[inline(always)]
    fn shuffle<const A: usize, const B: usize, const C: usize, const D: usize>(&self, other: &Self) -> Self {
        from_limbs!(i => u32x4_shuffle::<A, B, C, D>(self.0[i], other.0[i]))
    }
}

#[inline(never)]
fn assert_limbs_within(limbs: &[v128], bound: i32, top_bound: i32) {
    for (i, limb) in limbs.iter().enumerate() {
        let bound = if i + 1 < limbs.len() { bound } else { top_bound };
        assert!(i32x4_all_true(u32x4_le(i32x4_abs(*limb), i32x4_splat(bound))), "limb {i} exceeds its bound");
    }
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Kernel for Lanes<M, W, N, L> {
    type Int = Uint<W>;
    type Stored = Limbs<N>;
    #[cfg(target_feature = "relaxed-simd")]
    type Fused = fused::Doubles<M, W, N, L>;
    #[cfg(not(target_feature = "relaxed-simd"))]
    type Fused = crate::Fp<Self>;

    const WIDTH: usize = 4;
    const MODULUS: Uint<W> = M::P;
    const STORED_ZERO: Limbs<N> = Limbs([0; N]);
    const ONE: Limbs<N> = Self::power_of_two(Self::BITS * N as u32);
    const RADIX: Limbs<N> = Self::power_of_two(2 * Self::BITS * N as u32);

    #[cfg(target_feature = "relaxed-simd")]
    #[inline(always)]
    fn fuses() -> bool {
        Self::Fused::EXISTS && fused::is_fastest()
    }

    #[inline(always)]
    fn gather<'a>(at: impl Fn(usize) -> &'a Limbs<N>) -> Self {
        Self(transpose::gather([&at(0).0, &at(1).0, &at(2).0, &at(3).0]), PhantomData)
    }

    #[inline(always)]
    fn scatter<T: ?Sized>(&self, to: &mut T, at: impl Fn(&mut T, usize) -> &mut Limbs<N>) {
        self.debug_assert_weight(1);
        transpose::scatter(&self.0, to, |to, lane| &mut at(to, lane).0);
    }

    #[inline(always)]
    fn stored_neg_if(element: &Limbs<N>, negate: bool) -> Limbs<N> {
        Limbs(transpose::negated_if(&element.0, negate))
    }

    #[inline(always)]
    fn from_residues(at: impl Fn(usize) -> Uint<W>) -> Self {
        let mut integers = [Uint::ZERO; 4];
        integers.iter_mut().enumerate().for_each(|(lane, integer)| *integer = at(lane));
        Self::split(&integers)
    }

    #[inline(always)]
    fn to_residues(&self, mut put: impl FnMut(usize, Uint<W>)) {
        self.join().iter().enumerate().for_each(|(lane, integer)| put(lane, *integer));
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        from_limbs!(i => i32x4_add(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        from_limbs!(i => i32x4_sub(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn neg(&self) -> Self {
        from_limbs!(i => i32x4_neg(self.0[i]))
    }

    #[inline(always)]
    fn reduce_by_call(&self) -> Self {
        called!(Self::write_reduced(self))
    }

    /// Takes away the nearest multiple of `p`, and carries. The top limb gives the quotient within 0.03, so the
    /// result is below `0.6p`; the quotient is at most 2, so a limb stays below `(4 + 2 + 1)·H` and a carry.
    #[inline(always)]
    fn reduce(&self) -> Self {
        self.debug_assert_weight(4);
        let constants = Self::constants();
        let (half, mask, [reciprocal, rounding]) =
            (constants.half.get(), constants.mask.get(), &constants.top_reciprocal);
        let quotient = i32x4_shr(i32x4_add(i32x4_mul(self.0[N - 1], reciprocal.get()), rounding.get()), 29);
        let mut carry = i32x4_splat(0);
        let reduced = from_limbs!(i => {
            let limb = i32x4_sub(self.0[i], i32x4_mul(quotient, constants.p[i].get()));
            if i + 1 == N {
                i32x4_add(limb, carry)
            } else {
                let raised = i32x4_add(i32x4_add(limb, half), carry);
                carry = i32x4_shr(raised, Self::BITS);
                i32x4_sub(v128_and(raised, mask), half)
            }
        });
        let _ = carry;
        reduced.debug_assert_weight(1);
        reduced
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        self.debug_assert_weight(2);
        other.debug_assert_weight(2);
        called!(Self::product(self, other))
    }

    #[inline(always)]
    fn square(&self) -> Self {
        self.debug_assert_weight(2);
        called!(Self::squared(self))
    }

    #[inline(always)]
    fn set_product(&mut self, a: &Self, b: &Self) {
        a.debug_assert_weight(2);
        b.debug_assert_weight(2);
        Self::product(a, b, self);
    }

    #[inline(always)]
    fn set_square(&mut self, a: &Self) {
        a.debug_assert_weight(2);
        Self::squared(a, self);
    }

    #[inline(always)]
    fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        [a, b, c, d].iter().for_each(|factor| factor.debug_assert_weight(2));
        Self::two_products(a, b, c, d)
    }

    #[inline(always)]
    fn complex_product(a: [&Self; 2], b: [&Self; 2], product: [&mut Self; 2]) {
        [a[0], a[1], b[0], b[1]].iter().for_each(|factor| factor.debug_assert_weight(2));
        Self::complex(a, b, product);
    }

    #[inline(always)]
    fn is_zero(&self) -> LaneMask {
        // A zero is k·p with |k| ≤ 2, and the low limb alone gives -k mod 2^BITS.
        let quotient = i32x4_shr(i32x4_mul(self.0[0], Self::constants().minus_inverse.get()), 32 - Self::BITS);
        if i32x4_all_true(u32x4_shr(i32x4_abs(quotient), 2)) { 0 } else { self.is_zero_exactly() }
    }

    #[inline(always)]
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        let lanes = i32x4_ne(v128_and(u32x4_splat(mask), u32x4(1, 2, 4, 8)), i32x4_splat(0));
        from_limbs!(i => v128_bitselect(chosen.0[i], other.0[i], lanes))
    }
}
