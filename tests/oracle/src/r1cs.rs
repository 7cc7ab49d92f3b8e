//! circom's `.r1cs` as an arkworks circuit. It shares no code with frumious, and trusts its input.

use ark_ff::PrimeField;
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, LinearCombination, SynthesisError, Variable};

pub struct R1cs(pub Vec<u8>);

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length).expect("the file is whole")
    }

    fn number(&mut self, width: usize) -> usize {
        self.bytes(width).iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
    }
}

impl R1cs {
    fn section(&self, wanted: usize) -> Reader<'_> {
        let mut file = Reader(&self.0[12..]);
        loop {
            let (id, length) = (file.number(4), file.number(8));
            let body = file.bytes(length);
            if id == wanted {
                return Reader(body);
            }
        }
    }
}

impl<F: PrimeField> ConstraintSynthesizer<F> for R1cs {
    fn generate_constraints(self, system: ConstraintSystemRef<F>) -> Result<(), SynthesisError> {
        let mut header = self.section(1);
        let width = header.number(4);
        header.bytes(width);
        let (wires, public) = (header.number(4), header.number(4) + header.number(4));
        // The private inputs and the labels.
        header.bytes(12);

        let unknown = || Err(SynthesisError::AssignmentMissing);
        let mut variables = vec![Variable::One];
        for wire in 1..wires {
            variables.push(match wire <= public {
                true => system.new_input_variable(unknown)?,
                false => system.new_witness_variable(unknown)?,
            });
        }
        let mut body = self.section(2);
        for _ in 0..header.number(4) {
            let [a, b, c] = [(); 3].map(|()| {
                (0..body.number(4)).fold(LinearCombination::zero(), |sum, _| {
                    let variable = variables[body.number(4)];
                    sum + (F::from_le_bytes_mod_order(body.bytes(width)), variable)
                })
            });
            system.enforce_r1cs_constraint(|| a, || b, || c)?;
        }
        Ok(())
    }
}
