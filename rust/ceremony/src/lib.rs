//! Making proving keys: the flows around the mathematics of `frumious_snark` and the files of `frumious_formats`.
//!
//! The two phases are those of Bowe, Gabizon and Miers, "Scalable Multi-party Computation for zk-SNARK Parameters in
//! the Random Beacon Model", with the files and hashes of snarkjs. Each flow reads its files a range at a time, and
//! writes its output from first byte to last.

mod group;
mod limits;
pub mod one_party;
pub mod phase1;
pub mod phase2;
pub mod plonk;
mod rounds;
mod transcript;
mod verdict;

pub use transcript::{Contributor, MAX_LOG_ITERATIONS};
pub use verdict::{Entry, Verdict};
