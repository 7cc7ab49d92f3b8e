//! One long power of many packs.

use super::{Factor, blanks, inverse_scale};
use crate::{Integer, PrimeField};

/// The bits of a sliding window.
const WINDOW: u32 = 5;

/// Raises each pack to `exponent`, in the fastest [form](Factor). Accepts weight 2. Its time depends on the exponent.
pub fn raise_all<F: PrimeField>(packs: &mut [F], exponent: &F::Int) {
    if F::fuses() { raise_in::<F, F::Fused>(packs, exponent) } else { raise_in::<F, F>(packs, exponent) }
}

#[inline(never)]
fn raise_in<F: PrimeField, X: Factor<F>>(packs: &mut [F], exponent: &F::Int) {
    let (count, inverse_scale) = (packs.len(), inverse_scale::<F, X>());
    let mut rows = blanks::<F, X>(count * (2 + (1 << (WINDOW - 1))));
    let (mut power, rest) = rows.split_at_mut(count);
    let (mut next, odd_powers) = rest.split_at_mut(count);
    set_all(&mut odd_powers[..count], |i| packs[i] * inverse_scale);
    X::products(&odd_powers[..count], &odd_powers[..count], next);
    for start in (count..odd_powers.len()).step_by(count.max(1)) {
        let (before, own) = odd_powers[start - count..].split_at_mut(count);
        X::products(before, next, &mut own[..count]);
    }

    set_all(power, |_| inverse_scale);
    let mut end = exponent.bit_length();
    while end > 0 {
        let width = if exponent.bits(end - 1, 1) == 1 { end.min(WINDOW) } else { 1 };
        let digit = exponent.bits(end - width, width) as usize;
        let zeros = digit.trailing_zeros().min(width - 1);
        for _ in zeros..width {
            X::squares(power, next);
            (power, next, end) = (next, power, end - 1);
        }
        if digit != 0 {
            X::products(power, &odd_powers[(digit >> zeros >> 1) * count..][..count], next);
            (power, next) = (next, power);
        }
    }

    // The way back takes `σ²`.
    let scale = &mut odd_powers[..count];
    set_all(scale, |_| F::one());
    X::products(power, scale, next);
    X::products(next, scale, power);
    power.iter().zip(packs).for_each(|(power, pack)| power.write_reduced(pack));
}

#[inline(always)]
fn set_all<F: PrimeField, X: Factor<F>>(factors: &mut [X], pack: impl Fn(usize) -> F) {
    factors.iter_mut().enumerate().for_each(|(i, factor)| factor.set(&pack(i)));
}
