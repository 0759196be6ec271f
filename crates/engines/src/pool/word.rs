//! Machine words of 64, 128, 256 and 512 lanes. Lane `i` stands for the subset whose bitmask is `i`.
#![allow(unsafe_code)]

use bytemuck::Pod;

use caniwin_core::runtime::Simd;

pub(super) trait Word: Pod {
    fn or(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Sets each lane that has a set lane among its subsets with one member fewer.
    fn parents(self) -> Self;
}

/// For each of the first six members, the lanes of a `u64` that have it.
const HAVING: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

impl Word for u64 {
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn parents(self) -> Self {
        (0..6).fold(0, |all, member| all | (self << (1 << member)) & HAVING[member])
    }
}

/// WebAssembly can't choose at run time: where a build has vectors, they are the portable word.
#[cfg(target_feature = "simd128")]
pub(super) type Portable = std::arch::wasm32::v128;
#[cfg(not(target_feature = "simd128"))]
pub(super) type Portable = u64;

/// How many numbers index the lanes of one word.
pub(super) fn lane_numbers(simd: Simd) -> u32 {
    match simd {
        Simd::Portable => 3 + size_of::<Portable>().ilog2(),
        Simd::Avx2 => 8,
        Simd::Avx512 => 9,
    }
}

#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::*;

    use super::{HAVING, Word};

    impl Word for v128 {
        #[inline(always)]
        fn or(self, other: Self) -> Self {
            v128_or(self, other)
        }

        #[inline(always)]
        fn and(self, other: Self) -> Self {
            v128_and(self, other)
        }

        #[inline(always)]
        fn xor(self, other: Self) -> Self {
            v128_xor(self, other)
        }

        #[inline(always)]
        fn parents(self) -> Self {
            let within_bytes =
                |member: usize| u64x2_shl(self, 1 << member).and(u64x2_splat(HAVING[member]));
            within_bytes(0)
                .or(within_bytes(1))
                .or(within_bytes(2))
                .or(u16x8_shl(self, 8))
                .or(u32x4_shl(self, 16))
                .or(u64x2_shl(self, 32))
                .or(u64x2_shuffle::<0, 2>(u64x2_splat(0), self))
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{HAVING, Word};

    macro_rules! bitwise {
        ($($method:ident = $intrinsic:ident),*) => {$(
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `Tiling::solve` uses each vector type only at its own level.
                unsafe { $intrinsic(self, other) }
            }
        )*};
    }

    impl Word for __m256i {
        bitwise!(or = _mm256_or_si256, and = _mm256_and_si256, xor = _mm256_xor_si256);

        #[inline(always)]
        fn parents(self) -> Self {
            // SAFETY: `Tiling::solve` uses this type only where the processor has AVX2.
            unsafe {
                let nibbles = _mm256_set1_epi8(15);
                let of_low = bytemuck::cast([PARENTS_IN_BYTE[0]; 2]);
                let of_high = bytemuck::cast([PARENTS_IN_BYTE[1]; 2]);
                _mm256_shuffle_epi8(of_low, self.and(nibbles))
                    .or(_mm256_shuffle_epi8(of_high, _mm256_srli_epi16::<4>(self).and(nibbles)))
                    .or(_mm256_slli_epi16::<8>(self))
                    .or(_mm256_slli_epi32::<16>(self))
                    .or(_mm256_slli_epi64::<32>(self))
                    .or(_mm256_bslli_epi128::<8>(self))
                    .or(_mm256_permute2x128_si256::<0x08>(self, self))
            }
        }
    }

    impl Word for __m512i {
        bitwise!(or = _mm512_or_si512, and = _mm512_and_si512, xor = _mm512_xor_si512);

        #[inline(always)]
        fn parents(self) -> Self {
            // SAFETY: `Tiling::solve` uses this type only where the processor has AVX-512.
            unsafe {
                let having = |member: usize| _mm512_set1_epi64(HAVING[member] as i64);
                let wide = _mm512_ternarylogic_epi64::<ANY>(
                    _mm512_bslli_epi128::<8>(self),
                    _mm512_maskz_shuffle_i64x2::<0b10_00_00_00>(0b1100_1100, self, self),
                    _mm512_maskz_shuffle_i64x2::<0b01_00_00_00>(0b1111_0000, self, self),
                );
                let bytes = _mm512_ternarylogic_epi64::<ANY>(
                    _mm512_slli_epi16::<8>(self),
                    _mm512_slli_epi32::<16>(self),
                    _mm512_slli_epi64::<32>(self),
                );
                (wide.or(bytes))
                    .or(_mm512_add_epi64(self, self).and(having(0)))
                    .or(_mm512_slli_epi64::<2>(self).and(having(1)))
                    .or(_mm512_slli_epi64::<4>(self).and(having(2)))
            }
        }
    }

    /// The parents within a byte of each value of its low half, and of its high half.
    const PARENTS_IN_BYTE: [[u8; 16]; 2] = {
        let (mut tables, mut index) = ([[0; 16]; 2], 0);
        while index < 32 {
            let byte = (index as u64 % 16) << (4 * (index / 16));
            tables[index / 16][index % 16] =
                (byte << 1 & HAVING[0] | byte << 2 & HAVING[1] | byte << 4 & HAVING[2]) as u8;
            index += 1;
        }
        tables
    };

    /// The truth table of `a | b | c`.
    const ANY: i32 = 0xFE;
}
