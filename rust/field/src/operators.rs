//! The arithmetic operators of packs.

use core::ops::{Add, Mul, Neg, Sub};

/// `+`, `-` and `*`, with a value or a reference on the right, and unary `-`.
pub trait Operators:
    Sized
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
{
}

/// Implements [`Operators`] from an expression for each, in which the operands are references.
macro_rules! operators {
    ([$($generics:tt)*] $pack:ty, |$a:ident, $b:ident| { +: $add:expr, -: $sub:expr, neg: $neg:expr $(,)? }) => {
        impl<$($generics)*> $crate::Operators for $pack {}

        operators!([$($generics)*] $pack, Add, add, |$a, $b| $add);
        operators!([$($generics)*] $pack, Sub, sub, |$a, $b| $sub);
        operators!([$($generics)*] $pack, Mul, mul, |$a, $b| $crate::Field::mul($a, $b));

        impl<$($generics)*> core::ops::Neg for $pack {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                let $a = &self;
                $neg
            }
        }
    };
    ([$($generics:tt)*] $pack:ty, $operator:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl<$($generics)*> core::ops::$operator<&Self> for $pack {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: &Self) -> Self {
                let $a = &self;
                $body
            }
        }

        impl<$($generics)*> core::ops::$operator for $pack {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                core::ops::$operator::$method(self, &other)
            }
        }
    };
}
pub(crate) use operators;
