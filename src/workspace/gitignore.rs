//! Reads a `.gitignore` as git does: an unreadable file and a bad line count for nothing.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::read;

pub const FILE_NAME: &str = ".gitignore";
/// A larger file ignores nothing, since its patterns could take gigabytes.
const MAX_BYTES: usize = 256 << 10;

/// The one in a folder, unless it is a link.
pub fn in_folder(folder: &Path) -> Gitignore {
    let file = folder.join(FILE_NAME);
    let bytes = file.symlink_metadata().is_ok_and(|file| file.is_file()).then(|| read::bytes(&file).ok());
    parse(folder, &bytes.flatten().unwrap_or_default())
}

pub fn parse(folder: &Path, bytes: &[u8]) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    if bytes.len() <= MAX_BYTES {
        read::decode(bytes).0.lines().for_each(|line| _ = builder.add_line(None, line));
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
