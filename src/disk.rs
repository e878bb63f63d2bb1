//! The files that are not scanned: the config, the baseline and written reports.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// Reads a regular file of at most `max_megabytes`, in UTF-8 or the encoding that its byte order mark names.
pub fn read_text(path: &Path, max_megabytes: u64) -> Result<String> {
    let failure = |cause: &dyn std::fmt::Display| Error(format!("cannot read {}: {cause}", path.display()));
    let metadata = fs::metadata(path).map_err(|error| failure(&error))?;
    if !metadata.is_file() {
        return Err(failure(&"it is not a regular file"));
    }
    if metadata.len() > max_megabytes << 20 {
        return Err(failure(&format_args!("it is larger than {max_megabytes} MB")));
    }
    let bytes = fs::read(path).map_err(|error| failure(&error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(failure(&format_args!("it is not valid {}", encoding.name()))),
    }
}

/// Reads a stream to its end, unless it is too long.
pub fn read_at_most(stream: impl Read, megabytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stream.take((megabytes << 20) + 1).read_to_end(&mut bytes)? as u64 > megabytes << 20 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {megabytes} MB")));
    }
    Ok(bytes)
}

/// Writes a file whole, or leaves it as it was. Links, pipes and devices are written through.
pub fn write(path: &Path, content: &str) -> Result<()> {
    let written = match fs::symlink_metadata(path) {
        Ok(existing) if !existing.is_file() => fs::write(path, content),
        existing => replace(path, content, existing.ok().map(|existing| existing.permissions())),
    };
    written.map_err(|error| Error(format!("cannot write {}: {error}", path.display())))
}

fn replace(path: &Path, content: &str, permissions: Option<fs::Permissions>) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Opened by hand, since `tempfile` would make it readable by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file_mut().write_all(content.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// The canonical form of an absolute path whose last parts need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let existing =
        path.ancestors().find_map(|folder| Some((folder.canonicalize().ok()?, path.strip_prefix(folder).ok()?)));
    existing.map_or_else(|| path.to_owned(), |(folder, rest)| join(&folder, rest))
}

/// Joins two paths and works out `.` and `..`, without looking at the disk.
pub fn join(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut joined = folder.to_owned();
    for component in path.as_ref().components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = joined.pop(),
            other => joined.push(other),
        }
    }
    joined
}

/// The way from one absolute path to another, with `/` between its parts. Empty if they are the same.
pub fn relative(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(left, right)| left == right).count();
    if shared == 0 {
        return to.display().to_string();
    }
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = to.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
