//! Sums of 64-bit products in assembly. LLVM copies each product out of `rdx:rax` before it adds it, which takes up
//! to half as many instructions again.

#![expect(unsafe_code, reason = "assembly")]

use core::arch::asm;

#[inline(always)]
pub fn add_product(sum: i128, a: i64, b: i64) -> i128 {
    let (mut low, mut high) = (sum as u64, (sum >> 64) as i64);
    // SAFETY: every x86-64 processor has these instructions, and they touch only the flags and the declared registers.
    unsafe {
        asm!(
            "imul {b}", "add {low}, rax", "adc {high}, rdx",
            b = in(reg) b, low = inout(reg) low, high = inout(reg) high, inout("rax") a => _, out("rdx") _,
            options(nomem, nostack),
        );
    }
    i128::from(high) << 64 | i128::from(low)
}

#[inline(always)]
pub fn add_high_product(mut sum: i64, a: i64, b: i64) -> i64 {
    // SAFETY: as above.
    unsafe {
        asm!(
            "imul {b}", "add {sum}, rdx",
            b = in(reg) b, sum = inout(reg) sum, inout("rax") a => _, out("rdx") _,
            options(nomem, nostack),
        );
    }
    sum
}
