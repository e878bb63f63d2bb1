//! Which files on disk are still as git last saw them. Reading one there is far cheaper than unpacking it.
//!
//! `git status` would tell, but it runs the repository's filters. So the times in the index are compared here.

use std::fs::{self, Metadata};

use rustc_hash::FxHashMap;

use super::git::Repository;

/// How many lines `ls-files --debug` adds to each entry.
const STAT_LINES: usize = 5;

/// By path, the blob id of each wanted file that is untouched. What git prints in another form counts as touched.
pub fn untouched(repository: &Repository, wanted: &dyn Fn(&str) -> bool) -> FxHashMap<String, String> {
    let Ok(written) = fs::metadata(&repository.index).and_then(|index| index.modified()) else {
        return FxHashMap::default();
    };
    let listing = repository.output(&["ls-files", "--stage", "--debug", "-z"], "").unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    let is_untouched = |path: &str, recorded: &str| {
        fs::symlink_metadata(repository.folder.join(path)).is_ok_and(|file| {
            // A file that is as new as the index may have changed again within the same tick.
            file.is_file() && file.modified().is_ok_and(|time| time < written) && is_recorded(&file, recorded)
        })
    };
    let found = entries(&listing).filter(|(path, _, recorded)| wanted(path) && is_untouched(path, recorded));
    found.map(|(path, id, _)| (path.to_owned(), id.to_owned())).collect()
}

/// The path, the blob id and the recorded times of each file.
fn entries(mut listing: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    std::iter::from_fn(move || {
        let (entry, rest) = listing.split_once('\0')?;
        let recorded;
        (recorded, listing) = rest.split_at(rest.match_indices('\n').nth(STAT_LINES - 1)?.0 + 1);
        let (header, path) = entry.split_once('\t')?;
        Some((path, header.split(' ').nth(1)?, recorded))
    })
}

#[cfg(unix)]
fn is_recorded(file: &Metadata, recorded: &str) -> bool {
    use std::os::unix::fs::MetadataExt;

    let facts = [
        format!("ctime: {}:{}\n", file.ctime(), file.ctime_nsec()),
        format!("mtime: {}:{}\n", file.mtime(), file.mtime_nsec()),
        format!("ino: {}\n", file.ino() as u32),
        format!("size: {}\t", file.len()),
    ];
    facts.iter().all(|fact| recorded.contains(fact))
}

/// Without the time of the last change, an edit that keeps the size and the date would be missed.
#[cfg(not(unix))]
fn is_recorded(_: &Metadata, _: &str) -> bool {
    false
}
