//! Variable-base multiplication on Bandersnatch as a TurboPlonk circuit: section 4.3.2 of Masson, Sanso and Zhang,
//! "Bandersnatch: a fast elliptic curve built over the BLS12-381 scalar field".
//!
//! A [`Circuit`] collects rows of the [`Turbo`] gate along with their values, and [`multiply`] adds the gadget to it.
//! Proofs come from [`frumious_snark::plonk`], on BLS12-381. Building a circuit takes a time that depends on its
//! values, and does not erase them.
//!
//! ```
//! use frumious_turboplonk::{Circuit, Fr, Method, multiply};
//!
//! let mut circuit = Circuit::default();
//! let [x, y, scalar] = [0, 1, 7].map(|value| circuit.variable(Fr::from(value)));
//! let product = multiply(&mut circuit, [x, y], scalar, Method::Glv);
//! product.into_iter().for_each(|coordinate| circuit.publish(coordinate));
//! assert_eq!((circuit.broken_row(), circuit.public_values()), (None, vec![0.into(), 1.into()]));
//! ```

mod circuit;
mod edwards;
mod gate;
mod keys;
mod multiplication;
mod range;

pub use ark_bls12_381::Fr;
pub use circuit::{Circuit, Row, Variable};
pub use edwards::Point;
pub use gate::{Selectors, Turbo};
pub use keys::{Blinders, Proof, ProvingKey};
pub use multiplication::{Decomposition, Method, multiply, multiply_with};
