//! The generator as a command.

use std::process::Command;

/// Whether it succeeded, and what it wrote to its output and to its error stream.
fn run(arguments: &[&str]) -> (bool, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_frumious-pmns")).args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn prints_a_module_for_a_prime_in_either_base() {
    let expected = (true, include_str!("../../src/systems/bls12_381_fr.rs").replace('\r', ""), String::new());
    let decimal = "52435875175126190479447740508185965837690552500527637822603658699938581184513\r\n";
    assert_eq!(run(&["--word-bits=64", decimal]), expected);
    assert_eq!(run(&["0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001", "--delta", "3"]), expected);
}

#[test]
fn names_the_cause_of_a_failure_and_prints_nothing_else() {
    for (arguments, cause) in [
        (&[][..], "Give one prime"),
        (&["19", "23"], "Give one prime"),
        (&["fffb"], "hexadecimal after 0x"),
        (&["-19"], "positive number"),
        (&["21"], "not a prime"),
        (&["22"], "even"),
        (&["19", "--delta", "-1"], "--delta takes a whole number"),
        (&["19", "--delta"], "--delta takes a whole number"),
        (&["19", "--words", "32"], "--words is unknown"),
        (&["19", "--word-bits", "16", "--delta", "9999"], "Ask for a smaller delta"),
    ] {
        let (success, output, error) = run(arguments);
        assert!(!success && output.is_empty() && error.contains(cause), "{arguments:?}: {error}");
    }
}
