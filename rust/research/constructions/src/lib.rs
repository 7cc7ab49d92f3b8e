//! Constructions IV and V of Luo's thesis, for [`frumious_msm::table`]. Their radices are no powers of two, so each
//! digit takes a long division. That costs about what their smaller bucket sets save, and no planner chooses them.

use frumious_msm::table::{Construction, Framework, Method, Radix, Rules, has_even_exponent};

/// Multipliers 1 and 2, with `q = 2^c - 1`: `5q/18` buckets.
pub const IV: Construction = Construction::Other(&Rules {
    name: "IV",
    multipliers: &[1, 2],
    carries: 0..=1,
    density: 5.0 / 18.0,
    value: |width| Some((1 << width) - 1),
    fit: |radix| (radix.leading < radix.value / 3).then_some(radix),
    mark: |radix, members| {
        let q = radix.value as usize;
        (1..=q / 3).for_each(|i| members[i] = 6 * i >= q || has_even_exponent(i, 2));
    },
});

/// The first `ℓ` powers of two, for `ℓ` from 2 to 4, with a prime `q` of which 2 is a primitive root: `q/2ℓ` buckets.
pub const fn v(count: usize) -> Construction {
    static RULES: [Rules; 3] = [
        powers_of_two("V, ℓ = 2", &[1, 2]),
        powers_of_two("V, ℓ = 3", &[1, 2, 4]),
        powers_of_two("V, ℓ = 4", &[1, 2, 4, 8]),
    ];
    Construction::Other(&RULES[count - 2])
}

const fn powers_of_two(name: &'static str, multipliers: &'static [u32]) -> Rules {
    let largest = multipliers[multipliers.len() - 1] as i32;
    Rules {
        name,
        multipliers,
        carries: 1 - largest..=largest,
        density: 0.5 / multipliers.len() as f64,
        value: |width| (3..1 << width).rev().find(|&q| has_primitive_root_two(q)),
        fit: |radix| {
            let fits = (radix.leading as i32) < *radix.construction.carries().end();
            Some(if fits { radix } else { Radix { windows: radix.windows + 1, leading: 0, ..radix } })
        },
        mark: |radix, members| {
            let (q, count) = (radix.value as usize, radix.construction.multipliers().len());
            members[1..=1 << count].fill(true);
            let powers = std::iter::successors(Some(1), |power| Some((power << count) % q));
            powers.take((q - 1) / (2 * count) + 1).for_each(|power| members[power] = true);
        },
    }
}

/// Whether 2 has order `q - 1` modulo `q`, which also makes `q` prime (Lucas).
fn has_primitive_root_two(q: u32) -> bool {
    let (q, order) = (u64::from(q), q - 1);
    let is_one =
        |exponent: u32| (0..32).rev().fold(1, |power, bit| ((power * power) << (exponent >> bit & 1)) % q) == 1;
    let mut divisors = (2..=order.isqrt()).filter(|&divisor| order.is_multiple_of(divisor));
    is_one(order) && divisors.all(|divisor| !is_one(divisor) && !is_one(order / divisor))
}

/// The method with the thesis's numbers for a construction and a framework, such as `III/II`. V has `ℓ = 3`.
pub fn method(name: &str) -> Option<Method> {
    let (construction, framework) = name.split_once('/')?;
    let place = |numeral| ["I", "II", "III", "IV", "V"].iter().position(|&each| each == numeral);
    let constructions = [Construction::I, Construction::II, Construction::III, IV, v(3)];
    Some(Method::Named(constructions[place(construction)?], *[Framework::I, Framework::II].get(place(framework)?)?))
}
