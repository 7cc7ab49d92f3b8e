//! Products of polynomials, with their external reduction.

use crate::word::Word;

/// A polynomial whose coefficients take two words each.
pub type Wide<T, const N: usize> = [<T as Word>::Wide; N];

/// The external reduction of a product. `column(k, sum)` adds its coefficient of degree `k` to a sum.
#[inline(always)]
fn reduce_degree<T: Word, const N: usize>(
    external: &[i8; N],
    column: impl Fn(usize, T::Wide) -> T::Wide,
) -> Wide<T, N> {
    let mut halves = [[T::splat_wide(0); N]; 2];
    // From the top down, and each low column as soon as a sparse E is done with it: few sums are open at a time.
    unrolled!(i < N => {
        let low = N - 1 - i;
        if let Some(k) = low.checked_sub(1) {
            let top = column(N + k, halves[1][k]);
            unrolled!(j < N => if external[j] != 0 {
                let sum = &mut halves[(k + j) / N][(k + j) % N];
                *sum = T::add_wide(*sum, external[j], top);
            });
        }
        halves[0][low] = column(low, halves[0][low]);
    });
    halves[0]
}

/// `sum` plus the product of `factors(i, j)` for each `i + j = k`, with `i < j < N`.
#[inline(always)]
fn add_pairs<T: Word, const N: usize>(mut sum: T::Wide, k: usize, factors: impl Fn(usize, usize) -> [T; 2]) -> T::Wide {
    unrolled!(i < N => if 2 * i < k && k - i < N {
        let [a, b] = factors(i, k - i);
        sum = T::add_product(sum, a, b);
    });
    sum
}

/// `a·b mod E`.
#[inline(always)]
pub fn product<T: Word, const N: usize>(a: &[T; N], b: &[T; N], external: &[i8; N]) -> Wide<T, N> {
    if T::KARATSUBA {
        return karatsuba(a, b, external);
    }
    // Row i is Xⁱ·b mod E, so the external reduction happens on single words, and before the products.
    let mut rows = [*b; N];
    unrolled!(i < N => if i > 0 {
        let last = rows[i - 1];
        unrolled!(j < N => {
            let wrapped = last[N - 1].mul(T::splat(external[j].into()));
            rows[i][j] = if j > 0 { wrapped.add(last[j - 1]) } else { wrapped };
        });
    });
    let mut sums = [T::splat_wide(0); N];
    unrolled!(j < N => unrolled!(i < N => sums[j] = T::add_product(sums[j], rows[i][j], a[i])));
    sums
}

/// Scott's form, in "Missing a trick: Karatsuba variations": `aᵢbⱼ + aⱼbᵢ = (aᵢ - aⱼ)(bⱼ - bᵢ) + aᵢbᵢ + aⱼbⱼ`.
#[inline(always)]
fn karatsuba<T: Word, const N: usize>(a: &[T; N], b: &[T; N], external: &[i8; N]) -> Wide<T, N> {
    // Entry k sums the aᵢbᵢ with i ≤ k.
    let mut diagonal = [T::splat_wide(0); N];
    unrolled!(i < N => diagonal[i] = T::add_product(diagonal[i.saturating_sub(1)], a[i], b[i]));
    reduce_degree::<T, N>(
        external,
        #[inline(always)]
        |k, sum| {
            let own = if k < N { diagonal[k] } else { T::add_wide(diagonal[N - 1], -1, diagonal[k - N]) };
            add_pairs::<T, N>(T::add_wide(sum, 1, own), k, |i, j| [a[i].sub(a[j]), b[j].sub(b[i])])
        },
    )
}

/// `a² mod E`.
#[inline(always)]
pub fn square<T: Word, const N: usize>(a: &[T; N], external: &[i8; N]) -> Wide<T, N> {
    reduce_degree::<T, N>(
        external,
        #[inline(always)]
        |k, sum| {
            let sum = if k % 2 == 0 { T::add_product(sum, a[k / 2], a[k / 2]) } else { sum };
            add_pairs::<T, N>(sum, k, |i, j| [a[i].add(a[i]), a[j]])
        },
    )
}
