//! What holds one coefficient: a machine word, or one in each lane of a vector.

use frumious_field::LaneMask;

cfg_select! {
    all(target_arch = "wasm32", target_feature = "simd128") => {
        mod simd128;
        /// The fastest 32-bit word of this target.
        pub type Word32 = simd128::Lanes;
    }
    _ => {
        /// The fastest 32-bit word of this target.
        pub type Word32 = i32;
    }
}

/// Signed words in `WIDTH` lanes. All arithmetic wraps, so only a final sum has to fit.
pub trait Word: Copy + Send + Sync + 'static {
    /// One lane.
    type Scalar: Copy + Into<i64> + Send + Sync + 'static;
    /// Words of twice the size.
    type Wide: Copy;

    const WIDTH: usize;
    const BITS: u32;
    const ZERO: Self::Scalar;
    /// Whether a wide product costs so much more than a sum that Karatsuba's trade pays.
    const KARATSUBA: bool;

    /// The low bits of `value`.
    fn scalar(value: i64) -> Self::Scalar;
    fn gather(at: impl Fn(usize) -> Self::Scalar) -> Self;
    fn lane(self, lane: usize) -> Self::Scalar;
    fn is_zero(self) -> LaneMask;
    fn select(mask: LaneMask, chosen: Self, other: Self) -> Self;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn shr(self, bits: u32) -> Self;
    fn and(self, other: Self) -> Self;
    /// `sum + a·b`.
    fn add_product(sum: Self::Wide, a: Self, b: Self) -> Self::Wide;
    /// `sum + factor · term`, for a factor that the compiler knows.
    fn add_wide(sum: Self::Wide, factor: i8, term: Self::Wide) -> Self::Wide;
    fn splat_wide(value: u64) -> Self::Wide;
    fn low(wide: Self::Wide) -> Self;
    fn high(wide: Self::Wide) -> Self;

    /// `self` plus the high word of `a·b`.
    #[inline(always)]
    fn add_high_product(self, a: Self, b: Self) -> Self {
        self.add(Self::high(Self::add_product(Self::splat_wide(0), a, b)))
    }

    #[inline(always)]
    fn splat(value: i64) -> Self {
        Self::gather(|_| Self::scalar(value))
    }
}

/// An array from an expression for entry `i`.
#[inline(always)]
pub(crate) fn array<T: Word, const N: usize>(mut entry: impl FnMut(usize) -> T) -> [T; N] {
    let mut entries = [T::splat(0); N];
    unrolled!(i < N => entries[i] = entry(i));
    entries
}

macro_rules! scalar_word {
    (@either $first:expr $(, $second:expr)?) => { $first };
    ($word:ty, $wide:ty $(, $assembly:ident)?) => {
        impl Word for $word {
            type Scalar = Self;
            type Wide = $wide;

            const WIDTH: usize = 1;
            const BITS: u32 = <$word>::BITS;
            const ZERO: Self = 0;
            const KARATSUBA: bool = false;

            #[inline(always)]
            fn scalar(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn gather(at: impl Fn(usize) -> Self) -> Self {
                at(0)
            }

            #[inline(always)]
            fn lane(self, _: usize) -> Self {
                self
            }

            #[inline(always)]
            fn is_zero(self) -> LaneMask {
                (self == 0).into()
            }

            #[inline(always)]
            fn select(mask: LaneMask, chosen: Self, other: Self) -> Self {
                core::hint::select_unpredictable(mask & 1 == 1, chosen, other)
            }

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn mul(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn and(self, other: Self) -> Self {
                self & other
            }

            #[inline(always)]
            fn shr(self, bits: u32) -> Self {
                self >> bits
            }

            #[inline(always)]
            fn add_product(sum: $wide, a: Self, b: Self) -> $wide {
                scalar_word!(@either $($assembly::add_product(sum, a, b),)? {
                    sum.wrapping_add(<$wide>::from(a) * <$wide>::from(b))
                })
            }

            $(
                #[inline(always)]
                fn add_high_product(self, a: Self, b: Self) -> Self {
                    $assembly::add_high_product(self, a, b)
                }
            )?

            #[inline(always)]
            fn add_wide(sum: $wide, factor: i8, term: $wide) -> $wide {
                sum.wrapping_add(term.wrapping_mul(factor.into()))
            }

            #[inline(always)]
            fn splat_wide(value: u64) -> $wide {
                value as $wide
            }

            #[inline(always)]
            fn low(wide: $wide) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn high(wide: $wide) -> Self {
                (wide >> Self::BITS) as Self
            }
        }
    };
}

scalar_word!(i32, i64);
cfg_select! {
    target_arch = "x86_64" => {
        mod x86_64;
        scalar_word!(i64, i128, x86_64);
    }
    _ => {
        scalar_word!(i64, i128);
    }
}
