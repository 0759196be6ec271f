//! A file that only one scan has open at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use pyo3::prelude::*;

/// The lock is the system's, so it ends with the process, however that ends.
#[pyclass]
pub struct LockedFile {
    file: Option<File>,
}

#[pymethods]
impl LockedFile {
    /// Creates the file if need be. Raises `BlockingIOError` if another has it.
    #[new]
    fn new(path: PathBuf) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock()?;
        Ok(Self { file: Some(file) })
    }

    /// At most this many bytes, from the start.
    fn read(&self, most: u64) -> io::Result<Vec<u8>> {
        let (mut file, mut content) = (self.file()?, Vec::new());
        file.rewind()?;
        file.take(most).read_to_end(&mut content)?;
        Ok(content)
    }

    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file()?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)
    }

    fn truncate(&self, length: u64) -> io::Result<()> {
        self.file()?.set_len(length)
    }

    /// Ends the lock, also for any forked process that shares it.
    fn close(&mut self) -> io::Result<()> {
        self.file.take().map_or(Ok(()), |file| file.unlock())
    }

    /// In a forked process: gives up its share, and leaves the lock to the parent.
    fn disown(&mut self) {
        self.file = None;
    }
}

impl LockedFile {
    fn file(&self) -> io::Result<&File> {
        self.file.as_ref().ok_or_else(|| io::Error::other("the file is closed"))
    }
}
