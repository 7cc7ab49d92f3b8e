//! The lattice of the polynomials that vanish at `γ` modulo `p`, in exact integer arithmetic.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

/// Rows of equal length.
pub type Matrix = Vec<Vec<BigInt>>;

/// The integer nearest to `numerator / denominator`, for a positive denominator.
pub fn nearest(numerator: &BigInt, denominator: &BigInt) -> BigInt {
    (numerator + (denominator >> 1u32)).div_floor(denominator)
}

/// The sum of the sizes of each column's entries. The largest is the paper's `‖·‖₁`.
pub fn column_sums(matrix: &[Vec<BigInt>]) -> Vec<BigInt> {
    (0..matrix[0].len()).map(|j| matrix.iter().map(|row| row[j].abs()).sum()).collect()
}

/// The basis of the paper's equation (4), reduced by LLL with the parameter 0.99. This is the integral form of Cohen,
/// "A Course in Computational Algebraic Number Theory", Algorithm 2.6.7.
pub fn reduced_basis(p: &BigUint, gamma: &BigUint, n: usize) -> Matrix {
    let mut basis = Matrix::new();
    // Gram determinants, and the Gram-Schmidt coefficients times those.
    let (mut d, mut lambda) = (vec![BigInt::from(1)], Matrix::new());
    let mut k = 0;
    while k < n {
        if k == basis.len() {
            let mut row: Vec<BigInt> = (0..n).map(|j| u8::from(j == k).into()).collect();
            row[0] = if k == 0 { p.clone() } else { p - gamma.modpow(&k.into(), p) }.into();
            basis.push(row);
            lambda.push(Vec::new());
            for j in 0..=k {
                let dot = basis[k].iter().zip(&basis[j]).map(|(x, y)| x * y).sum();
                let entry = (0..j).fold(dot, |u: BigInt, i| (&d[i + 1] * u - &lambda[k][i] * &lambda[j][i]) / &d[i]);
                if j < k { lambda[k].push(entry) } else { d.push(entry) }
            }
        }
        for j in (0..k).rev() {
            // Most coefficients are small already, which their lengths show without a division.
            if lambda[k][j].bits() + 1 >= d[j + 1].bits() {
                let quotient = nearest(&lambda[k][j], &d[j + 1]);
                subtract_multiple(&mut basis, k, j, &quotient);
                subtract_multiple(&mut lambda, k, j, &quotient);
                lambda[k][j] -= quotient * &d[j + 1];
            }
        }
        let Some(mu) = lambda[k].last().cloned() else {
            k += 1;
            continue;
        };
        let swapped = (&d[k + 1] * &d[k - 1] + &mu * &mu) / &d[k];
        if &swapped * 100 >= &d[k] * 99 {
            k += 1;
            continue;
        }
        basis.swap(k - 1, k);
        lambda.swap(k - 1, k);
        lambda[k - 1].pop();
        for row in &mut lambda[k + 1..] {
            let old = std::mem::take(&mut row[k]);
            row[k] = (&d[k + 1] * &row[k - 1] - &mu * &old) / &d[k];
            row[k - 1] = (&swapped * old + &mu * &row[k]) / &d[k + 1];
        }
        lambda[k].push(mu);
        d[k] = swapped;
        k -= 1;
    }
    basis
}

/// `rows[to] -= multiple · rows[from]`, as far as the shorter row goes.
fn subtract_multiple(rows: &mut [Vec<BigInt>], to: usize, from: usize, multiple: &BigInt) {
    if !multiple.is_zero() {
        let [to, from] = rows.get_disjoint_mut([to, from]).expect("two rows");
        to.iter_mut().zip(from).for_each(|(to, from)| *to -= multiple * &*from);
    }
}

/// LLL shortens rows, but the bounds depend on the largest column sum (the paper's Remark 4). This adds one row to
/// another, or subtracts it, for as long as that lowers the sum of the column sums' 16th powers.
pub fn flatten_columns(basis: &mut Matrix) {
    let cost = |sums: &[BigInt]| sums.iter().map(|sum| sum.pow(16)).sum::<BigInt>();
    let n = basis.len();
    for _ in 0..n {
        let mut sums = column_sums(basis);
        let start = cost(&sums);
        let mut least = start.clone();
        for (to, from) in (0..n).flat_map(|to| (0..n).map(move |from| (to, from))).filter(|(to, from)| to != from) {
            for sign in [1, -1].map(BigInt::from) {
                let entry = |j: usize| (&basis[to][j] - &sign * &basis[from][j]).abs();
                let changed: Vec<_> = (0..n).map(|j| &sums[j] - basis[to][j].abs() + entry(j)).collect();
                let changed_cost = cost(&changed);
                if changed_cost < least {
                    subtract_multiple(basis, to, from, &sign);
                    (sums, least) = (changed, changed_cost);
                }
            }
        }
        if least == start {
            return;
        }
    }
}

/// `|det|`, and the inverse times that, by Bareiss's elimination without fractions.
pub fn scaled_inverse(matrix: &[Vec<BigInt>]) -> (BigInt, Matrix) {
    let n = matrix.len();
    let beside_identity = |i: usize| matrix[i].iter().cloned().chain((0..n).map(|j| u8::from(i == j).into())).collect();
    let mut rows: Matrix = (0..n).map(beside_identity).collect();
    let mut previous = BigInt::from(1);
    for k in 0..n {
        let found = (k..n).find(|&i| !rows[i][k].is_zero()).expect("a basis has full rank");
        rows.swap(k, found);
        let pivot = rows[k].clone();
        for i in (0..n).filter(|&i| i != k) {
            let factor = rows[i][k].clone();
            rows[i].iter_mut().zip(&pivot).for_each(|(x, y)| *x = (&*x * &pivot[k] - &factor * y) / &previous);
        }
        previous = pivot[k].clone();
    }
    let sign = previous.signum();
    (previous.abs(), rows.iter().map(|row| row[n..].iter().map(|x| x * &sign).collect()).collect())
}
