//! From rank-1 constraints to PLONK gates, in the order in which snarkjs lays them out.

use std::collections::VecDeque;

use ark_ff::PrimeField;
use frumious_formats::{Error, Source, r1cs::R1csFile};
use frumious_snark::{
    PairingCurve,
    family::{ArkScalar, ark_from_integer},
};
use frumious_work::Work;

/// `qM·a·b + qL·a + qR·b + qO·c + qC = 0`. A wire that is not used carries signal 0, which the prover sets to zero.
pub struct Gate<F> {
    pub wires: [u32; 3],
    pub selectors: [F; 5],
    /// Whether `c` is a new signal, which the prover computes from this gate.
    pub is_addition: bool,
}

/// Terms by rising signal, without repeats. Signal 0 is the constant 1. A factor that cancels keeps its term.
type Sum<F> = Vec<(u32, F)>;

fn tidy<F: PrimeField>(sum: &mut Sum<F>) {
    sum.sort_unstable_by_key(|term| term.0);
    sum.dedup_by(|later, kept| {
        let is_repeat = later.0 == kept.0;
        if is_repeat {
            kept.1 += later.1;
        }
        is_repeat
    });
}

struct Compiler<'a, F> {
    next_signal: u32,
    emit: &'a mut dyn FnMut(Gate<F>),
}

impl<F: PrimeField> Compiler<'_, F> {
    /// A sum as `N` terms and a constant. Additions fold its two oldest terms until no more are left.
    fn fold<const N: usize>(&mut self, sum: &[(u32, F)]) -> ([(u32, F); N], F) {
        let (constant, terms) = if let [(0, constant), rest @ ..] = sum { (*constant, rest) } else { (F::ZERO, sum) };
        let mut queue = VecDeque::from(terms.to_vec());
        while queue.len() > N {
            let [(a, left), (b, right)] = [(); 2].map(|()| queue.pop_front().expect("more than one is left"));
            let selectors = [F::ZERO, -left, -right, F::ONE, F::ZERO];
            (self.emit)(Gate { wires: [a, b, self.next_signal], selectors, is_addition: true });
            queue.push_back((self.next_signal, F::ONE));
            self.next_signal += 1;
        }
        (std::array::from_fn(|i| queue.get(i).copied().unwrap_or_default()), constant)
    }

    fn require_zero(&mut self, sum: &[(u32, F)]) {
        let ([(a, left), (b, right), (c, out)], constant) = self.fold(sum);
        (self.emit)(Gate { wires: [a, b, c], selectors: [F::ZERO, left, right, out, constant], is_addition: false });
    }

    /// `A · B = C`. It leaves the sums empty.
    fn constraint(&mut self, sums: &mut [Sum<F>; 3]) {
        sums.iter_mut().for_each(tidy);
        match sums.each_ref().map(Vec::as_slice) {
            [[], _, c] | [_, [], c] => self.require_zero(c),
            [[(0, factor)], other, c] | [other, [(0, factor)], c] => {
                let scaled = other.iter().map(|&(signal, own)| (signal, own * factor));
                let mut sum = scaled.chain(c.iter().map(|&(signal, own)| (signal, -own))).collect();
                tidy(&mut sum);
                self.require_zero(&sum);
            }
            sums => {
                let [([(a, ka)], a0), ([(b, kb)], b0), ([(c, kc)], c0)] = sums.map(|sum| self.fold(sum));
                let selectors = [ka * kb, ka * b0, a0 * kb, -kc, a0 * b0 - c0];
                (self.emit)(Gate { wires: [a, b, c], selectors, is_addition: false });
            }
        }
        sums.iter_mut().for_each(Vec::clear);
    }
}

/// Hands each gate to `emit`. The first ones carry the public signals.
pub async fn compile<E: PairingCurve, S: Source + ?Sized>(
    circuit: &mut R1csFile<'_, S>,
    public: usize,
    emit: &mut dyn FnMut(Gate<ArkScalar<E>>),
    work: Work<'_>,
) -> Result<(), Error> {
    let (mut compiler, constraints) = (Compiler { next_signal: circuit.signals as u32, emit }, circuit.constraints);
    (1..=public as u32).for_each(|signal| compiler.require_zero(&[(signal, 1u8.into())]));
    let (mut terms, mut sums, mut row) = (circuit.terms::<E::Fr>(false, work)?, <[Sum<_>; 3]>::default(), 0);
    while let Some(batch) = terms.next().await? {
        for term in batch {
            (std::mem::replace(&mut row, term.row)..term.row).for_each(|_| compiler.constraint(&mut sums));
            sums[term.matrix].push((term.signal, ark_from_integer(&term.coefficient).expect("it is in range")));
        }
    }
    (row..constraints).for_each(|_| compiler.constraint(&mut sums));
    Ok(())
}
