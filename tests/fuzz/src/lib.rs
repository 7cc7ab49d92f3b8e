//! A mutation fuzzer for stable Rust. A parser may accept or refuse a mutant, but it must not panic, take long or
//! allocate much. A mutant that is refused in new words has reached new code, and is mutated further.
//!
//! `cargo test -p frumious-fuzz` tries a fixed sequence of mutants. With `FUZZ_SECONDS=600` each target runs that long,
//! and `FUZZ_SEED` picks another sequence. An input that fails is written to the temporary folder.

mod allocations;
mod mutate;

use std::{
    collections::HashSet,
    env, fs,
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Duration, Instant},
};

use frumious_testing::{Rng, rng};

/// No seed is near a megabyte, and a reader's piece is one.
const MOST_BYTES: usize = 64 << 20;
const MOST_TIME: Duration = Duration::from_secs(10);

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// Feeds `parse` with `mutants` changed copies of a `seed` that it accepts. It refuses with a message.
pub fn fuzz(name: &str, seed: &[u8], mutants: usize, parse: &dyn Fn(&[u8]) -> Result<(), String>) {
    assert_eq!(parse(seed), Ok(()), "the seed of {name} must be valid");
    let (mut rng, start, seconds) = (rng(setting("FUZZ_SEED").unwrap_or(0)), Instant::now(), setting("FUZZ_SECONDS"));
    let (mut corpus, mut refusals) = (vec![seed.to_vec()], HashSet::new());
    for _ in (0..).take_while(|&tried| seconds.map_or(tried < mutants, |most| start.elapsed().as_secs() < most)) {
        let mut input = corpus[if rng.r#gen() { 0 } else { rng.gen_range(0..corpus.len()) }].clone();
        (0..rng.gen_range(1..=3)).for_each(|_| mutate::once(&mut input, &mut rng));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let began = Instant::now();
            let (outcome, bytes) = allocations::largest_during(|| parse(&input));
            assert!(bytes <= MOST_BYTES, "it allocated {bytes} bytes at once");
            assert!(began.elapsed() <= MOST_TIME, "it took {:?}", began.elapsed());
            outcome
        }));
        match outcome {
            Ok(Ok(())) => {}
            Ok(Err(message)) => corpus.extend(refusals.insert(message.replace(char::is_numeric, "")).then_some(input)),
            Err(_) => {
                let path = env::temp_dir().join(format!("frumious-fuzz-{name}"));
                fs::write(&path, input).expect("the temporary folder takes a file");
                panic!("{name} fails on {}", path.display());
            }
        }
    }
    assert!(!refusals.is_empty(), "{name} refused no mutant");
}
