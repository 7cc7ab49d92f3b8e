//! The polynomial `E` of the external reduction.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

/// `Xⁿ mod E`, lowest coefficient first.
pub struct External(pub Vec<i8>);

impl External {
    /// The polynomials of the paper's Table 2, those that let a product grow least first. Most of the reducible ones
    /// are left out: a factor is a short vector of the lattice, which makes another vector of every basis long.
    pub fn candidates(n: usize) -> Vec<Self> {
        let sparse = |terms: &[(usize, i8)]| {
            Self((0..n).map(|i| terms.iter().filter(|term| term.0 == i).map(|term| term.1).sum()).collect())
        };
        let mut all = Vec::new();
        if n.is_power_of_two() {
            all.push(sparse(&[(0, -1)]));
        }
        let no_powers = (2..=24).filter(|lambda| ![4, 8, 9, 16].contains(lambda));
        all.extend(no_powers.flat_map(|lambda| [lambda, -lambda]).map(|lambda| sparse(&[(0, lambda)])));
        all.extend([(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(e0, e1)| sparse(&[(0, e0), (1, e1)])));
        // Cyclotomic polynomials, where n has no prime factor but 2 and 3, or n + 1 is a prime.
        if n.is_even() && 6usize.pow(5).is_multiple_of(n) {
            all.push(sparse(&[(0, -1), (n / 2, 1)]));
        }
        if (2..n).all(|divisor| !(n + 1).is_multiple_of(divisor)) {
            all.push(Self(vec![-1; n]));
        }
        all.sort_by_key(Self::w);
        all
    }

    /// For each coefficient of `A·B mod E`, the most that it can be if those of `A` and `B` are at most 1 in size.
    pub fn growth(&self) -> Vec<BigUint> {
        let n = self.0.len();
        self.sum_of_powers(|k| (k + 1).min(2 * n - 1 - k))
    }

    /// The same bound on all coefficients of `Xⁱ·B mod E`, for `i < n`.
    pub fn spread(&self) -> BigUint {
        self.sum_of_powers(|_| 1).into_iter().max().unwrap_or_default()
    }

    /// The sum of `count(k)·|Xᵏ mod E|` over the degrees of a product, coefficient by coefficient.
    fn sum_of_powers(&self, count: impl Fn(usize) -> usize) -> Vec<BigUint> {
        let n = self.0.len();
        let (mut power, mut sums) = (vec![BigInt::ZERO; n], vec![BigUint::ZERO; n]);
        power[0] = 1.into();
        for k in 0..2 * n - 1 {
            sums.iter_mut().zip(&power).for_each(|(sum, entry)| *sum += entry.magnitude() * count(k));
            power.rotate_right(1);
            let top = std::mem::take(&mut power[0]);
            power.iter_mut().zip(&self.0).for_each(|(entry, &e)| *entry += &top * e);
        }
        sums
    }

    /// The paper's `w`.
    pub fn w(&self) -> BigUint {
        self.growth().into_iter().max().unwrap_or_default()
    }

    /// `E` over the integers modulo `p`.
    pub fn modulo(&self, p: &BigUint) -> Vec<BigUint> {
        let p = BigInt::from(p.clone());
        let negated = self.0.iter().map(|&e| (-BigInt::from(e)).mod_floor(&p).into_parts().1);
        negated.chain([1u32.into()]).collect()
    }

    /// Whether `E(gamma) ≡ 0`.
    pub fn vanishes(&self, gamma: &BigUint, p: &BigUint) -> bool {
        self.modulo(p).iter().rev().fold(BigUint::ZERO, |value, e| (value * gamma + e) % p).is_zero()
    }
}
