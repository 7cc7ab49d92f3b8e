//! An MSM on BLS12-381 whose points are nothing, and whose additions and doublings are counted.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use frumious_curve::{
    Lattice,
    bls12_381::{Fr, G1, G2},
    form::{BatchAffine, Degenerate, Form, Pair, Scalable, Summand},
};
use frumious_field::{Integer, LaneMask, PrimeField};
use frumious_msm::{
    Bases, Scalar,
    table::{Choice, Construction, Framework, Method, Planner},
};
use frumious_work::{Control, block_on};
use wasm_bindgen::prelude::*;

static ADDITIONS: AtomicU32 = AtomicU32::new(0);

struct Counting;

#[derive(Clone, Copy)]
struct Nothing;

impl Summand for Nothing {
    type Scalar = Fr;
    type Sum = ();
}

impl Form for Counting {
    type Scalar = Fr;
    type Sum = ();
    type Base = Nothing;
    type Point = u8;

    const WIDTH: usize = 1;
    const BATCH: usize = 1024;
    const KINDS: usize = 1;
    const SCRATCH_BYTES: usize = 0;
    const BLANK: u8 = 0;
    const LATTICE: Option<Lattice> = BatchAffine::<G1>::LATTICE;

    fn new(_: usize) -> Self {
        Self
    }

    fn from_base(_: &Nothing, _: bool) -> u8 {
        0
    }

    fn copy(_: &u8) -> u8 {
        0
    }

    fn is_base(_: &u8) -> bool {
        false
    }

    fn add(&mut self, _: usize, _: &mut [u8], pairs: &[Pair]) {
        ADDITIONS.fetch_add(pairs.len() as u32, Relaxed);
    }

    fn infinities(&self, _: usize) -> LaneMask {
        0
    }

    fn multiply_by_lambda(_: &mut [u8], _: &[u32]) {}

    fn total(bits: &[usize], _: &[u8]) -> Result<(), Degenerate> {
        ADDITIONS.fetch_add(bits.last().map_or(0, |top| top + bits.len() - 1) as u32, Relaxed);
        Ok(())
    }
}

impl Scalable for Counting {
    fn times(bases: &[Nothing], _: u32) -> Result<Vec<Nothing>, Degenerate> {
        Ok(bases.to_vec())
    }

    fn to_base((): ()) -> Result<Option<Nothing>, Degenerate> {
        Ok(Some(Nothing))
    }
}

/// The method's fastest table, as `loadBases` plans it.
fn fastest(degree: u32, name: &str, count: usize, threads: usize) -> Option<Choice> {
    let method = match name {
        "none" => return None,
        "bgmw" => Method::Named(Construction::Bgmw, Framework::I),
        _ => frumious_constructions::method(name).expect("the name is the thesis's"),
    };
    let planner = Planner { method, threads };
    match degree {
        1 => planner.choices::<BatchAffine<G1>>(&[count]).pop(),
        _ => planner.choices::<BatchAffine<G2>>(&[count]).pop(),
    }
}

/// For packed scalars in G1 or G2: the additions, the table's bytes, its radix, and 1 if it has GLV.
#[wasm_bindgen]
pub fn additions(degree: u32, method: &str, scalars: &[u8], threads: usize) -> Vec<f64> {
    let scalars: Vec<_> =
        scalars.chunks_exact(32).map(|bytes| Scalar::new(&Integer::from_le_bytes(bytes), &Fr::MODULUS)).collect();
    let (bases, control) = (scalars.iter().map(|_| Some(Nothing)).collect::<Bases<_>>(), Control::new(1));
    let mut table = [0.0; 3];
    if let Some(Choice { layout: Some(layout), bytes, .. }) = fastest(degree, method, scalars.len(), threads) {
        block_on(bases.precompute::<Counting>(layout, control.work())).expect("counting cannot fail");
        table = [bytes as f64, layout.radix.value.into(), layout.glv.into()];
    }
    block_on(bases.sum::<Counting>(&scalars, control.work())).expect("counting cannot fail");
    [ADDITIONS.swap(0, Relaxed).into()].into_iter().chain(table).collect()
}
