//! Secrets, drawn from the platform.

use crate::Secret;

/// Fills up to 64 KiB from the platform's generator.
#[cfg(not(target_feature = "atomics"))]
pub fn draw_secret(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
    getrandom::fill(bytes)
}

/// Web Crypto fills no shared memory, and `getrandom` would leave the array that it uses in its place unerased.
#[cfg(target_feature = "atomics")]
pub fn draw_secret(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
    use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = ["globalThis", "crypto"], js_name = getRandomValues, catch)]
        fn get_random_values(array: &js_sys::Uint8Array) -> Result<(), JsValue>;
    }

    let array = js_sys::Uint8Array::new_with_length(bytes.len() as u32);
    get_random_values(&array).map_err(|_| getrandom::Error::UNSUPPORTED)?;
    array.copy_to(bytes);
    array.fill(0, 0, array.length());
    Ok(())
}

/// Scalars other than zero from the platform's generator. 512 bits leave no bias that could be measured.
pub(crate) fn random_scalars<F: ark_ff::PrimeField>(count: usize) -> Result<Secret<F>, getrandom::Error> {
    let (mut scalars, mut bytes) = (Secret::new(F::ZERO, count), Secret::new(0, 64));
    for scalar in scalars.iter_mut() {
        while scalar.is_zero() {
            draw_secret(&mut bytes)?;
            *scalar = F::from_le_bytes_mod_order(&bytes);
        }
    }
    Ok(scalars)
}
