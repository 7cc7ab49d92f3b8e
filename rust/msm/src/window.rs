//! Some windows of an MSM: filling their buckets, and reducing them.
//!
//! The usual running sum over the buckets is one long chain, which cannot be batched. Here bucket `row·C + column` is
//! added to a sum for its row and to one for its column, for the same two additions a bucket. Those few sums then go
//! to each bit that is set in `row·C` or in `column`.

use std::ops::Range;

use frumious_curve::form::Form;
use frumious_field::Integer;
use frumious_work::Work;

use crate::{Int, Term, scalar::Window, slots::Slots};

/// The points between two pauses: a few milliseconds.
const STRIDE: usize = 4096;

/// Where the buckets and the lines of one window lie among those of its task.
struct Layout {
    window: Window,
    /// Slot `buckets.start + d - 1` is for digits of size `d`.
    buckets: Range<usize>,
    /// The columns, then the rows.
    lines: Range<usize>,
    column_bits: u32,
}

fn layouts(windows: &[(Window, Range<usize>)]) -> (Vec<Layout>, usize, usize) {
    let (mut buckets, mut lines) = (0, 0);
    let layouts = windows.iter().map(|&(window, _)| {
        let (largest_digit, column_bits, first) = (1 << (window.width - 1), window.width / 2, (buckets, lines));
        buckets += largest_digit;
        lines += (1 << column_bits) + (largest_digit >> column_bits) + 1;
        Layout { window, buckets: first.0..buckets, lines: first.1..lines, column_bits }
    });
    (layouts.collect(), buckets, lines)
}

/// Pairs `(b, S)` such that the sum of `2^b · S` is that of each base times its digits in these windows.
pub(crate) async fn bit_sums<F: Form>(
    terms: &[Term<'_, F>],
    windows: &[(Window, Range<usize>)],
    work: Work<'_>,
) -> Vec<(usize, F::Point)> {
    let (layouts, bucket_count, line_count) = layouts(windows);
    let arrivals: usize = windows.iter().map(|(_, range)| range.len()).sum();

    let mut buckets = Slots::<F>::new(bucket_count, arrivals);
    for (layout, (_, range)) in layouts.iter().zip(windows) {
        for terms in terms[range.clone()].chunks(STRIDE) {
            fill(&mut buckets, terms, layout);
            work.advance(terms.len() as f64 / arrivals as f64).await;
        }
    }
    buckets.drain();

    let mut lines = Slots::<F>::new(line_count, 2 * bucket_count.min(arrivals));
    for layout in &layouts {
        for start in layout.buckets.clone().step_by(STRIDE) {
            spread(&mut lines, &buckets, start..layout.buckets.end.min(start + STRIDE), layout);
            work.advance(0.0).await;
        }
    }
    lines.drain();

    let mut bits = Slots::<F>::new(8 * Int::<F>::BYTES, 2 * line_count);
    for Layout { window, lines: range, column_bits, .. } in &layouts {
        for (slot, sum) in lines.sums(range.clone()) {
            let line = slot - range.start;
            let mut multiple = line.checked_sub(1 << column_bits).map_or(line, |row| row << column_bits);
            while multiple != 0 {
                bits.add_copy((window.start + multiple.trailing_zeros()) as usize, sum);
                multiple &= multiple - 1;
            }
        }
    }
    bits.finish()
}

/// Not inlined, like each hot loop: V8 moves to optimised code only when a function is called again.
#[inline(never)]
fn fill<F: Form>(buckets: &mut Slots<F>, terms: &[Term<F>], layout: &Layout) {
    for (base, scalar) in terms {
        let digit = scalar.digit(layout.window);
        if digit != 0 {
            buckets.add(layout.buckets.start + digit.unsigned_abs() as usize - 1, F::from_base(base, digit < 0));
        }
    }
}

#[inline(never)]
fn spread<F: Form>(lines: &mut Slots<F>, buckets: &Slots<F>, range: Range<usize>, layout: &Layout) {
    let columns = 1 << layout.column_bits;
    for (slot, sum) in buckets.sums(range) {
        let digit = slot - layout.buckets.start + 1;
        let (row, column) = (digit >> layout.column_bits, digit & (columns - 1));
        if column != 0 {
            lines.add_copy(layout.lines.start + column, sum);
        }
        if row != 0 {
            lines.add_copy(layout.lines.start + columns + row, sum);
        }
    }
}
