//! The gadget. Both methods are Horner's rule over 127 digits of ±1 and ±3, each of which picks one of two points, and
//! a sign.

use ark_ff::{AdditiveGroup, Field};
use num_bigint::{BigInt, BigUint};

use crate::{
    Circuit, Fr, Point, Selectors, Variable,
    circuit::divide,
    edwards::{GLV, order},
};

const DIGITS: usize = 127;

/// How a scalar becomes digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// As `k₁ + λk₂`. A digit is twice a sign of `k₁` plus one of `k₂`, so 3 picks `P + ψ(P)`, and 1 picks `P - ψ(P)`.
    Glv,
    /// In base 4, so 3 picks `3P`.
    Plain,
}

/// What a prover says about a scalar `k`. The circuit trusts none of it.
#[derive(Clone, Debug)]
pub struct Decomposition {
    /// From the lowest.
    pub digits: [i8; DIGITS],
    /// With GLV, `c₁` and `c₂` in `(k₁, k₂) = (k, 0) - c₁·(m, n) - c₂·(2n, -m)`. Without, the first is the bit `c` that
    /// makes `k - c·r` odd, and the second is not read.
    pub quotients: [Fr; 2],
}

/// An odd number below `2^count` in size as `Σ ±2^i`: its signs are the bits of `(number + 2^count - 1)/2`.
fn signs(number: BigInt, count: usize) -> impl Fn(usize) -> i8 {
    let bits: BigInt = (number + (BigInt::from(1) << count)) >> 1;
    move |i| if bits.bit(i as u64) { 1 } else { -1 }
}

impl Method {
    /// The honest decomposition of a scalar below `r`.
    pub fn decompose(self, scalar: Fr) -> Decomposition {
        let (k, r) = (BigUint::from(scalar), order());
        if self == Self::Plain {
            let is_even = !k.bit(0);
            let sign = signs(BigInt::from(k) - BigInt::from(r) * u8::from(is_even), 2 * DIGITS);
            let digits = std::array::from_fn(|i| 2 * sign(2 * i + 1) + sign(2 * i));
            return Decomposition { digits, quotients: [is_even.into(), Fr::ZERO] };
        }
        // Within 1 of `km/r` and `kn/r`, and such that both halves are odd: `m` is odd, and `n` even.
        let [m, n] = GLV.basis;
        let (c1, c2) = (&k * m / &r, (&k * n / &r) | BigUint::from(1u32));
        let c1 = &c1 + u32::from(c1.bit(0) == k.bit(0));
        let quotients = [c1.clone().into(), c2.clone().into()];
        let [k, c1, c2] = [k, c1, c2].map(BigInt::from);
        let (first, second) = (signs(k - &c1 * m - &c2 * (2 * n), DIGITS), signs(c2 * m - c1 * n, DIGITS));
        Decomposition { digits: std::array::from_fn(|i| 2 * first(i) + second(i)), quotients }
    }
}

/// Two points, as the coefficients of the two rows that pick one by a digit `t`:
/// `y·(1 + t²γδ) = γ`, and then `t·x = α + β·y`.
struct Table {
    y_from: [Variable; 2],
    x_from: [Variable; 2],
}

impl Table {
    fn y_row(t_squared_times: i64) -> Selectors {
        Selectors { all: t_squared_times.into(), ..Selectors::small([0, 0, -1, 0, 1], [0, 0]) }
    }

    /// The points of the digits 1 and 3. Its rows are those of [`Self::pick`], with the digit as a constant.
    ///
    /// There is a solution unless `y₁ = 9·y₃`, which no point of the subgroup brings about with either method.
    fn new(circuit: &mut Circuit, points: [Point; 2]) -> Self {
        let [[x1, y1], [x3, y3]] = points.map(|point| point.map(|coordinate| circuit.value(coordinate)));
        let delta = divide(y1 - y3, y1 * y3 * Fr::from(8));
        let beta = divide(x3 * Fr::from(3) - x1, y3 - y1);
        let [gamma, delta, alpha, beta] =
            [divide(y1, Fr::ONE - delta * y1), delta, x1 - beta * y1, beta].map(|value| circuit.variable(value));
        for ([x, y], t) in points.into_iter().zip([1, 3]) {
            circuit.assert([Variable::ONE, Variable::ONE, gamma, delta, y], Self::y_row(t * t));
            circuit.assert([Variable::ONE, x, beta, y, alpha], Self::x_row(t));
        }
        Self { y_from: [gamma, delta], x_from: [alpha, beta] }
    }

    fn x_row(t_times: i64) -> Selectors {
        Selectors::small([0, 0, 0, 0, -1], [t_times, -1])
    }

    fn pick(&self, circuit: &mut Circuit, t: Variable) -> Point {
        let ([gamma, delta], [alpha, beta]) = (self.y_from, self.x_from);
        let y = circuit.solve(|y| [t, t, gamma, delta, y], Self::y_row(1));
        [circuit.solve(|x| [t, x, beta, y, alpha], Self::x_row(1)), y]
    }
}

/// Each variable with its power of `base`.
fn weighted(variables: impl IntoIterator<Item = Variable>, base: u32) -> Vec<(Variable, Fr)> {
    variables.into_iter().zip(std::iter::successors(Some(Fr::ONE), |power| Some(*power * Fr::from(base)))).collect()
}

/// `scalar · point`. The circuit holds only if the point is in the subgroup, and the scalar is below its order `r`.
pub fn multiply(circuit: &mut Circuit, point: Point, scalar: Variable, method: Method) -> Point {
    multiply_with(circuit, point, scalar, method, &method.decompose(circuit.value(scalar)))
}

/// [`multiply`], for a prover who brings a decomposition. With a wrong one the circuit does not hold.
pub fn multiply_with(
    circuit: &mut Circuit,
    point: Point,
    scalar: Variable,
    method: Method,
    decomposition: &Decomposition,
) -> Point {
    circuit.assert_in_subgroup(point);
    circuit.assert_at_most(scalar, order() - 1u32);
    let (points, doublings) = match method {
        Method::Glv => {
            let image = circuit.endomorphism(point);
            ([-1, 1].map(|sign| circuit.add_with_sign(point, image, sign)), 1)
        }
        Method::Plain => {
            let twice = circuit.add(point, point);
            ([point, circuit.add(twice, point)], 2)
        }
    };
    let (table, digits) = (Table::new(circuit, points), decomposition.digits.map(|value| circuit.digit(value)));
    let terms = digits.map(|digit| table.pick(circuit, digit));
    match method {
        Method::Glv => assert_halves(circuit, scalar, decomposition.quotients, &digits, &terms, points),
        Method::Plain => assert_base_four(circuit, scalar, decomposition.quotients[0], &digits),
    }
    let horner = terms.into_iter().rev().reduce(|sum, term| {
        let shifted = (0..doublings).fold(sum, |sum, _| circuit.add(sum, sum));
        circuit.add(shifted, term)
    });
    horner.expect("there are digits")
}

/// `Σ 4ⁱ·tᵢ = k - c·r`. The sides differ by less than `2^254 + 2^253`, which is below the modulus.
fn assert_base_four(circuit: &mut Circuit, scalar: Variable, quotient: Fr, digits: &[Variable]) {
    let quotient = circuit.variable(quotient);
    circuit.assert_at_most(quotient, 1u32.into());
    let other_side = vec![(scalar, -Fr::ONE), (quotient, order().into())];
    circuit.assert_sum(&[weighted(digits.iter().copied(), 4), other_side].concat(), Fr::ZERO);
}

/// The digits pick `A·(P + ψP) + B·(P - ψP)`. This requires `A + B = k - c₁m - 2c₂n` and `A - B = c₂m - c₁n`.
///
/// Those hold over the integers: `|A| + |B|` and `c₁` are below `2^127`, and `c₂` below `2^124`, so no two sides differ
/// by `2^254`.
///
/// No row has the signs of a digit, so `A` and `B` are fixed through `Σ 2ⁱ·tᵢ = 3A + B` and `Σ 2ⁱ·xᵢ = A·x₃ + B·x₁`.
/// These are independent unless `x₃ = 3·x₁`. That holds only at the identity, whose multiples are all one point.
fn assert_halves(
    circuit: &mut Circuit,
    scalar: Variable,
    quotients: [Fr; 2],
    digits: &[Variable],
    terms: &[Point],
    [[x1, _], [x3, _]]: [Point; 2],
) {
    let ([c1, c2], [m, n]) = (quotients.map(|value| circuit.variable(value)), GLV.basis.map(Fr::from));
    for (quotient, bits) in [(c1, 127), (c2, 124)] {
        circuit.assert_at_most(quotient, (BigUint::from(1u32) << bits) - 1u32);
    }
    let half = divide(Fr::ONE, 2.into());
    let [a, b] = [Fr::ONE, -Fr::ONE]
        .map(|sign| circuit.sum(&[(scalar, half), (c1, -(m + sign * n) * half), (c2, sign * m * half - n)]));
    let sum_of_x = circuit.solve(|sum| [a, x3, b, x1, sum], Selectors::small([0, 0, 0, 0, -1], [1, 1]));
    let (picked_x, minus_one) = (terms.iter().map(|term| term[0]), -Fr::ONE);
    circuit.assert_sum(&[weighted(picked_x, 2), vec![(sum_of_x, minus_one)]].concat(), Fr::ZERO);
    circuit
        .assert_sum(&[weighted(digits.iter().copied(), 2), vec![(a, Fr::from(-3)), (b, minus_one)]].concat(), Fr::ZERO);
}
