//! The generator, the arithmetic, and the curve code on top of it. One binary, because each one takes long to link.

mod arithmetic;
#[cfg(not(target_family = "wasm"))]
mod command;
mod curves;
#[cfg(not(target_family = "wasm"))]
mod generator;
#[cfg(not(target_family = "wasm"))]
mod mersenne_521;
#[cfg(not(target_family = "wasm"))]
mod paper;
