//! The inner loops, written over fixed arrays so that each SIMD level vectorises them in its own way.

const WORDS: usize = 16;
/// Bytes that a term loads.
pub(super) const LOADED: usize = 8 * WORDS;
/// Sums in a block. The last byte loaded is used up by shifting.
pub(super) const LANES: usize = 8 * (LOADED - 1);
/// Pairs compared between two branches.
pub(super) const CHUNK: usize = 32;

/// A bit for each sum of a block.
pub(super) type Row = [u64; WORDS];

/// The union of some terms.
#[inline(always)]
pub(super) fn union(planes: &[u8], terms: &[Vec<u32>; 8]) -> Row {
    let mut all = [0; WORDS];
    for (shift, offsets) in terms.iter().enumerate().filter(|it| !it.1.is_empty()) {
        let mut unshifted = [0u8; LOADED];
        for &offset in offsets {
            let bytes = &planes[offset as usize..offset as usize + LOADED];
            for index in 0..LOADED {
                unshifted[index] |= bytes[index];
            }
        }
        let mut words = [0; WORDS + 1];
        for (word, bytes) in words.iter_mut().zip(std::hint::black_box(unshifted).as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        for index in 0..WORDS {
            all[index] |= words[index] >> shift | words[index + 1] << 1 << (63 - shift);
        }
    }
    all
}

/// The first chunk that holds a pair with this xor, with `falling` read from its end.
#[inline(always)]
pub(super) fn first_pair(
    rising: &[[u16; CHUNK]],
    falling: &[[u16; CHUNK]],
    xor: u16,
) -> Option<usize> {
    // Plain loops, since an iterator adapter that isn't inlined would lose the SIMD level.
    let falling = &falling[..rising.len()];
    for at in 0..rising.len() {
        let (first, second, mut found) = (&rising[at], &falling[rising.len() - 1 - at], false);
        for index in 0..CHUNK {
            found |= first[index] ^ second[index] == xor;
        }
        if found {
            return Some(at);
        }
    }
    None
}
