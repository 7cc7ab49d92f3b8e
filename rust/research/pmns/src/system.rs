//! What defines a system.

use frumious_field::Modulus;

use crate::word::Word;

/// A system of `N` coefficients, for a modulus of `W` 64-bit words. Only the generator's output should implement it:
/// the arithmetic relies on the bounds that the generator proved.
pub trait System<const N: usize, const W: usize>: Modulus<W> {
    /// What holds one coefficient. Its `2^BITS` is the paper's `φ`.
    type Word: Word;
    /// The constants.
    const CONSTANTS: &Constants<<Self::Word as Word>::Scalar, N>;
}

/// The constants of a system. A polynomial `A` stands for `A(γ)/φ`.
pub struct Constants<T, const N: usize> {
    /// `γ`, in hexadecimal.
    pub gamma: &'static str,
    /// `X^N mod E`, lowest coefficient first. `γ` is a root of `E`.
    pub external: [i8; N],
    /// `ρ`. The coefficients of a reduced polynomial are smaller in size.
    pub rho: u64,
    /// `δ`. Each operand of a product may be a sum of `δ + 1` reduced polynomials.
    pub delta: u32,
    /// `G`, whose rows are a basis of the polynomials that stand for zero.
    pub basis: [[i64; N]; N],
    /// `G′ = -G⁻¹ mod φ`.
    pub minus_inverse: [[i64; N]; N],
    /// `φ·G⁻¹` over the rationals, rounded.
    pub rounded_inverse: [[i64; N]; N],
    /// The length of the `N` digits into which the conversion cuts an integer.
    pub digit_bits: u32,
    /// Row `i` stands for `2^(i·digit_bits)`.
    pub digits: [[T; N]; N],
    /// The polynomial that stands for `φ`.
    pub radix: [T; N],
}

/// Declares a system in the current module, as the types `Parameters`, `Element` and `Fp`. The generator prints the
/// whole call.
#[macro_export]
macro_rules! system {
    (@word 32) => { $crate::word::Word32 };
    (@word 64) => { i64 };
    (@word $bits:tt) => { compile_error!("the arithmetic has words of 32 and 64 bits only") };
    (modulus: $hex:literal, word_bits: $bits:tt, degree: $n:literal, $($constants:tt)*) => {
        const WORDS: usize = $hex.len().div_ceil(16);

        /// The modulus and the system's constants.
        #[derive(Clone, Copy, Debug)]
        pub struct Parameters;

        impl $crate::frumious_field::Modulus<WORDS> for Parameters {
            const P: $crate::frumious_field::Uint<WORDS> = $crate::frumious_field::Uint::from_hex($hex);
        }

        impl $crate::System<$n, WORDS> for Parameters {
            type Word = $crate::system!(@word $bits);
            const CONSTANTS: &$crate::Constants<<Self::Word as $crate::word::Word>::Scalar, $n> =
                &$crate::Constants { $($constants)* };
        }

        /// An element, for code that counts its own additions.
        pub type Element = $crate::Polynomial<Parameters, $n, WORDS>;
        /// The field, for code that is generic over fields.
        pub type Fp = $crate::frumious_field::Fp<Element>;
    };
}
