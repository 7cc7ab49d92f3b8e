//! The weight of a value (see [`Field`](crate::Field)): counted in debug builds, and absent from release builds.

/// The most that any value may weigh. A fused product comes back with 2 in place of 1.
pub(crate) const LIMIT: u8 = if cfg!(target_feature = "relaxed-simd") { 4 } else { 3 };

#[derive(Clone, Copy)]
pub(crate) struct Weight(#[cfg(debug_assertions)] u8);

#[cfg(debug_assertions)]
impl Weight {
    pub const ONE: Self = Self(1);

    #[track_caller]
    pub fn plus(self, other: Self) -> Self {
        let sum = Self(self.0 + other.0);
        sum.at_most(LIMIT);
        sum
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[track_caller]
    pub fn at_most(self, limit: u8) {
        assert!(self.0 <= limit, "a field value of weight {} needs `reduce` here: the limit is {limit}", self.0);
    }
}

#[cfg(not(debug_assertions))]
impl Weight {
    pub const ONE: Self = Self();

    pub fn plus(self, _: Self) -> Self {
        self
    }

    pub fn max(self, _: Self) -> Self {
        self
    }

    pub fn at_most(self, _: u8) {}
}
