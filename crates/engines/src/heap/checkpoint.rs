//! A sequence's values on disk, in the format that `docs/cli.md` gives.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Holds;
use crate::heap::recognise::Family;
use caniwin_core::runtime::Instant;
use caniwin_core::runtime::memory::Lease;
use caniwin_core::runtime::system::files::{self, Found};
use caniwin_core::runtime::{Error, Result};

const MAGIC: &[u8; 8] = b"caniwin\x1a";
const VERSION: u32 = 1;
const HEADER: usize = 52;
const PIECE: usize = 1 << 16;

pub(crate) struct Checkpoint {
    path: PathBuf,
    /// How many values the file holds, if there is one.
    saved: Option<usize>,
    due: Instant,
    interval: Duration,
}

/// The same for every spelling of one game.
fn fingerprint(family: &Family, holds: Holds) -> [u8; 32] {
    let holds = match holds {
        Holds::Grundy => 0,
        Holds::Wins { misere } => 1 + i64::from(misere),
    };
    let mut words = vec![holds, family.unequal.into()];
    for runs in [&family.leaving_none, &family.leaving_one] {
        words.push(runs.len() as i64);
        words.extend(runs.iter().flat_map(|run| [run.low, run.high]));
    }
    words.extend(family.leaving_two.iter().map(|&taken| taken as i64));
    blake3::hash(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()).into()
}

impl Checkpoint {
    pub fn new(path: &Path) -> Self {
        let interval = Duration::from_millis(100);
        Self { path: path.into(), saved: None, due: Instant::now() + interval, interval }
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// The saved values, or none if there is no file yet but one can be made.
    pub(super) fn load(
        &mut self,
        family: &Family,
        holds: Holds,
        lease: &mut Lease,
    ) -> Result<Vec<u16>> {
        let refuse = |cause: &str| {
            Error::input(format!(
                "the checkpoint {} {cause}; it is left as it is",
                self.path.display()
            ))
        };
        let unreadable = |error: io::Error| refuse(&format!("can't be read: {error}"));
        let (size, mut file) = match files::open(&self.path).map_err(unreadable)? {
            Found::Nothing => return files::require_writable(&self.path).map(|()| Vec::new()),
            Found::NotAFile => return Err(refuse("is not a file")),
            Found::File { size, content } => (size, content),
        };
        let mut header = [0; HEADER];
        if file.read_exact(&mut header).is_err() || !header.starts_with(MAGIC) {
            return Err(refuse("is damaged, or is not a checkpoint"));
        }
        let number = |bytes: &[u8]| {
            bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
        };
        let (version, count) = (number(&header[8..12]), number(&header[44..]));
        if version != u64::from(VERSION) {
            return Err(refuse(&format!(
                "is damaged, or its version {version} needs a later caniwin"
            )));
        } else if 2 * u128::from(count) + HEADER as u128 + 32 != size.into() {
            return Err(refuse("is damaged: its length is wrong"));
        }
        lease.cover(2 * count, || format!("the checkpoint of {count} heaps"))?;
        let (mut values, mut checksum) = (vec![0u16; count as usize], [0; 32]);
        file.read_exact(bytemuck::cast_slice_mut(&mut values)).map_err(unreadable)?;
        file.read_exact(&mut checksum).map_err(unreadable)?;
        if blake3::Hasher::new().update(&header).update(bytemuck::cast_slice(&values)).finalize()
            != checksum
        {
            return Err(refuse("is damaged: its checksum is wrong"));
        } else if header[12..44] != fingerprint(family, holds) {
            return Err(refuse("belongs to other rules"));
        }
        values.iter_mut().for_each(|value| *value = u16::from_le(*value));
        self.saved = Some(values.len());
        Ok(values)
    }

    pub(super) fn save(&mut self, family: &Family, holds: Holds, values: &[u16]) -> Result<()> {
        let began = Instant::now();
        if self.saved < Some(values.len()) {
            files::write_whole(&self.path, |file| {
                let mut hasher = blake3::Hasher::new();
                let mut write =
                    |bytes: &[u8]| file.write_all(bytes).map(|()| _ = hasher.update(bytes));
                let count = (values.len() as u64).to_le_bytes();
                write(
                    &[&MAGIC[..], &VERSION.to_le_bytes(), &fingerprint(family, holds), &count]
                        .concat(),
                )?;
                for piece in values.chunks(PIECE) {
                    let little: Vec<u16> = piece.iter().map(|value| value.to_le()).collect();
                    write(bytemuck::cast_slice(&little))?;
                }
                file.write_all(hasher.finalize().as_bytes())
            })?;
            self.saved = Some(values.len());
        }
        // Saving takes at most a tenth of the time, and a kill loses at most a third, or a minute.
        self.interval = self.interval.mul_f64(1.5).min(Duration::from_secs(60));
        self.due = Instant::now() + self.interval.max(10 * began.elapsed());
        Ok(())
    }
}
