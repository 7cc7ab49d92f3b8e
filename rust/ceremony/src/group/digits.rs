//! Scalars as Eisenstein integers, written in base 8.
//!
//! The GLV split gives `k = a + bλ`, with halves of 127 bits and `λ² + λ + 1 = 0`. Multiplying a point by any of the
//! six units `±λ^i` is nearly free, so the 63 digits other than zero need only 11 multiples of it. That makes 53
//! additions in all, where a window for each half would make 66.

use frumious_curve::{Curve, ScalarInt};
use frumious_field::Integer;

/// The bits of a digit, in each half.
pub const WIDTH: u32 = 3;
/// The digits of the longest scalar, whose absolute value is below `√3 · 2^127`.
const LONGEST: usize = 44;

/// The multiples `a + bλ` of a table: the smallest of each class modulo 8 and units.
const MULTIPLES: [[i8; 2]; 12] =
    [[0, 0], [1, 0], [2, 0], [2, 1], [3, 0], [3, 1], [3, 2], [4, 0], [4, 1], [4, 2], [4, 3], [5, 2]];
/// The size of a table.
pub const ENTRIES: usize = MULTIPLES.len();

/// An earlier entry of the table from which this one is one step away, and whether that step is `λ` and not 1.
pub fn step_to(entry: usize) -> (usize, bool) {
    let [a, b] = MULTIPLES[entry];
    let find = |wanted| MULTIPLES.iter().position(|&multiple| multiple == wanted);
    find([a - 1, b]).map_or_else(|| (find([a, b - 1]).expect("the table is connected"), true), |from| (from, false))
}

/// An entry of the table, times a unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digit(u8);

impl Digit {
    pub const ZERO: Self = Self(0);

    pub const fn entry(self) -> usize {
        self.0 as usize >> 3
    }

    /// The power of `λ`.
    pub const fn turns(self) -> usize {
        self.0 as usize >> 1 & 3
    }

    pub const fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }
}

/// For each pair of halves modulo 8, the digit that is congruent to it, and that digit's halves.
static BY_RESIDUE: [(Digit, [i8; 2]); 64] = {
    let (mut table, mut code) = ([(Digit::ZERO, [0; 2]); 64], 8 * ENTRIES as u8);
    while code > 8 {
        code -= 1;
        let digit = Digit(code);
        let ([mut a, mut b], mut turns) = (MULTIPLES[digit.entry()], digit.turns());
        while turns > 0 {
            (a, b, turns) = (-b, a - b, turns - 1);
        }
        if digit.is_negative() {
            (a, b) = (-a, -b);
        }
        // Three turns are none, and the lower code overwrites them.
        table[(a & 7 | (b & 7) << WIDTH) as usize] = (digit, [a, b]);
    }
    table
};

/// A scalar's digits, from the lowest.
#[derive(Clone, Copy)]
pub struct Digits {
    pub digits: [Digit; LONGEST],
    /// All from this one up are zero.
    pub length: usize,
}

/// `[a, b]` with `a + bλ = scalar` on the subgroup.
pub fn halves<C: Curve>(scalar: &ScalarInt<C>) -> [i128; 2] {
    const { C::GLV.expect("pairing curves have the map").lattice }.split(scalar.words())
}

/// The digit that leaves a multiple of 8, and what it leaves.
#[inline(always)]
fn lowest_digit([a, b]: [i128; 2]) -> (Digit, [i128; 2]) {
    let (digit, [low_a, low_b]) = BY_RESIDUE[(a & 7 | (b & 7) << WIDTH) as usize];
    (digit, [a - i128::from(low_a), b - i128::from(low_b)])
}

/// A digit for each bit of `a + bλ`, from the lowest. Three in ten are not zero, where base 8 has one in three.
pub fn sliding(mut rest: [i128; 2]) -> Vec<Digit> {
    let mut digits = Vec::with_capacity(WIDTH as usize * LONGEST);
    while rest != [0, 0] {
        let (digit, even) = if (rest[0] | rest[1]) & 1 == 1 { lowest_digit(rest) } else { (Digit::ZERO, rest) };
        digits.push(digit);
        rest = even.map(|half| half >> 1);
    }
    digits
}

impl Digits {
    /// Of `a + bλ`.
    #[inline(never)]
    pub fn of([mut a, mut b]: [i128; 2]) -> Self {
        let (mut digits, mut length) = ([Digit::ZERO; LONGEST], 0);
        while a != 0 || b != 0 {
            let (digit, rest) = lowest_digit([a, b]);
            (a, b) = (rest[0] >> WIDTH, rest[1] >> WIDTH);
            (digits[length], length) = (digit, length + 1);
        }
        Self { digits, length }
    }
}
