//! Many short sums of multiples at once, by Horner's rule on their [digits](super::digits).
//!
//! Each row is one sum, whose terms share its doublings (Straus's method). The rows advance in step, so that each
//! doubling and each addition is a batch. A single term costs about 1,100 multiplications, and each further one 300.
//! Its reads, and to a small degree its time, depend on the scalars.

use frumious_curve::{Coordinate, Curve};
use frumious_field::{Field, LaneMask, Tail};
use frumious_formats::ceremony::Point;
use frumious_work::Work;

use super::{
    batch::{Adder, Pack},
    digits::{Digit, Digits, ENTRIES, WIDTH, step_to},
    halving::over_seed,
};

/// The rows of a batch. More would leave the second-level cache, and fewer would not pay for their inversions.
pub const ROWS: usize = 512;

/// In the number of a point, it stands for that point [over the seed](over_seed).
pub const OVER_SEED: u32 = 1 << 31;

/// A point's number, and its factor.
#[derive(Clone, Copy)]
pub struct Multiple {
    pub base: u32,
    pub digits: Digits,
}

/// One multiple of a point, with the `x` of its images under `λ` and `λ²`.
#[derive(Clone, Copy)]
struct Entry<C: Curve> {
    x: [Coordinate<C>; 3],
    y: Coordinate<C>,
    is_infinite: bool,
}

/// For each entry of the table, that multiple of some points, and the `x` of its images under `λ`.
pub struct Multiples<C: Curve> {
    pub packs: Vec<Vec<Pack<C>>>,
    pub turned: Vec<Vec<C::Base>>,
}

impl<C: Curve> Multiples<C> {
    /// The entries from 1 to `last`.
    #[inline(never)]
    pub fn new(points: Vec<Pack<C>>, last: usize, adder: &mut Adder<C>) -> Self {
        let beta = <C::Base as Field>::Prime::from_hex(&[C::GLV.expect("it has digits").beta]);
        let turn = |pack: &Pack<C>| C::Base::from_parts(|part| Field::mul(pack.x.part(part), &beta));
        let images: Vec<_> = points.iter().map(|pack| Pack { x: turn(pack), ..*pack }).collect();
        let (mut turned, mut packs) =
            (vec![Vec::new(), images.iter().map(|pack| pack.x).collect()], vec![Vec::new(), points]);
        for entry in 2..=last {
            let (from, is_turned) = step_to(entry);
            let mut next = packs[from].clone();
            match (entry, is_turned) {
                (2, _) => adder.double(&mut next),
                (_, true) => adder.add(&mut next, &images),
                (_, false) => adder.add(&mut next, &packs[1]),
            }
            turned.push(next.iter().map(turn).collect());
            packs.push(next);
        }
        Self { packs, turned }
    }
}

/// [`Multiples`] at rest, so that each lane can take its own: first entry 0 of each point, then entry 1, and so on.
struct Table<C: Curve> {
    entries: Vec<Entry<C>>,
    points: usize,
}

impl<C: Curve> Table<C> {
    #[inline(never)]
    fn new(Multiples { packs, turned }: Multiples<C>) -> Self {
        let (zero, points) = (C::Base::STORED_ZERO, packs[1].len() * C::Base::WIDTH);
        let mut entries = [Entry { x: [zero; 3], y: zero, is_infinite: true }].repeat(packs.len() * points);
        let multiples = packs.iter().flatten().zip(turned.iter().flatten());
        for ((pack, turned), entries) in multiples.zip(entries[points..].chunks_mut(C::Base::WIDTH)) {
            pack.x.scatter(entries, |entries, lane| &mut entries[lane].x[0]);
            turned.scatter(entries, |entries, lane| &mut entries[lane].x[1]);
            // 1 + β + β² = 0.
            (-(pack.x + turned)).reduce().scatter(entries, |entries, lane| &mut entries[lane].x[2]);
            pack.y.scatter(entries, |entries, lane| &mut entries[lane].y);
            entries.iter_mut().enumerate().for_each(|(lane, entry)| entry.is_infinite = pack.infinite >> lane & 1 == 1);
        }
        Self { entries, points }
    }

    /// Fills `addends` with one window of the term in one place of each row.
    #[inline(never)]
    fn look_up(&self, rows: &[&[Multiple]], place: usize, window: usize, addends: &mut [Pack<C>]) {
        const { assert!(C::Base::WIDTH <= 4) };
        for (rows, addend) in rows.chunks(C::Base::WIDTH).zip(addends) {
            let (mut found, mut infinite, mut negative) = ([(&self.entries[0], 0); 4], 0, 0);
            for lane in 0..C::Base::WIDTH {
                let term = rows.in_lane(lane).get(place);
                let (base, digit) = term.map_or((0, Digit::ZERO), |term| (term.base, term.digits.digits[window]));
                found[lane] = (&self.entries[digit.entry() * self.points + base as usize], digit.turns());
                infinite |= LaneMask::from(found[lane].0.is_infinite) << lane;
                negative |= LaneMask::from(digit.is_negative()) << lane;
            }
            addend.infinite = infinite;
            if infinite != C::Base::ALL {
                addend.x = C::Base::gather(|lane| &found[lane].0.x[found[lane].1]);
                let y = C::Base::gather(|lane| &found[lane].0.y);
                addend.y = C::Base::select(negative, &-y, &y);
            }
        }
    }
}

/// The points of some rising numbers.
fn load<C: Curve>(points: &[Point<C>], bases: &[u32], adder: &mut Adder<C>) -> Vec<Pack<C>> {
    let mut loaded: Vec<_> = bases.iter().map(|base| points[(base & !OVER_SEED) as usize]).collect();
    let divided = &mut loaded[bases.partition_point(|&base| base < OVER_SEED)..];
    if C::Base::DEGREE == 2 && !divided.is_empty() {
        divided.copy_from_slice(&Pack::store_all(&over_seed(Pack::load_all(divided), adder), divided.len()));
    }
    Pack::load_all(&loaded)
}

/// The sum of each row, for up to [`ROWS`] rows of falling length. `bases` gives the number of each term's point.
pub async fn sums<C: Curve>(points: &[Point<C>], bases: &[u32], rows: &[&[Multiple]], work: Work<'_>) -> Vec<Point<C>> {
    let (terms, packs) = (rows.iter().copied().flatten(), rows.len().div_ceil(C::Base::WIDTH));
    let windows = terms.clone().map(|term| term.digits.length).max().unwrap_or(0);
    // Long scalars need the whole table.
    let digits = terms.flat_map(|term| &term.digits.digits[..term.digits.length]);
    let last = if windows > 1 { ENTRIES - 1 } else { digits.map(|digit| digit.entry()).fold(1, usize::max) };
    let mut adder = Adder::new(packs.max(bases.len().div_ceil(C::Base::WIDTH)));
    let table = Table::new(Multiples::new(load(points, bases, &mut adder), last, &mut adder));
    let [mut sums, mut addends] = [(); 2].map(|()| [Pack::infinity()].repeat(packs));
    for window in (0..windows).rev() {
        (1..WIDTH).for_each(|_| adder.double(&mut sums));
        table.look_up(rows, 0, window, &mut addends);
        adder.double_and_add(&mut sums, &mut addends);
        for place in 1..rows[0].len() {
            let rows =
                &rows[..rows.partition_point(|row| row.len() > place).next_multiple_of(C::Base::WIDTH).min(rows.len())];
            table.look_up(rows, place, window, &mut addends);
            adder.add(&mut sums, &addends[..rows.len().div_ceil(C::Base::WIDTH)]);
        }
        work.advance(1.0 / windows as f64).await;
    }
    Pack::store_all(&sums, rows.len())
}
