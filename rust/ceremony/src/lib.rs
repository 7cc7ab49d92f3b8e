//! Making proving keys: the flows around the mathematics of `frumious_snark` and the files of `frumious_formats`.

pub mod one_party;
