//! Multiplication by public scalars, with signed sliding windows (the width-w non-adjacent form).

use frumious_field::{Field, LaneMask, PrimeField, Uint};

use crate::{
    EdwardsCurve, Extended, Group, Law,
    law::{Next, Table, odd_multiples},
    scalar::magnitude,
};

/// The additions at one bit: for each term, its digit, which is odd or zero.
type Digits = [[i8; 2]; 256];

/// Writes the digits of one term, for a size below `2^255`. Gives the length of its table, and that of its digits.
#[inline(never)]
fn recode(size: &Uint<4>, negative: bool, digits: &mut Digits, term: usize) -> (usize, usize) {
    // A further bit doubles the table, and pays for that only on a long scalar.
    let (end, sign) = (size.bit_length(), 1 - 2 * i8::from(negative));
    let width = if end > 150 { 5 } else { 4 };
    let (mut position, mut carry, mut length) = (0, 0, 0);
    while position <= end {
        // Bits that equal the carry give zero digits.
        let ahead = size.bits(position, 40) + carry;
        let zeros = (ahead | 1 << 32).trailing_zeros();
        position += zeros;
        if zeros < 32 {
            let window = (ahead >> zeros) as i8 & ((1 << width) - 1);
            carry = (window >> (width - 1)) as u64;
            digits[position as usize][term] = sign * (window - ((carry as i8) << width));
            (length, position) = (position as usize + 1, position + width);
        }
    }
    (1 << (width - 2), length)
}

/// The sum of one or two points, each times a size with a sign.
#[inline(never)]
fn sum<L: Law, const N: usize>(law: &L, terms: [(&L::Point, Uint<4>, bool); N]) -> L::Point {
    let (mut digits, mut length) = ([[0; 2]; 256], 0);
    let tables: [Table<L>; N] = core::array::from_fn(|term| {
        let (point, size, negative) = &terms[term];
        let (entries, own_length) = recode(size, *negative, &mut digits, term);
        length = length.max(own_length);
        odd_multiples(law, point, entries)
    });
    let mut sum = L::identity();
    for (position, &[first, second]) in digits[..length].iter().enumerate().rev() {
        let next = |more: i8| if more == 0 && position > 0 { Next::Double } else { Next::Anything };
        if position + 1 < length {
            law.double(&mut sum, next(first | second));
        }
        if first != 0 {
            add_digit(law, &mut sum, &tables[0], first, next(second));
        }
        if N > 1 && second != 0 {
            add_digit(law, &mut sum, &tables[N - 1], second, next(0));
        }
    }
    sum
}

#[inline(always)]
fn add_digit<L: Law>(law: &L, sum: &mut L::Point, table: &Table<L>, digit: i8, next: Next) {
    let entry = &table[usize::from(digit.unsigned_abs() / 2 % 8)];
    // A branch on the sign would be mispredicted half the time.
    law.add(sum, &L::select((i32::from(digit) >> 31).cast_unsigned(), &L::negate(entry), entry), next);
}

fn sum_of_halves<L: Law>(law: &L, [p, q]: [&L::Point; 2], [first, second]: [i128; 2]) -> L::Point {
    sum(law, [(p, magnitude(first), first < 0), (q, magnitude(second), second < 0)])
}

impl<L: Law> Group<L> {
    /// `scalar · point`, for any scalar, as fast as can be. Its time depends on the scalar.
    pub fn multiply_unsafe(&self, point: &L::Point, scalar: &Uint<4>) -> L::Point {
        let (twin, base, scalar) = (&self.twin, self.onto_twin(point), Self::twin_scalar(scalar));
        self.off_twin(&match const { L::Curve::GLV } {
            Some(glv) => sum_of_halves(twin, [&base, &self.onto_twin(&self.endomorphism(point))], glv.split(&scalar)),
            None => sum(twin, [(&base, scalar, false)]),
        })
    }

    /// The lanes in which any point of the curve is in the subgroup.
    pub fn in_subgroup(&self, point: &L::Point) -> LaneMask {
        let product = match const { L::Curve::GLV } {
            // The map m + nψ has degree m² + 2n² = r, so the subgroup is all of its kernel, on the whole curve.
            Some(glv) => sum_of_halves(&self.law, [point, &self.endomorphism(point)], glv.basis.map(u128::cast_signed)),
            None => sum(&self.twin, [(point, <L::Curve as EdwardsCurve>::Scalar::MODULUS, false)]),
        };
        // Where an incomplete law has failed, every coordinate is zero.
        let Extended { x, y, z, .. } = L::to_extended(&product);
        x.is_zero() & (y - z).is_zero() & !z.is_zero()
    }
}
