//! The final exponentiation: the power `(p⁶ - 1)(p² + 1)`, and then a multiple of `(p⁴ - p² + 1)/r`.

use super::{Series, Target, Twist};

pub(super) fn raise<T: Twist>(value: &Target<T>) -> Target<T> {
    let factors = Target::frobenius_factors();
    let by_p = |a: &Target<T>| a.frobenius(&factors);
    let by_pp = |a: &Target<T>| by_p(&by_p(a));

    // The power p⁶ - 1 is the conjugate squared, over a norm that lies in Fp6. That has a norm of its own in Fp2.
    let conjugate = &value.conjugate();
    let norm = &(value * conjugate);
    let adjugate = &by_pp(&(norm * &by_pp(norm)));
    let unitary = &(&(conjugate * conjugate) * adjugate).over(&(norm * adjugate).0[0]);
    let f = &(&by_pp(unitary) * unitary);
    match T::SERIES {
        // Fuentes-Castañeda, Knapp and Rodríguez-Henríquez, "Faster Hashing to G2". With a = 6z + 6z² + 12z³ and
        // b = a - 2z, the exponent is (a + 6z² + 1) + b·p + a·p² + (b - 1)·p³.
        Series::Bn => {
            let by_2z = &by_seed(f).cyclotomic_square();
            let by_6z = &(&by_2z.cyclotomic_square() * by_2z);
            let by_6zz = &by_seed(by_6z);
            let a = &(&(by_6z * by_6zz) * &by_seed(&by_6zz.cyclotomic_square()));
            let b = &(a * &by_2z.conjugate());
            [a, b, &(&(a * by_6zz) * f)].into_iter().fold(b * &f.conjugate(), |high, low| &by_p(&high) * low)
        }
        // Hayashida, Hayasaka and Teruya, "Efficient Final Exponentiation via Cyclotomic Structure for Pairings over
        // Families of Elliptic Curves": (z - 1)²(z + p)(z² + p² - 1) + 3.
        Series::Bls12 => {
            let by_seed_less_one = |a: &Target<T>| &by_seed(a) * &a.conjugate();
            let a = &by_seed_less_one(&by_seed_less_one(f));
            let b = &(&by_seed(a) * &by_p(a));
            let c = &(&(&by_seed(&by_seed(b)) * &by_pp(b)) * &b.conjugate());
            c * &(&f.cyclotomic_square() * f)
        }
    }
}

/// The power `z`, in the cyclotomic subgroup, by odd digits from -7 to 7.
#[inline(never)]
fn by_seed<T: Twist>(base: &Target<T>) -> Target<T> {
    let (mut digits, mut rest) = (Vec::new(), T::SEED);
    while rest != 0 {
        let digit = if rest & 1 == 1 { (rest as i8) << 4 >> 4 } else { 0 };
        digits.push(digit);
        rest = (rest - i128::from(digit)) >> 1;
    }
    let (square, mut odd_powers) = (base.cyclotomic_square(), vec![base.clone()]);
    let mut by_digit = |digit: i8| {
        let index = usize::from(digit.unsigned_abs() / 2);
        (odd_powers.len()..=index).for_each(|next| odd_powers.push(&odd_powers[next - 1] * &square));
        if digit < 0 { odd_powers[index].conjugate() } else { odd_powers[index].clone() }
    };
    let mut power = by_digit(digits.pop().expect("the seed is not zero"));
    for &digit in digits.iter().rev() {
        power = power.cyclotomic_square();
        if digit != 0 {
            power = &power * &by_digit(digit);
        }
    }
    power
}
