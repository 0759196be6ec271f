//! Sets of the rows of a sample.

pub(crate) const ROWS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rows([u64; ROWS / 64]);

impl Rows {
    pub const ALL: Self = Self([u64::MAX; ROWS / 64]);

    #[inline(always)]
    pub fn of(holds: impl Fn(usize) -> bool) -> Self {
        let mut flags = [0u8; ROWS];
        flags.iter_mut().enumerate().for_each(|(row, flag)| *flag = holds(row).into());
        // The product gathers the low bit of each of eight bytes in its top byte.
        let gather = |at: usize| {
            let eight = u64::from_le_bytes(flags.as_chunks().0[at]);
            (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        };
        Self(std::array::from_fn(|word| {
            u64::from_le_bytes(std::array::from_fn(|at| gather(8 * word + at)))
        }))
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    pub fn complement(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn covers(self, other: Self) -> bool {
        other.and(self.complement()).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn has(self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..ROWS).filter(move |&row| self.has(row))
    }
}
