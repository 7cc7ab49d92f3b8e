//! Prime fields and their quadratic extensions, several independent elements at a time.
//!
//! Declare a field by its modulus with [`prime_field!`], and write algorithms over [`Field`]. The build target
//! chooses the [`kernel`]: four elements in `simd128` lanes on WebAssembly, one in 64-bit words elsewhere.
//! On x86-64 and arm64, fields of four or six words run in assembly, unless the feature `portable` is on.

#![cfg_attr(target_arch = "wasm64", feature(simd_wasm64))]

pub mod count;
pub mod factor;
mod fp;
mod fp2;
mod inverse;
pub mod kernel;
mod operators;
mod secret;
mod shuffle;
mod square_root;
mod tail;
mod traits;
mod uint;
mod weight;

pub use fp::Fp;
pub use fp2::Fp2;
pub use operators::Operators;
pub use secret::{Secret, erase};
pub use shuffle::Shuffle;
pub use square_root::SquareRoots;
pub use tail::Tail;
pub use traits::{Field, LaneMask, PrimeField};
pub use uint::{Integer, Uint};

/// An odd prime of `W` 64-bit words.
pub trait Modulus<const W: usize>: Copy + Send + Sync + 'static {
    /// The prime.
    const P: Uint<W>;
}

/// Declares a prime field, and the marker type of its modulus, from the prime in hexadecimal.
///
/// ```
/// use frumious_field::{PrimeField, Uint, prime_field};
///
/// prime_field!(
///     /// The scalar field of BN254.
///     Fr, FrModulus, "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001"
/// );
/// assert_eq!((Fr::from_u64(6) * Fr::from_u64(7)).to_integer(), Uint::from_hex("2a"));
/// ```
#[macro_export]
macro_rules! prime_field {
    ($(#[$doc:meta])* $field:ident, $modulus:ident, $hex:literal) => {
        #[doc = concat!("The modulus of [`", stringify!($field), "`].")]
        #[derive(Clone, Copy, Debug)]
        pub struct $modulus;

        impl $crate::Modulus<{ $hex.len().div_ceil(16) }> for $modulus {
            const P: $crate::Uint<{ $hex.len().div_ceil(16) }> = $crate::Uint::from_hex($hex);
        }

        $(#[$doc])*
        pub type $field = $crate::Fp<
            $crate::kernel::Best<
                $modulus,
                { $hex.len().div_ceil(16) },
                { $crate::kernel::limbs(<$modulus as $crate::Modulus<_>>::P.bit_length()) },
                { $crate::kernel::doubles(<$modulus as $crate::Modulus<_>>::P.bit_length()) },
            >,
        >;
    };
}
