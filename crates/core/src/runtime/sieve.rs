//! Divisors and primes for callers that ask about many nearby numbers.

use super::numbers;

const BLOCK: u64 = 4096;
const SLOTS: usize = 16;
/// Sieving a block costs about as much as factorising this many numbers.
const MISSES_BEFORE_SIEVING: u32 = 64;
const LARGEST_PRIME_TABLE: u64 = 1 << 26;

/// The divisors of `BLOCK` consecutive numbers.
#[derive(Default)]
struct Block {
    number: u64,
    misses: u32,
    /// Where each number's divisors start, or empty before the block is sieved.
    starts: Vec<u32>,
    divisors: Vec<u32>,
}

#[derive(Default)]
pub struct Sieve {
    blocks: [Block; SLOTS],
    /// One bit for each odd number.
    composite: Vec<u64>,
    prime_misses: u64,
}

impl Sieve {
    /// Writes the divisors of `n` ≥ 1, rising, and says how many there are. `None` if they don't fit.
    pub fn divisors(&mut self, n: u64, out: &mut [i64]) -> Option<usize> {
        let block = &mut self.blocks[(n / BLOCK) as usize % SLOTS];
        if block.number != n / BLOCK {
            (block.number, block.misses) = (n / BLOCK, 0);
            block.starts.clear();
        }
        if block.starts.is_empty() {
            block.misses = block.misses.saturating_add(1);
            if block.misses < MISSES_BEFORE_SIEVING || n > u32::MAX.into() {
                let found = numbers::divisors(n);
                out.get_mut(..found.len())?.copy_from_slice(&found);
                return Some(found.len());
            }
            block.sieve();
        }
        let at = (n % BLOCK) as usize;
        let found = &block.divisors[block.starts[at] as usize..block.starts[at + 1] as usize];
        out.get_mut(..found.len())?.iter_mut().zip(found).for_each(|(to, &it)| *to = it.into());
        Some(found.len())
    }

    pub fn is_prime(&mut self, n: u64) -> bool {
        if n < 3 || n.is_multiple_of(2) {
            return n == 2;
        }
        if let Some(word) = self.composite.get(super::numbers::clamped_index(n / 128)) {
            return word >> (n / 2 % 64) & 1 == 0;
        }
        self.prime_misses += 1;
        if n < LARGEST_PRIME_TABLE && self.prime_misses > n / 64 {
            self.sieve_primes((n + 1).next_power_of_two().max(128) as usize);
        }
        num_prime::nt_funcs::is_prime64(n)
    }

    fn sieve_primes(&mut self, below: usize) {
        let mut composite = vec![0u64; below / 128];
        for odd in (3..=below.isqrt()).step_by(2) {
            if composite[odd / 128] >> (odd / 2 % 64) & 1 == 0 {
                let halves = (odd * odd / 2..below / 2).step_by(odd);
                halves.for_each(|half| composite[half / 64] |= 1 << (half % 64));
            }
        }
        (self.composite, self.prime_misses) = (composite, 0);
    }
}

impl Block {
    /// Visits each way to write a number of the block as `small * large`, with `small` rising.
    #[inline(always)]
    fn each_pair(number: u64, mut visit: impl FnMut(usize, u32, u32)) {
        let first = number * BLOCK;
        for small in 1..=(first + BLOCK - 1).isqrt() {
            let mut large = u64::from((first as u32).div_ceil(small as u32)).max(small);
            while small * large < first + BLOCK {
                visit((small * large % BLOCK) as usize, small as u32, large as u32);
                large += 1;
            }
        }
    }

    fn sieve(&mut self) {
        let mut filled = [0u32; BLOCK as usize];
        Self::each_pair(self.number, |at, small, large| {
            filled[at] += 1 + u32::from(small != large)
        });
        let mut total = 0;
        self.starts.push(0);
        for count in &mut filled {
            total += std::mem::take(count);
            self.starts.push(total);
        }
        self.divisors.resize(total as usize, 0);
        Self::each_pair(self.number, |at, small, large| {
            self.divisors[(self.starts[at] + filled[at]) as usize] = small;
            filled[at] += 1;
            self.divisors[(self.starts[at + 1] - filled[at]) as usize] = large;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sieves_match_factorisation() {
        let (mut sieve, mut out) = (Sieve::default(), [0; 2048]);
        for n in (1..70_000).chain((1 << 32) - 300..(1 << 32) + 100).chain(1..200) {
            let count = sieve.divisors(n, &mut out).unwrap();
            assert_eq!(out[..count], numbers::divisors(n)[..], "{n}");
            assert_eq!(sieve.is_prime(n), count == 2, "{n}");
        }
        assert_eq!(sieve.divisors(12, &mut out[..5]), None);
    }
}
