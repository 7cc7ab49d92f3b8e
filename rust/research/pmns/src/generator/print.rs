//! A system as Rust source.

use std::fmt::{Display, Formatter, Result};

use super::{Parameters, Proven};

impl Display for Proven {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let system = self.parameters();
        let Parameters { modulus, word_bits, gamma, external, rho, delta, digit_bits, radix, .. } = system;
        let (n, bits) = (external.len(), modulus.bits());
        writeln!(out, "//! A {bits}-bit prime in {n} words of {word_bits} bits, with E = {}.", polynomial(external))?;
        writeln!(out, "//! Written by `frumious-pmns`, which proved its bounds for δ = {delta}. Do not edit.\n")?;
        writeln!(out, "frumious_pmns::system! {{")?;
        writeln!(out, "    modulus: \"{modulus:x}\",\n    word_bits: {word_bits},\n    degree: {n},")?;
        writeln!(out, "    gamma: \"{gamma:x}\",\n    external: {external:?},")?;
        writeln!(out, "    rho: {rho},\n    delta: {delta},")?;
        table(out, "basis", &system.basis)?;
        table(out, "minus_inverse", &system.minus_inverse)?;
        table(out, "rounded_inverse", &system.rounded_inverse)?;
        writeln!(out, "    digit_bits: {digit_bits},")?;
        table(out, "digits", &system.digits)?;
        writeln!(out, "    radix: {radix:?},\n}}")
    }
}

fn table(out: &mut Formatter, name: &str, rows: &[Vec<i64>]) -> Result {
    writeln!(out, "    {name}: [")?;
    rows.iter().try_for_each(|row| writeln!(out, "        {row:?},"))?;
    writeln!(out, "    ],")
}

fn polynomial(external: &[i8]) -> String {
    let terms = external.iter().enumerate().rev().filter(|(_, e)| **e != 0).map(|(degree, e)| {
        let size = if e.unsigned_abs() == 1 && degree > 0 { String::new() } else { e.unsigned_abs().to_string() };
        let power = if degree > 1 { format!("X^{degree}") } else { "X".repeat(degree) };
        format!(" {} {size}{power}", if *e > 0 { '-' } else { '+' })
    });
    format!("X^{}{}", external.len(), terms.collect::<String>())
}
