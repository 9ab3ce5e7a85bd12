//! What makes a step fast on a real machine: the allocator, vector instructions and the cache.

#[cfg(target_arch = "x86_64")]
mod raw;

use crate::observer::layout::value_of;

/// A round makes many small allocations, which cost more with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Whole blocks become vector instructions. Even the smallest window is wider than one.
const BLOCK: usize = 16;

/// Fills each row of `window`, which has `width` values, from rows that start `stride` apart.
pub fn copy_rows(levels: &[u8], stride: usize, width: usize, window: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if raw::copy_rows_with_avx2(levels, stride, width, window) {
        return;
    }
    copy_rows_in_blocks(levels, stride, width, window);
}

#[inline(always)]
fn copy_rows_in_blocks(levels: &[u8], stride: usize, width: usize, mut window: &mut [f32]) {
    let mut from = 0;
    while let Some(values) = window.split_off_mut(..width) {
        let levels = &levels[from..from + width];
        for (levels, values) in levels.as_chunks().0.iter().zip(values.as_chunks_mut().0) {
            convert(levels, values);
            // Without this, the compiler unrolls the loop for rows far longer than these.
            std::hint::black_box(());
        }
        // The last block overlaps the one before it.
        if let Some((levels, values)) = levels.last_chunk().zip(values.last_chunk_mut()) {
            convert(levels, values);
        }
        from += stride;
    }
}

#[inline(always)]
fn convert(levels: &[u8; BLOCK], values: &mut [f32; BLOCK]) {
    *values = levels.map(value_of);
}

/// A hint that `values` will soon be used.
#[inline(always)]
pub fn prefetch<T>(_values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    raw::prefetch(_values);
}
