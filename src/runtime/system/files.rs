//! Files are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::runtime::{Error, ErrorKind, Result};

/// Writes beside `path`, then takes its place. On failure, a file that was there is unharmed.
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
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A device or a pipe can't be replaced.
        return fill(&File::options().write(true).open(path)?);
    }
    let path = fs::canonicalize(path).unwrap_or(path.into());
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |path: &Path| File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(".caniwin-").make_in(folder, create)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    fill(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error)
}
