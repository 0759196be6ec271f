//! Reads files up to a limit, and writes them whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::runtime::{Cause, Error, Result};

/// The first `most_bytes` of a file, or of standard input for `-`.
pub fn read_file(path: impl AsRef<Path>, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path.as_ref() == Path::new("-") {
        io::stdin().lock().take(most_bytes).read_to_end(&mut bytes)?;
    } else {
        let file = File::open(path)?;
        bytes.try_reserve_exact(file.metadata()?.len().min(most_bytes) as usize)?;
        file.take(most_bytes).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Writes a file whole or not at all: on failure, a file that was there is unharmed.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_whole(path.as_ref(), |file| file.write_all(bytes))
}

/// What is at a path.
pub enum Found<R> {
    Nothing,
    /// A folder, a device or a pipe.
    NotAFile,
    File {
        size: u64,
        content: R,
    },
}

/// Opens a file that is too large to be read at once.
pub fn open(path: &Path) -> io::Result<Found<impl Read + use<>>> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => {
            Ok(Found::File { size: found.len(), content: File::open(path)? })
        }
        Ok(_) => Ok(Found::NotAFile),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Found::Nothing),
        Err(error) => Err(error),
    }
}

/// Fails as a write to `path` would, so that a long job need not find that out at its end.
pub fn require_writable(path: &Path) -> Result<()> {
    Destination::of(path).map(drop).map_err(|cause| cannot_write(path, &cause))
}

/// Writes beside `path`, then takes its place.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|cause| cannot_write(path, &cause))
}

fn cannot_write(path: &Path, cause: &io::Error) -> Error {
    // The cause would otherwise name the temporary file.
    let cause = cause.to_string();
    let cause = cause.split(" at path ").next().unwrap_or_default();
    Cause::Unwritable(path.display().to_string(), cause.into()).into()
}

/// Where the bytes for a path go. Until they are written, dropping it leaves no trace.
enum Destination {
    OwnStream(File),
    /// A device or a pipe, which can't be replaced. It isn't open yet, since a pipe's reader would
    /// take its closing for the end.
    Special,
    Replacement {
        temporary: NamedTempFile,
        target: PathBuf,
    },
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) => Some(found),
            Err(error) if error.kind() == io::ErrorKind::NotFound && ends_in_a_name(path) => None,
            Err(error) => return Err(error),
        };
        if let Some(stream) = existing.as_ref().and_then(own_stream) {
            return Ok(Self::OwnStream(stream));
        } else if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(Self::Special);
        }
        let target = fs::canonicalize(path).unwrap_or(path.into());
        let parent = target.parent().filter(|parent| !parent.as_os_str().is_empty());
        let folder = parent.unwrap_or(Path::new("."));
        let create = |path: &Path| File::create_new(path);
        let temporary = tempfile::Builder::new().prefix(".caniwin-").make_in(folder, create)?;
        if let Some(existing) = existing {
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Replacement { temporary, target })
    }
}

/// False for `absent/` and `absent/.`, which can only be folders.
fn ends_in_a_name(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    path.file_name().is_some_and(|name| bytes.ends_with(name.as_encoded_bytes()))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.flush()
    };
    match Destination::of(path)? {
        Destination::OwnStream(stream) => fill(&stream),
        Destination::Special => fill(&File::options().write(true).open(path)?),
        Destination::Replacement { temporary, target } => {
            fill(temporary.as_file())?;
            temporary.as_file().sync_all()?;
            temporary.persist(target).map(drop).map_err(|failure| failure.error)
        }
    }
}

/// Standard output or error, if it goes to `target`. Replacing that file would lose all else that
/// the process prints.
#[cfg(unix)]
fn own_stream(target: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let is_target = |found: Metadata| found.dev() == target.dev() && found.ino() == target.ino();
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let mut streams = streams.into_iter().flatten().map(File::from);
    streams.find(|stream| stream.metadata().is_ok_and(is_target))
}

#[cfg(not(unix))]
fn own_stream(_target: &Metadata) -> Option<File> {
    None
}
