//! Systems from the [generator](crate::generator), each as the command printed it. Words have 64 bits, or 32 where the
//! name says so. Each has the fewest coefficients with which the generator finds a system at all.

pub mod bls12_377_fq;
pub mod bls12_377_fr;
pub mod bls12_381_fq;
pub mod bls12_381_fq_32;
pub mod bls12_381_fr;
pub mod bn254_fq;
pub mod bn254_fq_32;
pub mod bn254_fr;
pub mod bn462;
pub mod brainpool_p256;
pub mod brainpool_p384;
pub mod brainpool_p512;
pub mod kss16_330;
