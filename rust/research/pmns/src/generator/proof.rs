//! Derives a system's constants from its basis, and proves in integers that no operation leaves its bounds.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{
    Error, MAX_DELTA, Request,
    external::External,
    lattice::{Matrix, column_sums, nearest, scaled_inverse},
};

/// The numbers that define a system. Those from `gamma` on are described in [`Constants`](crate::Constants).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "documented on the type that it mirrors")]
pub struct Parameters {
    pub modulus: BigUint,
    pub word_bits: u32,
    pub gamma: BigUint,
    pub external: Vec<i8>,
    pub rho: u64,
    pub delta: u32,
    pub basis: Vec<Vec<i64>>,
    pub minus_inverse: Vec<Vec<i64>>,
    pub rounded_inverse: Vec<Vec<i64>>,
    pub digit_bits: u32,
    pub digits: Vec<Vec<i64>>,
    pub radix: Vec<i64>,
}

/// A system whose bounds hold. It displays as the Rust source that declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proven(Parameters);

impl Proven {
    /// The numbers.
    pub fn parameters(&self) -> &Parameters {
        &self.0
    }
}

/// `basis` is `G`, and `φ = 2^word_bits`.
pub(super) fn prove(request: &Request, external: &External, gamma: &BigUint, basis: &Matrix) -> Result<Proven, Error> {
    let (n, p, phi) = (basis.len(), BigInt::from(request.modulus.clone()), BigInt::from(1) << request.word_bits);
    let half = &phi >> 1u32;
    let (determinant, inverse) = scaled_inverse(basis);
    // So the rows span all the polynomials that stand for zero, and no others: the zero test needs both.
    let root = BigInt::from(gamma.clone());
    let vanishes = |row: &Vec<BigInt>| (row.iter().rev().fold(BigInt::ZERO, |sum, x| sum * &root + x) % &p).is_zero();
    assert!(determinant == p && basis.iter().all(vanishes), "lattice reduction keeps the lattice");

    let columns = column_sums(basis);
    let rho = columns.iter().max().expect("a column") - 1u32;
    let largest = &rho - 1u32;
    let require = |holds: bool, what| if holds { Ok(()) } else { Err(Error::Overflow(what)) };
    require(rho >= 2.into() && rho < p, "a coefficient")?;

    // The internal reduction gives (C + Q·G)/φ, with |Q| ≤ φ/2. This is the inequality behind the paper's (5), taken
    // for each coefficient.
    let reduces = |bounds: Vec<BigInt>| bounds.iter().zip(&columns).all(|(c, g)| c + &half * g < &rho * &phi);

    // The exact reduction gives A - k·G, with k = round(A·rounded_inverse/φ). An entry of k is off A·G⁻¹ by at most
    // 1/2 + e, with e = |A|·slip/(p·φ). The result must be below ρ, and e < 1/2 takes a zero to the zero polynomial.
    let rounded_inverse = map(&inverse, |x| nearest(&(x * &phi), &p));
    let slip = column_sums(&map(&inverse, |x| nearest(&(x * &phi), &p) * &p - x * &phi));
    let rounds = |input: &BigInt| {
        let distance: Vec<_> = slip.iter().map(|slip| &p * &half + input * slip).collect();
        let bound = |j: usize| (0..n).map(|i| &distance[i] * basis[i][j].abs()).sum::<BigInt>();
        distance.iter().all(|distance| *distance < &p * &phi) && (0..n).all(|j| bound(j) < &rho * &p * &phi)
    };

    // One word must hold the sum of two operands, and an operand times a power of X.
    let (growth, spread) = (external.growth(), BigInt::from(external.spread().max(2u32.into())));
    let allows = |delta: u32| {
        let operand = &largest * (delta + 1);
        require(reduces(growth.iter().map(|w| BigInt::from(w.clone()) * &operand * &operand).collect()), "a product")?;
        require(&operand * &spread < half, "a sum")?;
        require(rounds(&(&operand * 2)), "the exact reduction")
    };
    allows(request.delta)?;
    let bits = (0..=MAX_DELTA.ilog2()).rev();
    let delta = bits.fold(0, |delta, bit| if allows(delta | 1 << bit).is_ok() { delta | 1 << bit } else { delta });

    // Babai's rounding leaves at most half of each column sum, which is below ρ.
    let represent = |value: BigInt| -> Vec<BigInt> {
        let k: Vec<_> = inverse[0].iter().map(|x| nearest(&(&value * x), &p)).collect();
        (0..n).map(|j| &value * u8::from(j == 0) - (0..n).map(|i| &k[i] * &basis[i][j]).sum::<BigInt>()).collect()
    };
    let digit_bits = p.bits().div_ceil(n as u64) as u32;
    let digits: Matrix = (0..n as u32).map(|i| represent(&phi << (digit_bits * i))).collect();
    let converts = reduces(column_sums(&digits).iter().map(|sum| sum << digit_bits).collect());
    require(digit_bits < request.word_bits && converts, "the conversion")?;

    let p_inverse = p.modinv(&phi).expect("the modulus is odd");
    let minus_inverse = map(&inverse, |x| (&half - x * &p_inverse).mod_floor(&phi) - &half);
    let word = |x: &BigInt| x.to_i64().filter(|_| -&half <= *x && *x < half).ok_or(Error::Overflow("a constant"));
    let words = |row: &Vec<BigInt>| row.iter().map(word).collect::<Result<Vec<_>, _>>();
    let table = |matrix: &Matrix| matrix.iter().map(words).collect::<Result<Vec<_>, _>>();
    Ok(Proven(Parameters {
        modulus: request.modulus.clone(),
        word_bits: request.word_bits,
        gamma: gamma.clone(),
        external: external.0.clone(),
        rho: word(&rho)?.unsigned_abs(),
        delta,
        basis: table(basis)?,
        minus_inverse: table(&minus_inverse)?,
        rounded_inverse: table(&rounded_inverse)?,
        digit_bits,
        digits: table(&digits)?,
        radix: words(&represent(&phi * &phi))?,
    }))
}

fn map(matrix: &Matrix, entry: impl Fn(&BigInt) -> BigInt) -> Matrix {
    matrix.iter().map(|row| row.iter().map(&entry).collect()).collect()
}
