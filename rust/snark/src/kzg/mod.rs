//! Polynomial commitments: Kate, Zaverucha and Goldberg, "Constant-Size Commitments to Polynomials and Their
//! Applications".
//!
//! A commitment is one MSM over a [`CommitKey`]. A [`Committer`] hides whether that key is whole, or split among
//! workers that share no memory.

mod cosets;
mod key;
pub mod lagrange;
pub mod monomial;
pub mod transform;
mod verifier;

pub use cosets::CosetProver;
pub use key::{CommitKey, Commitments, Committer};
pub use verifier::{Claim, Verifier};
