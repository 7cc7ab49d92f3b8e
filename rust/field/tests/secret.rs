//! Erasure.

use frumious_field::erase;
use frumious_testing::test;

#[test]
fn every_value_is_overwritten() {
    for length in 0..=33 {
        let mut values = vec![[7u32; 9]; length];
        erase(&mut values, [1; 9]);
        assert_eq!(values, vec![[1; 9]; length]);
    }
}
