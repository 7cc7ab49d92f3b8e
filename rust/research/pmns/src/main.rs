//! The generator as a command.

use std::{
    error::Error,
    io::{Write, stdout},
    process::ExitCode,
};

use frumious_pmns::generator::{Request, generate};
use num_bigint::BigUint;
use pico_args::Arguments;

const USAGE: &str = "Usage: frumious-pmns PRIME [--word-bits BITS] [--delta ADDITIONS]";
const HELP: &str = "Finds a polynomial modular number system, proves its bounds, and prints it as a Rust module.

  PRIME        An odd prime of up to 768 bits: decimal, or hexadecimal after 0x
  --word-bits  The size of a coefficient, from 16 to 64 (default 64)
  --delta      The least number of additions that may precede a product (default 1)";

fn parse(mut arguments: Arguments) -> Result<Request, String> {
    let mut option = |name: &'static str, default: u32| match arguments.opt_value_from_str(name) {
        Ok(value) => Ok(value.unwrap_or(default)),
        Err(_) => Err(format!("{name} takes a whole number, from 0 to {}.", u32::MAX)),
    };
    let (word_bits, delta) = (option("--word-bits", 64)?, option("--delta", 1)?);
    let rest: Vec<_> = arguments.finish().iter().map(|text| text.to_string_lossy().trim().to_lowercase()).collect();
    if let Some(unknown) = rest.iter().find(|text| text.starts_with("--")) {
        return Err(format!("The option {unknown} is unknown, or given twice."));
    }
    let [prime] = &rest[..] else { return Err("Give one prime.".into()) };
    let (digits, radix) = prime.strip_prefix("0x").map_or((&prime[..], 10), |digits| (digits, 16));
    let modulus = BigUint::parse_bytes(digits.as_bytes(), radix);
    let modulus = modulus.ok_or("The prime must be a positive number: decimal, or hexadecimal after 0x.")?;
    Ok(Request { modulus, word_bits, delta })
}

fn run(mut arguments: Arguments) -> Result<(), Box<dyn Error>> {
    if arguments.contains(["-h", "--help"]) {
        return Ok(writeln!(stdout(), "{USAGE}\n\n{HELP}")?);
    }
    let request = parse(arguments).map_err(|cause| format!("{cause}\n{USAGE}"))?;
    Ok(write!(stdout(), "{}", generate(&request)?)?)
}

fn main() -> ExitCode {
    run(Arguments::from_env())
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
