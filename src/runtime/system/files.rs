//! Reads files up to a limit, and writes them whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::runtime::{Error, ErrorKind, Result};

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
pub(crate) enum Found<R> {
    Nothing,
    /// A folder, a device or a pipe.
    NotAFile,
    File {
        size: u64,
        content: R,
    },
}

/// Opens a file that is too large to be read at once.
pub(crate) fn open(path: &Path) -> io::Result<Found<impl Read + use<>>> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => {
            Ok(Found::File { size: found.len(), content: File::open(path)? })
        }
        Ok(_) => Ok(Found::NotAFile),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Found::Nothing),
        Err(error) => Err(error),
    }
}

/// Writes beside `path`, then takes its place.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|cause| {
        // The cause would otherwise name the temporary file.
        let cause = cause.to_string();
        let cause = cause.split(" at path ").next().unwrap_or_default();
        Error::new(ErrorKind::System, format!("cannot write {}: {cause}", path.display()))
    })
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.flush()
    };
    let existing = fs::metadata(path).ok();
    if let Some(stream) = existing.as_ref().and_then(own_stream) {
        return fill(&stream);
    }
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // A device or a pipe can't be replaced.
        return fill(&File::options().write(true).open(path)?);
    }
    let path = fs::canonicalize(path).unwrap_or(path.into());
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let folder = parent.unwrap_or(Path::new("."));
    let create = |path: &Path| File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(".caniwin-").make_in(folder, create)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    fill(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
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
