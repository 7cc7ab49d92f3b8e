//! The MSM library.

use std::{cell::OnceCell, pin::Pin, rc::Rc, sync::Arc};

use frumious_curve::{
    Curve,
    form::{BatchAffine, Edwards, ExtendedJacobian, Form, FormOf, Scalable},
};
use frumious_field::{Integer, PrimeField};
use frumious_formats::{
    Error, PIECE,
    packed::{Packed, no_edwards_form, outside_subgroup},
};
use frumious_msm::{Scalar, msm};
use frumious_work::{Control, block_on, heap};
use wasm_bindgen::prelude::*;

use crate::{
    groups::{self, G1, G2},
    host::HostFile,
    job::{Context, Job, to_js},
    pool::offload,
    tables::Request,
};

type Running<'a> = Pin<Box<dyn Future<Output = Result<Vec<u8>, Error>> + 'a>>;

/// Loaded bases, of any group and form.
trait Loaded {
    fn build_tables<'a>(&'a self, job: &'a Context, request: &'a Request) -> Running<'a>;
    fn msm<'a>(&'a self, job: &'a Context, scalars: HostFile) -> Running<'a>;
}

struct InForm<C: Curve, F: Form> {
    bases: Arc<frumious_msm::Bases<F::Base>>,
    count: usize,
    packed: Packed<C>,
}

impl<C: Curve, F: FormOf<C> + Scalable> Loaded for InForm<C, F> {
    fn build_tables<'a>(&'a self, job: &'a Context, request: &'a Request) -> Running<'a> {
        Box::pin(async move {
            let (bases, threads) = (self.bases.clone(), job.control.work().threads());
            if let Some(layout) = request.reserve::<F>(bases.points().len(), threads)? {
                let built = offload(&job.control, async move |work| bases.precompute::<F>(layout, work).await).await;
                built.map_err(|_| outside_subgroup("A multiple for the tables is infinity"))?;
            }
            Ok(Vec::new())
        })
    }

    fn msm<'a>(&'a self, job: &'a Context, scalars: HostFile) -> Running<'a> {
        Box::pin(async move {
            let (bases, mut scalars) =
                (self.bases.clone(), self.packed.read_scalars(&job.open(scalars), self.count).await?);
            let sum = offload(&job.control, async move |work| bases.sum_overwriting::<F>(&mut scalars, work).await);
            self.packed.encode_sum(sum.await)
        })
    }
}

/// Refuses what cannot fit before any point is read.
fn reserve<F: Form>(count: usize, threads: usize, tables: &Request) -> Result<(), Error> {
    tables.named::<F>(threads)?;
    let base = frumious_msm::Bases::<F::Base>::BYTES_PER_BASE;
    // Loading holds a piece of the input and its points, in memory that the scalars and buckets take afterwards.
    let loading = (3 * PIECE as u64).min(3 * base as u64 * count as u64);
    let summing = count as u64 * <F::Scalar as PrimeField>::Int::BYTES as u64
        + frumious_msm::overwriting_bytes::<F>(count, threads);
    Ok(heap::reserve(count as u64 * base as u64 + loading.max(summing))?)
}

async fn load<C: Curve>(
    job: &Context,
    points: HostFile,
    packed: Packed<C>,
    coordinates: &str,
    tables: &Request,
) -> Result<Box<dyn Loaded>, Error> {
    let (source, work) = (job.open(points), job.control.work());
    let count = packed.count(&source)?;
    let terms = count * packed.terms_per_point();
    Ok(match coordinates {
        "xyzz" => {
            reserve::<ExtendedJacobian<C>>(terms, work.threads(), tables)?;
            Box::new(InForm::<C, ExtendedJacobian<C>> {
                bases: packed.read(&source, work).await?.into(),
                count,
                packed,
            })
        }
        "edwards" => {
            if const { C::EDWARDS.is_none() } {
                return Err(no_edwards_form());
            }
            reserve::<Edwards<C>>(terms, work.threads(), tables)?;
            Box::new(InForm::<C, Edwards<C>> { bases: packed.read_edwards(&source, work).await?.into(), count, packed })
        }
        // Also "auto". Small windows share their inversions, so this form measures fastest at every size.
        _ => {
            reserve::<BatchAffine<C>>(terms, work.threads(), tables)?;
            Box::new(InForm::<C, BatchAffine<C>> { bases: packed.read(&source, work).await?.into(), count, packed })
        }
    })
}

/// The bases of an MSM, or one worker's range of them.
#[wasm_bindgen]
pub struct Bases {
    threads: usize,
    group: u32,
    coordinates: String,
    tables: Request,
    loaded: Rc<OnceCell<Box<dyn Loaded>>>,
}

#[wasm_bindgen]
impl Bases {
    /// For group 1 or 2. With more than one thread, the pool must be running. All the `shards` together have `count` bases
    /// and `budget` bytes for tables.
    #[wasm_bindgen(constructor)]
    pub fn new(
        threads: u32,
        group: u32,
        coordinates: String,
        method: String,
        budget: f64,
        shards: u32,
        count: u32,
    ) -> Self {
        let tables = Request { method, budget, shards: shards.into(), count: count.into() };
        Self { threads: threads as usize, group, coordinates, tables, loaded: Rc::default() }
    }

    /// Reads packed points, which messages number from `first`, and reserves the memory of every later job.
    #[wasm_bindgen(js_name = loadBases)]
    pub fn load(&self, points: HostFile, first: u32, subgroup_check: bool, is_edwards: bool) -> Job {
        let (cell, group, coordinates, first) =
            (self.loaded.clone(), self.group, self.coordinates.clone(), first as usize);
        let tables = self.tables.clone();
        Job::new(self.threads, async move |job| {
            // Tables leave one set of buckets at best, so a second term for each point would save nothing.
            let glv = coordinates == "auto" && tables.is_empty();
            let input = groups::Input { subgroup_check, is_edwards, first, glv };
            let loaded = match group {
                1 => load::<G1>(job, points, input.reader()?, &coordinates, &tables).await?,
                _ => load::<G2>(job, points, input.reader()?, &coordinates, &tables).await?,
            };
            cell.get_or_init(|| loaded);
            Ok(Vec::new())
        })
    }

    /// Builds the tables that were asked for, in up to `budget` bytes, which all the shards share.
    pub fn precompute(&self, budget: f64) -> Job {
        let (cell, request) = (self.loaded.clone(), Request { budget, ..self.tables.clone() });
        Job::new(self.threads, async move |job| {
            cell.get().expect("the bases are loaded first").build_tables(job, &request).await
        })
    }

    /// Reads packed scalars. Gives one packed point.
    pub fn msm(&self, scalars: HostFile) -> Job {
        let cell = self.loaded.clone();
        Job::new(self.threads, async move |job| cell.get().expect("the bases are loaded first").msm(job, scalars).await)
    }
}

async fn sum<C: Curve>(packed: Result<Packed<C>, Error>, points: &[u8]) -> Result<Vec<u8>, Error> {
    let (packed, control) = (packed?, Control::new(1));
    let ones = vec![Scalar::new(&Integer::from_u64(1), &C::Scalar::MODULUS); packed.count(points)?];
    let sum = msm::<BatchAffine<C>>(packed.read(points, control.work()).await?.terms(&ones), control.work()).await;
    packed.encode_sum(sum)
}

/// The sum of a few packed points.
#[wasm_bindgen(js_name = sumPoints)]
pub fn sum_points(group: u32, points: &[u8]) -> Result<Vec<u8>, JsValue> {
    let input = groups::Input::default();
    if group == 1 { block_on(sum::<G1>(input.reader(), points)) } else { block_on(sum::<G2>(input.reader(), points)) }
        .map_err(|error| to_js(&error, None))
}
