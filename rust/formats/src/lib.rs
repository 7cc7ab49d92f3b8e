//! The files of circom, snarkjs, arkworks and EIP-4844. All parsing of untrusted bytes happens here.
//!
//! A reader takes its file from a [`Source`], a piece at a time, and never holds the whole of it. Every count is
//! checked against the bytes that are present before anything is allocated for it.

pub mod arkworks;
pub mod ceremony;
pub mod chains;
mod checksums;
mod container;
mod describe;
pub mod eip4844;
mod elements;
mod error;
pub mod fkey;
pub mod key;
mod output;
pub mod packed;
pub mod plain;
mod points;
pub mod ptau;
pub mod r1cs;
pub mod scalars;
mod source;
mod twisted;
pub mod wtns;
pub mod zkey;

pub use describe::{Description, describe};
pub use error::{Code, Error};
pub use output::{Output, Rereadable};
pub use source::{PIECE, Source};
