//! The table options of `frumious/msm`.

use frumious_curve::form::Form;
use frumious_formats::{Code, Error};
use frumious_msm::table::{Construction, Framework, Layout, Method, Planner, best_within};
use frumious_work::heap;

/// The options `precompute` and `precomputeBytes`, for one of `shards` equal ranges of some bases.
#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub budget: f64,
    pub shards: u64,
    /// The bases of all the shards.
    pub count: u64,
}

impl Request {
    /// Whether no table can come of it.
    pub fn is_empty(&self) -> bool {
        self.method == "none" || self.budget == 0.0
    }

    fn method(&self) -> Result<Option<Method>, Error> {
        let named = |construction, framework| Ok(Some(Method::Named(construction, framework)));
        match self.method.as_str() {
            "none" => Ok(None),
            "auto" => Ok(Some(Method::Auto)),
            "bgmw" => named(Construction::Bgmw, Framework::I),
            "method-1" => named(Construction::I, Framework::I),
            "method-2" => named(Construction::I, Framework::II),
            #[cfg(feature = "every-construction")]
            name if let Some(method) = frumious_constructions::method(name) => Ok(Some(method)),
            _ => {
                let message = "The option precompute must be one of: auto, none, bgmw, method-1, method-2.";
                Err(Error::new(Code::InvalidArgument, message))
            }
        }
    }

    /// The layout of a method that is asked for by name. Each shard plans for the largest, so all give one answer.
    pub fn named<F: Form>(&self, threads: usize) -> Result<Option<Layout>, Error> {
        let Some(method @ Method::Named(..)) = self.method()?.filter(|_| self.count > 0) else { return Ok(None) };
        let choices = Planner { method, threads }.choices::<F>(&[self.count.div_ceil(self.shards) as usize]);
        let choice = best_within(&choices, self.budget as u64 / self.shards).map_err(|bytes| {
            let message = format!(
                "The tables of \"{}\" need {} bytes for these points, but precomputeBytes is {}. Raise it, or \
                 let precompute be \"auto\".",
                self.method,
                bytes * self.shards,
                self.budget as u64
            );
            Error::new(Code::InvalidArgument, message)
        });
        Ok(choice?.layout)
    }

    /// The layout for this shard's `count` finite bases, with the heap grown for it.
    pub fn reserve<F: Form>(&self, count: usize, threads: usize) -> Result<Option<Layout>, Error> {
        if let Some(layout) = self.named::<F>(threads)? {
            let bytes = layout.bytes::<F>(count);
            return heap::grow(bytes).map(|()| Some(layout)).map_err(|_| heap::OutOfMemory(bytes).into());
        }
        let Some(method @ Method::Auto) = self.method()? else { return Ok(None) };
        let choices = Planner { method, threads }.choices::<F>(&[count]);
        Ok(super::affordable(self.budget / self.shards as f64, |budget| {
            best_within(&choices, budget).map_or((None, 0), |choice| (choice.layout, choice.bytes))
        }))
    }
}
