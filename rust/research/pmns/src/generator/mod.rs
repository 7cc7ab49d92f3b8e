//! Finds a system for a prime, and proves its bounds: Algorithm 5 of the paper.
//!
//! ```
//! use frumious_pmns::generator::{Request, generate};
//!
//! let modulus = (num_bigint::BigUint::from(1u32) << 127) - 1u32;
//! let system = generate(&Request { modulus, word_bits: 64, delta: 3 })?;
//! assert_eq!(system.parameters().external.len(), 3);
//! println!("{system}");
//! # Ok::<(), frumious_pmns::generator::Error>(())
//! ```

mod external;
mod lattice;
mod print;
mod proof;
mod roots;

use std::hash::{DefaultHasher, Hash, Hasher};

use external::External;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::One;
pub use proof::{Parameters, Proven};
pub use roots::roots;

/// The longest modulus, which is also the longest that `frumious-field` inverts.
pub const MAX_MODULUS_BITS: u64 = 768;
/// The most coefficients that an element may have.
pub const MAX_DEGREE: usize = 24;
/// The most free additions that a system records.
pub const MAX_DELTA: u32 = 65_535;

/// What a system must offer.
#[derive(Clone, Debug)]
pub struct Request {
    /// A prime from 5 on.
    pub modulus: BigUint,
    /// The size of a coefficient, from 16 to 64. The arithmetic of this crate has words of 32 and 64 bits.
    pub word_bits: u32,
    /// The additions that each operand of a product may have been through.
    pub delta: u32,
}

/// Why there is no system.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("The modulus is even. It must be an odd prime.")]
    Even,
    #[error("The modulus must be at least 5.")]
    TooSmall,
    #[error("The modulus is not a prime. Check its digits: hexadecimal ones need the prefix 0x.")]
    Composite,
    #[error("The modulus has {0} bits, and the limit is {MAX_MODULUS_BITS}.")]
    ModulusTooLong(u64),
    #[error("A word of {0} bits is not supported. Choose from 16 to 64.")]
    WordSize(u32),
    #[error("A delta of {0} is above the limit of {MAX_DELTA}.")]
    DeltaTooLarge(u32),
    #[error(
        "No system with up to {MAX_DEGREE} coefficients of {word_bits} bits and a delta of {delta} was found for \
         this modulus. Ask for a smaller delta or larger words."
    )]
    NotFound { word_bits: u32, delta: u32 },
    #[error("E must have a degree from 2 to {MAX_DEGREE}, and gamma must be a root of it, below the modulus.")]
    NoRoot,
    #[error("The system is unsound: {0} can overflow. Lower delta, or take one more coefficient.")]
    Overflow(&'static str),
}

/// The system with the fewest coefficients that the search finds. Its δ is the largest that its bounds allow, and so
/// may be above the request. The same request always gives the same system.
pub fn generate(request: &Request) -> Result<Proven, Error> {
    request.validate()?;
    let fewest = (request.modulus.bits() / u64::from(request.word_bits) + 1).max(2) as usize;
    (fewest..=MAX_DEGREE)
        .find_map(|degree| search(request, degree))
        .ok_or(Error::NotFound { word_bits: request.word_bits, delta: request.delta })
}

/// Proves the bounds of a system from elsewhere, in which `Xⁿ = external[0] + external[1]·X + …` at `X = gamma`. As in
/// the paper, the basis is the one that LLL gives.
pub fn check(request: &Request, external: &[i8], gamma: &BigUint) -> Result<Proven, Error> {
    request.validate()?;
    let (p, external) = (&request.modulus, External(external.to_vec()));
    if !(2..=MAX_DEGREE).contains(&external.0.len()) || gamma >= p || !external.vanishes(gamma, p) {
        return Err(Error::NoRoot);
    }
    proof::prove(request, &external, gamma, &lattice::reduced_basis(p, gamma, external.0.len()))
}

fn search(request: &Request, degree: usize) -> Option<Proven> {
    let p = &request.modulus;
    // No basis has a norm below p^(1/n), by Hadamard's inequality. That rules out most E without a lattice.
    let least_norm = p.nth_root(degree as u32);
    let growth = 2 * u64::from(request.delta + 1).pow(2);
    let hopeful = |external: &External| (&least_norm * growth * external.w()).bits() <= request.word_bits.into();
    External::candidates(degree).into_iter().filter(hopeful).find_map(|external| {
        roots(&external.modulo(p), p).iter().take(4).find_map(|gamma| {
            let mut basis = lattice::reduced_basis(p, gamma, degree);
            lattice::flatten_columns(&mut basis);
            proof::prove(request, &external, gamma, &basis).ok()
        })
    })
}

impl Request {
    fn validate(&self) -> Result<(), Error> {
        match self {
            Self { word_bits, .. } if !(16..=64).contains(word_bits) => Err(Error::WordSize(*word_bits)),
            Self { delta, .. } if *delta > MAX_DELTA => Err(Error::DeltaTooLarge(*delta)),
            Self { modulus, .. } if modulus.is_even() => Err(Error::Even),
            Self { modulus, .. } if modulus.bits() < 3 => Err(Error::TooSmall),
            Self { modulus, .. } if modulus.bits() > MAX_MODULUS_BITS => Err(Error::ModulusTooLong(modulus.bits())),
            Self { modulus, .. } if !is_prime(modulus) => Err(Error::Composite),
            _ => Ok(()),
        }
    }
}

/// Miller and Rabin's test of an odd number. The bases come from its hash, since a composite can be built to pass any
/// fixed ones.
fn is_prime(n: &BigUint) -> bool {
    let minus_one = n - 1u32;
    let Some(twos) = minus_one.trailing_zeros() else { return false };
    let mut hasher = DefaultHasher::new();
    (0..64).all(|_| {
        n.hash(&mut hasher);
        let first = (hasher.finish() % &minus_one + 1u32).modpow(&(&minus_one >> twos), n);
        let mut squares = std::iter::successors(Some(first.clone()), |x| Some(x * x % n)).take(twos as usize);
        first.is_one() || squares.any(|x| x == minus_one)
    })
}
