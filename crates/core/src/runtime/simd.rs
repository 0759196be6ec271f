//! Vector instruction sets, chosen at run time.

use std::sync::LazyLock;

/// The widest vector instructions that engines may use. Every level gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Simd {
    /// Plain 64-bit words.
    Portable,
    /// 256-bit vectors on x86-64, with the instructions that count and shift bits.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
}

impl Simd {
    /// The widest level that this processor supports.
    #[inline]
    pub fn detect() -> Self {
        static WIDEST: LazyLock<Simd> = LazyLock::new(Simd::ask_processor);
        *WIDEST
    }

    fn ask_processor() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
                return if has!("avx512f") && has!("avx512bw") { Self::Avx512 } else { Self::Avx2 };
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

/// Runs `work` with the instructions of `simd`, as far as the processor has them, and tells it the
/// level. It is compiled once for each, so it and all that it calls must be `#[inline(always)]`.
#[inline(always)]
#[allow(unsafe_code)]
pub fn run_wide<T>(simd: Simd, work: impl FnOnce(Simd) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if simd.min(Simd::detect()) == Simd::Avx512 {
        #[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx512<T>(work: impl FnOnce(Simd) -> T) -> T {
            work(Simd::Avx512)
        }
        // SAFETY: the processor was just found to have these instructions.
        return unsafe { avx512(work) };
    }
    run(simd, work)
}

/// [`run_wide`] without the copy for 512-bit vectors, for work that doesn't fill them.
#[inline(always)]
#[allow(unsafe_code)]
pub fn run<T>(simd: Simd, work: impl FnOnce(Simd) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if simd.min(Simd::detect()) >= Simd::Avx2 {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn avx2<T>(work: impl FnOnce(Simd) -> T) -> T {
            work(Simd::Avx2)
        }
        // SAFETY: the processor was just found to have these instructions.
        return unsafe { avx2(work) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = simd;
    work(Simd::Portable)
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
