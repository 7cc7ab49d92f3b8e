//! The last pack of a vector, which may have fewer items than lanes.

/// The items of one pack, of which there is at least one. Spare lanes repeat the last item, so they compute what its
/// lane does, and may write their results over it.
pub trait Tail {
    /// One item.
    type Item;

    /// The index of the item that a lane holds.
    fn index_of_lane(&self, lane: usize) -> usize;
    /// The item that a lane holds.
    fn in_lane(&self, lane: usize) -> &Self::Item;
    /// The same, to change.
    fn in_lane_mut(&mut self, lane: usize) -> &mut Self::Item;
}

impl<T> Tail for [T] {
    type Item = T;

    #[inline(always)]
    fn index_of_lane(&self, lane: usize) -> usize {
        lane.min(self.len() - 1)
    }

    #[inline(always)]
    fn in_lane(&self, lane: usize) -> &T {
        &self[self.index_of_lane(lane)]
    }

    #[inline(always)]
    fn in_lane_mut(&mut self, lane: usize) -> &mut T {
        &mut self[self.index_of_lane(lane)]
    }
}
