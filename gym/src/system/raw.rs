//! The instructions of x86-64 that have no safe wrapper.
#![allow(unsafe_code)]

/// Returns `false`, and does nothing, if the processor lacks AVX2.
pub fn copy_rows_with_avx2(levels: &[u8], stride: usize, width: usize, window: &mut [f32]) -> bool {
    #[target_feature(enable = "avx2")]
    fn copy(levels: &[u8], stride: usize, width: usize, window: &mut [f32]) {
        super::copy_rows_in_blocks(levels, stride, width, window);
    }
    if !is_x86_feature_detected!("avx2") {
        return false;
    }
    // SAFETY: the processor has AVX2, which is all that `copy` requires.
    unsafe { copy(levels, stride, width, window) };
    true
}

#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    let start = values.as_ptr().cast::<i8>();
    for offset in (0..size_of_val(values)).step_by(64) {
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) };
    }
}
