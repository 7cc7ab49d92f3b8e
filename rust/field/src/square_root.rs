//! Square roots in a prime field, by the method of Tonelli and Shanks.

use crate::{Integer, LaneMask, PrimeField, factor::raise_all};

/// What the method needs of a field, where `p - 1` is `2^s` times an odd `t`.
pub struct SquareRoots<F> {
    /// `s`.
    two_adicity: u32,
    /// An element of order `2^s`.
    unity: F,
}

impl<F: PrimeField> Default for SquareRoots<F> {
    /// Unless `p = 3 mod 4`, it takes a few exponentiations.
    fn default() -> Self {
        let two_adicity = (1..).find(|&bit| F::MODULUS.bits(bit, 1) == 1).expect("an odd prime exceeds 1");
        if two_adicity == 1 {
            return Self { two_adicity, unity: -F::one() };
        }
        let mut powers = (2..).map(|small| power(F::from_u64(small), &F::MODULUS.shr(two_adicity)));
        let unity = powers.find(|power| not_one(&squared(power, two_adicity - 1)) != 0);
        Self { two_adicity, unity: unity.expect("half of the elements are no squares") }
    }
}

impl<F: PrimeField> SquareRoots<F> {
    /// A root of each lane that has one, and those lanes. Accepts weight 1. Its time depends on the values.
    pub fn of(&self, value: &F) -> (F, LaneMask) {
        self.finish(value, &power(*value, &self.exponent()))
    }

    /// The same for several packs, which takes less time for each. A lane with no root gets any value.
    pub fn of_all(&self, values: &[F]) -> Vec<F> {
        let mut roots = values.to_vec();
        raise_all(&mut roots, &self.exponent());
        roots.iter_mut().zip(values).for_each(|(root, value)| *root = self.finish(value, root).0);
        roots
    }

    fn exponent(&self) -> F::Int {
        F::MODULUS.shr(self.two_adicity + 1)
    }

    #[inline(never)]
    fn finish(&self, value: &F, start: &F) -> (F, LaneMask) {
        // Throughout, root² = value · excess. `unity` has order 2^bound, and where there is a root, `excess` has less.
        let mut root = *start * value;
        let (mut excess, mut unity, mut bound) = (root * start, self.unity, self.two_adicity);
        let mut settled = value.is_zero();
        let mut squares = F::ALL;
        loop {
            // The lanes in which `excess` has the greatest order, and its logarithm.
            let (mut greatest, mut order, mut raised) = (0, 0, excess);
            while let lanes @ 1.. = not_one(&raised) & !settled {
                (greatest, order, raised) = (lanes, order + 1, raised.square());
            }
            if order == 0 {
                return (root, squares);
            }
            if order == bound {
                (settled, squares) = (settled | greatest, squares & !greatest);
                continue;
            }
            let step = squared(&unity, bound - order - 1);
            (unity, bound) = (step.square(), order);
            root = F::select(greatest, &(root * step), &root);
            excess = F::select(greatest, &(excess * unity), &excess);
        }
    }
}

#[inline(never)]
fn not_one<F: PrimeField>(value: &F) -> LaneMask {
    !(F::one() - value).is_zero() & F::ALL
}

#[inline(never)]
fn squared<F: PrimeField>(value: &F, times: u32) -> F {
    (0..times).fold(*value, |power, _| power.square())
}

fn power<F: PrimeField>(base: F, exponent: &F::Int) -> F {
    let mut power = [base];
    raise_all(&mut power, exponent);
    power[0]
}
