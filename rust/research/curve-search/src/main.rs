//! The search as a command.

use std::{
    error::Error,
    io::{self, Write, stdout},
    process::ExitCode,
};

use frumious_curve_search::{Curve, Effort, MAX_DISCRIMINANT, MAX_MODULUS_BITS, Search, fundamental_discriminants};
use num_bigint::{BigInt, BigUint};
use pico_args::Arguments;

const USAGE: &str = "Usage: curve-search PRIME [--down-to DISCRIMINANT | --choose DISCRIMINANT] [--effort BITS]";
/// Where the paper's search ends.
const DOWN_TO: u32 = 388;

struct Request {
    modulus: BigInt,
    down_to: Option<u32>,
    chosen: Option<u32>,
    effort: Option<u32>,
}

fn help() -> String {
    format!(
        "{USAGE}

Lists the curves over a prime field that have complex multiplication by a small discriminant, and which are secure.

  PRIME      Of up to {MAX_MODULUS_BITS} bits: decimal, or hexadecimal after 0x
  --down-to  The last discriminant to try, down to -{MAX_DISCRIMINANT} (default -{DOWN_TO})
  --choose   Print the equation, subgroup, eigenvalue and GLV basis of each curve of this discriminant
  --effort   Split every composite of up to this many bits, at most {} (default {})

In an order, p253 is a prime of 253 bits, and c200 a composite of 200 that was beyond the effort.",
        Effort::MAX,
        Effort::default().bits()
    )
}

fn parse(mut arguments: Arguments) -> Result<Request, String> {
    // A discriminant is taken with or without its sign, and with the minus of a typeset page.
    let mut option = |name: &'static str, signs: &[char]| {
        let refusal = || format!("{name} takes a whole number.");
        let text: Option<String> = arguments.opt_value_from_str(name).map_err(|_| refusal())?;
        text.map(|text| text.trim().trim_start_matches(signs).parse().map_err(|_| refusal())).transpose()
    };
    let (down_to, chosen) = (option("--down-to", &['-', '−'])?, option("--choose", &['-', '−'])?);
    let effort = option("--effort", &[])?;
    if down_to.is_some() && chosen.is_some() {
        return Err("Give --down-to or --choose, not both.".into());
    }
    if down_to.is_some_and(|last| !(3..=MAX_DISCRIMINANT).contains(&last)) {
        return Err(format!("--down-to takes a discriminant from -3 to -{MAX_DISCRIMINANT}."));
    }
    let words: Vec<_> = arguments.finish().iter().map(|word| word.to_string_lossy().trim().to_lowercase()).collect();
    let modulus = match (&words[..], words.iter().find(|word| word.starts_with("--"))) {
        (_, Some(option)) => return Err(format!("The option {option} is unknown, or given twice.")),
        ([word], _) if word.starts_with("0x") => BigUint::parse_bytes(&word.as_bytes()[2..], 16),
        ([word], _) => word.parse().ok(),
        _ => return Err("Give one prime.".into()),
    };
    let modulus = modulus.ok_or("The prime must be a positive number: decimal, or hexadecimal after 0x.")?.into();
    Ok(Request { modulus, down_to, chosen, effort })
}

fn verdict(curve: &Curve) -> &'static str {
    match (curve.is_secure, curve.is_twist_secure) {
        (true, true) => "curve and twist",
        (true, false) => "curve only",
        (false, _) => "no",
    }
}

fn write_row(output: &mut impl Write, curve: &Curve) -> io::Result<()> {
    let bits = curve.security_bits().map_or("?".into(), |bits| bits.to_string());
    writeln!(output, "{:>6}  {bits:>4}  {:<15}  {}", -i64::from(curve.discriminant), verdict(curve), curve.factors)
}

fn write_details(output: &mut impl Write, curve: &Curve) -> io::Result<()> {
    let mut line = |name: &str, value: String| writeln!(output, "{name:<12}  {value}");
    line("equation", curve.equation.to_string())?;
    line("j-invariant", curve.j_invariant.to_string())?;
    line("order", curve.order.to_string())?;
    line("factors", curve.factors.to_string())?;
    line("secure", verdict(curve).into())?;
    let subgroup = match curve.subgroup() {
        Ok(subgroup) => subgroup,
        Err(cause) => return line("subgroup", cause.to_string()),
    };
    let (pair, (s, n)) = (|[x, y]: &[BigInt; 2]| format!("({x}, {y})"), subgroup.endomorphism);
    line("subgroup", subgroup.order.to_string())?;
    line("cofactor", subgroup.cofactor.to_string())?;
    line("generator", pair(&subgroup.generator))?;
    line("endomorphism", format!("psi^2{} + {n} = 0", if s == 1 { " + psi" } else { "" }))?;
    line("eigenvalue", subgroup.eigenvalue.to_string())?;
    line("GLV basis", subgroup.basis.each_ref().map(pair).join(", "))
}

fn run(mut arguments: Arguments, output: &mut impl Write) -> Result<(), Box<dyn Error>> {
    if arguments.contains(["-h", "--help"]) {
        return Ok(writeln!(output, "{}", help())?);
    }
    let request = parse(arguments).map_err(|cause| format!("{cause}\n{USAGE}"))?;
    let effort = request.effort.map(|bits| Effort::new(bits.into())).transpose()?;
    let search = Search::new(request.modulus, effort.unwrap_or_default())?;
    if let Some(chosen) = request.chosen {
        let curves = search.curves(chosen)?;
        if curves.is_empty() {
            let remedy = "Run without --choose to list the discriminants that have one.";
            return Err(format!("No ordinary curve over this field has the discriminant -{chosen}. {remedy}").into());
        }
        for (i, curve) in curves.iter().enumerate() {
            write!(output, "{}", if i == 0 { "" } else { "\n" })?;
            write_details(output, curve)?;
        }
        return Ok(());
    }
    writeln!(output, "    -D  Bits  Secure           Order")?;
    for discriminant in fundamental_discriminants(request.down_to.unwrap_or(DOWN_TO)) {
        search.curves(discriminant)?.iter().try_for_each(|curve| write_row(output, curve))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run(Arguments::from_env(), &mut stdout()) else { return ExitCode::SUCCESS };
    // A reader such as `head` has had enough.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("{error}");
    ExitCode::FAILURE
}
