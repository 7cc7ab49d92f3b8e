//! Secret scalars, drawn from the platform.

use crate::Secret;

/// Scalars other than zero from the platform's generator. 512 bits leave no bias that could be measured.
pub(crate) fn random_scalars<F: ark_ff::PrimeField>(count: usize) -> Result<Secret<F>, getrandom::Error> {
    let (mut scalars, mut bytes) = (Secret::new(F::ZERO, count), Secret::new(0, 64));
    for scalar in scalars.iter_mut() {
        while scalar.is_zero() {
            getrandom::fill(&mut bytes)?;
            *scalar = F::from_le_bytes_mod_order(&bytes);
        }
    }
    Ok(scalars)
}
