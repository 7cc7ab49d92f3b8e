//! A form's rows against big integers, in the longest chains that it allows.

use frumious_field::{PrimeField, factor::Factor};
use frumious_testing::to_big;
use num_bigint::BigUint;

use super::for_pairs;

fn made<F: PrimeField, X: Factor<F>>(make: impl FnOnce(&mut [X; 1])) -> [X; 1] {
    let mut row = [X::blank()];
    make(&mut row);
    row
}

fn written<F: PrimeField, X: Factor<F>>([factor]: &[X; 1]) -> F {
    let mut pack = F::zero();
    factor.write(&mut pack);
    pack
}

pub fn check<F: PrimeField, X: Factor<F>>() {
    let (p, scale) = (to_big(&F::MODULUS), BigUint::from(X::SCALE));
    let set = |pack: F| made::<F, X>(|[factor]| factor.set(&pack));
    let product = |a: &[X], b: &[X]| made::<F, X>(|row| X::products(a, b, row));
    let inverse_square = F::from_u64(X::SCALE.pow(2)).invert();

    for_pairs::<F>(|a, b, expect| {
        let ab = product(&set(a.double()), &set(-b.double()));
        expect(written(&ab), &|a, b| 4u32 * a * (&p - b));
        let square = made::<F, X>(|row| X::squares(&ab, row));
        expect(written(&square), &|a, b| (4u32 * a * b * &scale).pow(2));

        for k in [1, 5].into_iter().filter(|&k| k <= X::MOST_K) {
            // (2a + 2b·u)(2b - 2a·u)
            let (x, y) = ([set(a.double()), set(b.double())], [set(b.double()), set(-a.double())]);
            let [mut c, mut d] = [[[X::blank()]; 2]; 2];
            let [c0, c1] = &mut c;
            X::quadratic_products(k, [&x[0], &x[1]], [&y[0], &y[1]], [c0, c1]);
            let real = |a: &BigUint, b: &BigUint| 4 * (1 + k) * a * b;
            let imaginary = |a: &BigUint, b: &BigUint| 4u32 * (b * b + a * (&p - a));
            expect(written(&c[0]), &real);
            expect(written(&c[1]), &imaginary);
            let [d0, d1] = &mut d;
            X::quadratic_squares(k, [&c[0], &c[1]], [d0, d1]);
            expect(written(&d[0]), &|a, b| (real(a, b).pow(2) + (&p - k) * imaginary(a, b).pow(2)) * scale.pow(2));
            expect(written(&d[1]), &|a, b| 2u32 * real(a, b) * imaginary(a, b) * scale.pow(2));
            let norm = made::<F, X>(|row| X::norms(k, [&x[0], &x[1]], row));
            expect(written(&norm), &|a, b| 4u32 * (a * a + k * b * b));
        }

        // Butterflies of products, whose difference is turned again and whose sum is reduced.
        let read = |pack: F| made::<F, X>(|[factor]| factor.read(&pack));
        let (twiddle, mut pair) = (read(*b * inverse_square), [read(*a), read(*b)]);
        for _ in 0..2 {
            let [mut sum, mut difference] = [X::blank(); 2];
            X::butterfly(&pair[0][0], &pair[1][0], [&mut sum, &mut difference]);
            pair = [made::<F, X>(|row| X::reduce_all(&[sum], row)), product(&[difference], &twiddle)];
        }
        let turned = |a: &BigUint, b: &BigUint| (a + &p - b) * b % &p;
        expect(written(&pair[0]), &|a, b| a + b + turned(a, b));
        expect(written(&pair[1]), &|a, b| (a + b + &p - turned(a, b)) * b);
    });
}
