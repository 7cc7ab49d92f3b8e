//! The forms in which an MSM may hold its buckets. Each adds batches of independent pairs.

mod batch_affine;
mod edwards;
mod scalable;
mod wide;
mod xyzz;

pub use batch_affine::BatchAffine;
pub use edwards::Edwards;
pub use scalable::Scalable;
pub use wide::Wide;
pub use xyzz::ExtendedJacobian;

use frumious_field::{Field, LaneMask, PrimeField};

use crate::{Affine, Curve, Lattice, Xyzz, edwards::Custom};

/// An incomplete addition law met a pair that it cannot add. That takes a base outside the subgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Degenerate;

/// The places of two points that are to be added.
pub type Pair = [u32; 2];

/// A base of an MSM. Whatever form sums it, the scalars and the result have these types.
pub trait Summand: Copy + Send + Sync + 'static {
    /// The integers modulo the order of the group.
    type Scalar: PrimeField;
    /// The result.
    type Sum;
}

impl<C: Curve> Summand for Affine<C> {
    type Scalar = C::Scalar;
    type Sum = Option<Self>;
}

impl<C: Curve> Summand for Custom<C> {
    type Scalar = C::Scalar;
    type Sum = Option<Affine<C>>;
}

/// A way to add points, with its scratch space.
pub trait Form: 'static {
    /// The integers modulo the order of the group.
    type Scalar: PrimeField;
    /// The result of an MSM.
    type Sum;
    /// A base at rest.
    type Base: Summand<Scalar = Self::Scalar, Sum = Self::Sum>;
    /// A base or a sum of bases, at rest.
    type Point: Copy + Send + Sync;

    /// The pairs that are added at once: the width of the field.
    const WIDTH: usize;
    /// The best number of pairs for one call of [`add`](Self::add).
    const BATCH: usize;
    /// The kinds of pair. The kind is the number of points for which [`is_base`](Self::is_base) holds.
    const KINDS: usize;
    /// The most that [`new`](Self::new) allocates.
    const SCRATCH_BYTES: usize;
    /// Something to fill memory with.
    const BLANK: Self::Point;
    /// The lattice of [`multiply_by_lambda`](Self::multiply_by_lambda), if the form has that.
    const LATTICE: Option<Lattice> = None;

    /// An adder for up to `batch` pairs at a time.
    fn new(batch: usize) -> Self;
    /// A base, or its negative.
    fn from_base(base: &Self::Base, negate: bool) -> Self::Point;
    /// A copy that avoids `memory.copy`: see [`Affine::neg_if`].
    fn copy(point: &Self::Point) -> Self::Point;
    /// Whether a point is still a base, and so cheaper to add than a sum.
    fn is_base(point: &Self::Point) -> bool;
    /// Replaces the first point of each pair by the pair's sum, unless that [is infinity](Self::infinities). The
    /// pairs are all of one kind, with a base second if they have one, and their number is a multiple of
    /// [`WIDTH`](Self::WIDTH). No point is in two of them, but a pair may be repeated within its pack. Equal and opposite
    /// points are ordinary input.
    fn add(&mut self, kind: usize, points: &mut [Self::Point], pairs: &[Pair]);
    /// The lanes of a pack of the last batch whose sum is infinity.
    fn infinities(&self, pack: usize) -> LaneMask;
    /// Multiplies the points at these places by the `λ` of the [lattice](Self::LATTICE).
    fn multiply_by_lambda(_points: &mut [Self::Point], _places: &[u32]) {
        unreachable!("the form has no lattice");
    }
    /// The sum of `2^bit · point`, for rising bits.
    fn total(bits: &[usize], points: &[Self::Point]) -> Result<Self::Sum, Degenerate>;
}

/// A form whose sums are points of `C`; `None` is infinity.
pub trait FormOf<C: Curve>: Form<Scalar = C::Scalar, Sum = Option<Affine<C>>> {}

impl<C: Curve, F: Form<Scalar = C::Scalar, Sum = Option<Affine<C>>>> FormOf<C> for F {}

/// [`Form::total`] by Horner's rule. Neighbouring bits share a pack, so that their points take one addition.
#[inline(never)]
fn horner<C: Curve>(bits: &[usize], points: &[Option<Affine<C>>]) -> Option<Affine<C>> {
    let width = C::Base::WIDTH;
    let mut by_bit = vec![None; (bits.last()? + 1).next_multiple_of(width)];
    bits.iter().zip(points).for_each(|(&bit, point)| by_bit[bit] = point.as_ref());
    let mut sums = Xyzz::<C>::infinity();
    by_bit.chunks(width).rev().for_each(|pack| sums.double_and_add(width, pack));

    let (x, y) = sums.divided(&sums.zzz.invert());
    let (infinite, mut total) = (sums.zz.is_zero(), Xyzz::<C>::infinity());
    for lane in (0..width).rev() {
        let sum = Affine { x: x.lane(lane), y: y.lane(lane) };
        total.double_and_add(1, &[(infinite >> lane & 1 == 0).then_some(&sum)]);
    }
    total.to_affine(0)
}
