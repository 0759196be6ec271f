//! Vector instruction sets, chosen at run time.

/// The widest vector instructions that engines may use. Every level gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Simd {
    /// Plain 64-bit words.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
}

impl Simd {
    /// The widest level that this processor supports.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if !has!("bmi1") {
                return Self::Portable;
            }
            if has!("avx512f") && has!("avx512bw") {
                return Self::Avx512;
            }
            if has!("avx2") {
                return Self::Avx2;
            }
        }
        Self::Portable
    }
}

#[doc(hidden)]
impl Simd {
    pub fn supported() -> Vec<Self> {
        let all = [Self::Portable, Self::Avx2, Self::Avx512];
        all.into_iter().filter(|&level| level <= Self::detect()).collect()
    }
}

/// Runs `work`, which must be inlined, with 256-bit vectors and the instructions that count and
/// shift bits, where `simd` allows them and the processor has them.
#[inline(always)]
#[allow(unsafe_code)]
pub fn with_bit_instructions<T>(simd: Simd, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if simd >= Simd::Avx2
            && has!("avx2")
            && has!("bmi1")
            && has!("bmi2")
            && has!("lzcnt")
            && has!("popcnt")
        {
            // SAFETY: the processor was just found to have these instructions.
            return unsafe { run(work) };
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = simd;
    work()
}

/// Starts loading `item` into the cache, without waiting for it.
#[inline(always)]
#[allow(unsafe_code)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor writes.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(item);
}
