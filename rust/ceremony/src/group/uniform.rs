//! Many points times one scalar. The lanes agree on every digit, so windows can slide, and the table stays in packs.

use frumious_curve::{Curve, ScalarInt};
use frumious_field::Field;
use frumious_formats::ceremony::Point;
use frumious_work::Work;

use super::{
    batch::{Adder, Pack},
    digits::{Digit, ENTRIES, halves, sliding},
    ladder::Multiples,
};

/// The points of a task. Its table is read in order, so a batch may be larger than a [ladder](super::ladder)'s.
pub const POINTS: usize = 1536;

#[inline(never)]
fn look_up<C: Curve>(table: &Multiples<C>, digit: Digit, addends: &mut [Pack<C>]) {
    let (packs, turned) = (&table.packs[digit.entry()], &table.turned[digit.entry()]);
    for ((addend, pack), turned) in addends.iter_mut().zip(packs).zip(turned) {
        match digit.turns() {
            0 => addend.x = pack.x.copied(),
            1 => addend.x = turned.copied(),
            _ => addend.x = (-(pack.x + turned)).reduce(),
        }
        addend.y = C::Base::select(if digit.is_negative() { C::Base::ALL } else { 0 }, &-pack.y, &pack.y);
        addend.infinite = pack.infinite;
    }
}

/// For points of the subgroup, on this thread. Its time depends on the scalar.
pub async fn times<C: Curve>(points: &[Point<C>], scalar: &ScalarInt<C>, work: Work<'_>) -> Vec<Point<C>> {
    let (digits, packs) = (sliding(halves::<C>(scalar)), points.len().div_ceil(C::Base::WIDTH));
    let mut adder = Adder::new(packs);
    let table = Multiples::new(Pack::load_all(points), ENTRIES - 1, &mut adder);
    let [mut products, mut addends] = [(); 2].map(|()| [Pack::infinity()].repeat(packs));
    for &digit in digits.iter().rev() {
        if digit == Digit::ZERO {
            adder.double(&mut products);
        } else {
            look_up(&table, digit, &mut addends);
            adder.double_and_add(&mut products, &mut addends);
        }
        work.advance(1.0 / digits.len() as f64).await;
    }
    Pack::store_all(&products, points.len())
}
