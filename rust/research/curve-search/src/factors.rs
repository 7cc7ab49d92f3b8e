//! Factoring, with an effort that is counted in steps, so that every machine gives one answer.

use std::{collections::BTreeMap, fmt, sync::LazyLock};

use num_bigint::BigInt;
use num_prime::{PrimalityTestConfig, factor::pollard_rho, nt_funcs};
use num_traits::{One, Zero};
use rusqsieve::Natural;

use crate::{Error, MAX_COFACTOR_BITS};

/// The steps of Pollard's rho for each composite, which find most factors of up to 32 bits.
const RHO_STEPS: usize = 1 << 17;

static SMALL_PRIMES: LazyLock<Vec<u64>> = LazyLock::new(|| nt_funcs::primes(1 << MAX_COFACTOR_BITS));

/// The bits of the longest composite that the quadratic sieve splits. Longer ones get only trial division and rho.
#[derive(Clone, Copy, Debug)]
pub struct Effort(u64);

impl Effort {
    /// The largest effort. Its time doubles with about every ten bits.
    pub const MAX: u64 = 280;

    /// An effort of at most [`Self::MAX`] bits.
    pub fn new(bits: u64) -> Result<Self, Error> {
        if bits <= Self::MAX { Ok(Self(bits)) } else { Err(Error::Effort) }
    }

    /// Its bits.
    pub fn bits(self) -> u64 {
        self.0
    }
}

impl Default for Effort {
    fn default() -> Self {
        Self(180)
    }
}

/// By the test of Baillie, Pomerance, Selfridge and Wagstaff, which no composite is known to pass.
pub(crate) fn is_prime(number: &BigInt) -> bool {
    nt_funcs::is_prime(number.magnitude(), Some(PrimalityTestConfig::bpsw())).probably()
}

/// All the prime factors, each as often as it divides, unless the sieve gives up.
fn sieve(composite: &BigInt) -> Option<Vec<BigInt>> {
    let factors = rusqsieve::factor(Natural::<5>::from_decimal(&composite.to_string()).ok()?).ok()?;
    factors.expanded().map(|prime| prime.to_string().parse().ok()).collect()
}

fn rho(composite: &BigInt) -> Option<Vec<BigInt>> {
    let divisor = BigInt::from(pollard_rho(composite.magnitude(), 2u32.into(), 1u32.into(), RHO_STEPS).0?);
    Some(vec![composite / &divisor, divisor])
}

/// A number as a product.
#[derive(Clone, Debug, Default)]
pub struct Factors {
    /// The primes that were found, with their exponents.
    pub primes: BTreeMap<BigInt, u32>,
    /// The composites that are left.
    pub composites: Vec<BigInt>,
}

impl Factors {
    pub(crate) fn of(number: &BigInt, effort: Effort) -> Self {
        let (mut factors, mut rest) = (Self::default(), number.clone());
        for &prime in SMALL_PRIMES.iter() {
            while (&rest % prime).is_zero() {
                rest /= prime;
                *factors.primes.entry(prime.into()).or_default() += 1;
            }
        }
        let mut pending = vec![rest];
        while let Some(part) = pending.pop().filter(|part| !part.is_one()) {
            if is_prime(&part) {
                *factors.primes.entry(part).or_default() += 1;
            } else if let Some(parts) = if part.bits() <= effort.0 { sieve(&part) } else { rho(&part) } {
                pending.extend(parts);
            } else {
                factors.composites.push(part);
            }
        }
        factors
    }

    /// The largest prime factor and its exponent, if no composite could hide it.
    pub fn largest_prime(&self) -> Result<(&BigInt, u32), Error> {
        let (largest, composite) = (self.primes.last_key_value(), self.composites.iter().max());
        let known = largest.filter(|(prime, _)| composite.is_none_or(|composite| composite < prime));
        known.map(|(prime, &exponent)| (prime, exponent)).ok_or(Error::Unfactored(composite.map_or(0, BigInt::bits)))
    }
}

/// As in the paper: `2^2 * p253`, where `p253` is the largest factor, a prime of 253 bits. `c200` is a composite.
impl fmt::Display for Factors {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        let largest =
            self.largest_prime().ok().map(|(prime, _)| prime).filter(|prime| prime.bits() > MAX_COFACTOR_BITS);
        let primes = self.primes.iter().map(|(prime, &exponent)| {
            let base = if Some(prime) == largest { format!("p{}", prime.bits()) } else { prime.to_string() };
            if exponent == 1 { base } else { format!("{base}^{exponent}") }
        });
        let composites = self.composites.iter().map(|composite| format!("c{}", composite.bits()));
        output.write_str(&primes.chain(composites).collect::<Vec<_>>().join(" * "))
    }
}
