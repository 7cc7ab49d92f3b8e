//! Prime fields in a polynomial modular number system (PMNS), after Dosso, Duquesne, El Mrabet and Gautier, "PMNS
//! arithmetic for elliptic curve cryptography".
//!
//! An element is a polynomial with small coefficients, which stands for its value at `γ`. No operation carries from
//! one coefficient to the next. The [`generator`] finds a system for a prime, and [`systems`] holds some that it found.
//! Each has a [`Polynomial`] type for the paper's arithmetic, and a field type on which curves and MSMs run.
//!
//! ```
//! use frumious_field::{PrimeField, Uint};
//! use frumious_pmns::systems::bn254_fq::{Element, Fp};
//!
//! assert_eq!((Fp::from_u64(6) * Fp::from_u64(7)).to_integer(), Uint::from_hex("2a"));
//!
//! let three = Element::from_integers(|_| Uint::from_hex("3"));
//! let twelve = three.add(&three).add(&three).add(&three); // three of this system's free additions
//! assert_eq!(twelve.square().to_integer(0), Uint::from_hex("90"));
//! ```

// The generator's output names this crate, and is used unchanged in `systems`.
extern crate self as frumious_pmns;

/// Repeats a statement for each index below a constant bound, so that the system's constants fold into the code.
/// Debug builds keep the loop, which compiles far sooner.
macro_rules! unrolled {
    ($i:ident < $bound:ident => $body:expr) => {
        $crate::each::<$bound>(
            #[inline(always)]
            |$i| $body,
        )
    };
}

#[inline(always)]
fn each<const N: usize>(mut body: impl FnMut(usize)) {
    const { assert!(N <= 24) };
    macro_rules! call {
        ($($index:literal)*) => {{ $(if const { $index < N } { body($index) })* }};
    }
    if cfg!(debug_assertions) {
        (0..N).for_each(body);
    } else {
        call!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
    }
}

/// The examples of the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../../../docs/pmns.md")]
struct Manual;

pub mod generator;
mod kernel;
mod polynomial;
mod product;
mod reduction;
mod system;
pub mod systems;
#[doc(hidden)]
pub mod word;

#[doc(hidden)]
pub use frumious_field;
pub use polynomial::Polynomial;
pub use system::{Constants, System};
