//! The files of a commit, with those of its checked-out submodules.

use std::path::{Component, Path};

use super::git::Repository;
use super::index;
use crate::disk;
use crate::error::{Error, Result};
use crate::workspace::MAX_FILE_MEGABYTES;

const MAX_FILE_BYTES: usize = (MAX_FILE_MEGABYTES as usize) << 20;
/// The old text of the files that have changed is held in memory.
const MAX_CHANGED_MEGABYTES: usize = 1024;
const SUBMODULE_MODE: &str = "160000";

/// Paths are relative to the repository's folder.
#[derive(Default)]
pub struct Revision {
    /// The files that are on disk just as they were.
    pub unchanged: Vec<String>,
    pub changed: Vec<(String, Vec<u8>)>,
}

impl Revision {
    pub fn read(repository: &Repository, commit: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Revision> {
        let mut revision = Revision::default();
        let untouched = index::untouched(repository, wanted);
        let listing = repository.output(&["ls-tree", "-r", "-z", commit], "")?;
        let listing = String::from_utf8_lossy(&listing);
        let mut blobs = Vec::new();
        for (header, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let [mode, _, id] = header.split(' ').collect::<Vec<_>>()[..] else { continue };
            if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
                continue;
            }
            if mode == SUBMODULE_MODE {
                revision.add_submodule(repository, path, id, wanted)?;
            } else if mode.starts_with("100") && untouched.get(path).is_some_and(|on_disk| on_disk == id) {
                revision.unchanged.push(path.to_owned());
            } else if mode.starts_with("100") && wanted(path) {
                blobs.push((path, id));
            }
        }
        if !blobs.is_empty() {
            revision.changed.extend(contents(repository, &blobs)?);
        }
        Ok(revision)
    }

    fn add_submodule(
        &mut self,
        outer: &Repository,
        path: &str,
        commit: &str,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<()> {
        let folder = outer.folder.join(path);
        if folder.join(".git").exists() && disk::resolve(&folder) == folder {
            let inside = |name: &str| format!("{path}/{name}");
            let nested = Revision::read(&Repository::open(&folder)?, commit, &|name| wanted(&inside(name)))?;
            self.unchanged.extend(nested.unchanged.iter().map(|name| inside(name)));
            self.changed.extend(nested.changed.into_iter().map(|(name, content)| (inside(&name), content)));
        }
        Ok(())
    }

    pub fn has(&self, path: &str) -> bool {
        self.unchanged.iter().chain(self.changed.iter().map(|(name, _)| name)).any(|name| name == path)
    }
}

/// The `blobs` are paths with their ids.
fn contents(repository: &Repository, blobs: &[(&str, &str)]) -> Result<Vec<(String, Vec<u8>)>> {
    let sizes = sizes(repository, blobs)?;
    if sizes.iter().map(|&size| size.min(MAX_FILE_BYTES)).sum::<usize>() > MAX_CHANGED_MEGABYTES << 20 {
        return Err(Error(format!("more than {MAX_CHANGED_MEGABYTES} MB of files have changed since the revision")));
    }
    let sized = || blobs.iter().zip(sizes.iter().copied());
    let ids: String =
        sized().filter(|(_, size)| *size <= MAX_FILE_BYTES).map(|((_, id), _)| format!("{id}\n")).collect();
    repository.run(&["cat-file", "--batch", "--buffer"], &ids, |output| {
        let read = |(&(path, id), size): (&(&str, &str), usize)| {
            if size > MAX_FILE_BYTES {
                // Zeros cost nothing until they are read, and the workspace refuses them by their size.
                return Ok((path.to_owned(), vec![0; MAX_FILE_BYTES + 1]));
            }
            let header = format!("{id} blob {size}\n");
            let mut record = vec![0; header.len() + size + 1];
            if output.read_exact(&mut record).is_err() || !record.starts_with(header.as_bytes()) {
                return Err(missing(path));
            }
            record.pop();
            record.drain(..header.len());
            Ok((path.to_owned(), record))
        };
        sized().map(read).collect()
    })
}

fn sizes(repository: &Repository, blobs: &[(&str, &str)]) -> Result<Vec<usize>> {
    let ids: String = blobs.iter().map(|(_, id)| format!("{id}\n")).collect();
    // For a blob that it lacks, git prints no number, or stops.
    repository.run(&["cat-file", "--batch-check=%(objectsize)"], &ids, |output| {
        let sizes = std::io::read_to_string(output).unwrap_or_default();
        let mut sizes = sizes.lines();
        blobs
            .iter()
            .map(|(path, _)| sizes.next().and_then(|size| size.parse().ok()).ok_or_else(|| missing(path)))
            .collect()
    })
}

fn missing(path: &str) -> Error {
    Error(format!("git does not have the old text of {path}. Nothing is fetched, so clone without `--filter`"))
}
