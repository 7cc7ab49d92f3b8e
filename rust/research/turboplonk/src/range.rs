//! Digits, and ranges.

use ark_ff::{AdditiveGroup, Field};
use num_bigint::BigUint;

use crate::{Circuit, Fr, Selectors, Variable};

impl Circuit {
    /// A variable that is one of ±1 and ±3. So one row checks two bits: `t⁴ - 10t² + 9 = 0`.
    pub(crate) fn digit(&mut self, value: i8) -> Variable {
        let t = self.variable(value.into());
        let selectors = Selectors { all: Fr::ONE, constant: 9.into(), ..Selectors::small([0; 5], [-10, 0]) };
        self.assert([t, t, t, t, Variable::ONE], selectors);
        t
    }

    /// Requires `0 ≤ variable ≤ most`, where `most` is below the modulus. It takes two rows for each three bits.
    ///
    /// Each weight is about a quarter of what is left, so that the largest sum of digits is exactly `most`.
    pub fn assert_at_most(&mut self, variable: Variable, mut most: BigUint) {
        let (mut rest, mut terms, mut offset) = (BigUint::from(self.value(variable)), Vec::new(), Fr::ZERO);
        // The sum is doubled, since the digit `t` stands for `(t + 3)/2`.
        terms.push((variable, Fr::from(-2)));
        while most >= 3u32.into() {
            let weight = (&most + 1u32) / 4u32;
            let count = u8::try_from(&rest / &weight).map_or(3, |count| count.min(3));
            (rest, most) = (rest - &weight * count, most - &weight * 3u32);
            let weight = Fr::from(weight);
            terms.push((self.digit(2 * count.cast_signed() - 3), weight));
            offset += weight * Fr::from(3);
        }
        for unit in (0u32..2).map(BigUint::from).filter(|unit| *unit < most) {
            let (bit, unused) = (self.variable((unit < rest).into()), Variable::UNUSED);
            self.assert([bit, bit, unused, unused, unused], Selectors::small([-1, 0, 0, 0, 0], [1, 0]));
            terms.push((bit, 2.into()));
        }
        self.assert_sum(&terms, -offset);
    }
}
