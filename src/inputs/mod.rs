//! The inputs of `vet` and `leaks`: any files, with no default skips, or stdin.

mod excerpt;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::error::{Error, Result};
use crate::rules::{Finding, Label, Severity};
use crate::source::Location;

pub use excerpt::Excerpts;

pub struct Input {
    /// Relative to the project root.
    pub path: String,
    origin: Origin,
}

enum Origin {
    Stdin,
    File(PathBuf),
    /// Why it cannot be opened.
    Unreadable(String),
}

/// Every file in the named files and folders, once, in order of path. `-` is stdin, shown as `stdin_name`.
pub fn list(named: &[PathBuf], stdin_name: &Path, root: &Path, working_folder: &Path) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    let mut add = |path: &Path, origin| inputs.push(Input { path: disk::relative(root, path), origin });
    for name in named {
        if name.as_os_str() == "-" {
            add(&disk::resolve(&working_folder.join(stdin_name)), Origin::Stdin);
            continue;
        }
        let path = name.canonicalize().map_err(|error| Error(format!("cannot read {}: {error}", name.display())))?;
        let mut pending = vec![path];
        while let Some(path) = pending.pop() {
            let visited = fs::symlink_metadata(&path).and_then(|metadata| match metadata.file_type() {
                kind if kind.is_dir() => {
                    fs::read_dir(&path)?.try_for_each(|entry| entry.map(|entry| pending.push(entry.path())))
                }
                kind if kind.is_file() => {
                    add(&path, Origin::File(path.clone()));
                    Ok(())
                }
                kind if kind.is_symlink() => {
                    Err(io::Error::other("it is a link, and links in folders are not followed"))
                }
                _ => Err(io::Error::other("it is not a regular file; give a stream as `-`")),
            });
            if let Err(error) = visited {
                add(&path, Origin::Unreadable(error.to_string()));
            }
        }
    }
    inputs.sort_by(|left, right| left.key().cmp(&right.key()));
    inputs.dedup_by(|left, right| left.key() == right.key());
    Ok(inputs)
}

impl Input {
    /// Names that are not UTF-8 may share a `path`.
    fn key(&self) -> (&str, Option<&Path>) {
        (&self.path, if let Origin::File(file) = &self.origin { Some(file) } else { None })
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        match &self.origin {
            Origin::Stdin => Ok(Box::new(io::stdin())),
            Origin::File(file) => Ok(Box::new(File::open(file)?)),
            Origin::Unreadable(cause) => Err(io::Error::other(cause.clone())),
        }
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        Path::new(&self.path).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
    }

    /// The notice that counts the `kind` of findings for which the report has no room.
    pub fn unlisted(&self, kind: &str, count: usize) -> Label {
        Label::new(Location::of_file(&self.path), format!("the report is full; {kind} that are not listed: {count}"))
    }

    /// The finding that keeps an input that could not be read from passing as clean.
    pub fn unscanned(&self, cause: &str) -> Finding {
        let label = Label::new(Location::of_file(&self.path), "");
        let help = "Unpack it or convert it to UTF-8 text, or leave it out if it does not matter.";
        Finding::new(
            "unscanned-file",
            Severity::Warning,
            label,
            format!("This input was not fully checked: {cause}"),
            help,
        )
    }
}

/// Makes a line feed of each `\r` that ends a line by itself, as a scan does. Offsets stay the same.
pub fn mend_line_ends(text: &mut String) {
    // What follows a last `\r` may not have been read yet.
    let is_alone = |&at: &usize| text.as_bytes().get(at + 1).is_some_and(|&next| next != b'\n');
    let alone: Vec<usize> = memchr::memchr_iter(b'\r', text.as_bytes()).filter(is_alone).collect();
    alone.into_iter().for_each(|at| text.replace_range(at..=at, "\n"));
}

pub const NOT_TEXT: &str = "it is not UTF-8 text, nor UTF-16 with a byte order mark";

/// A few words in a legacy encoding leave this many undecoded characters within this many bytes.
const GARBLED_RUN: (usize, usize) = (4, 24);

/// Whether decoded text was something else, in whole or in part: a binary file, or text in another encoding. A stray
/// byte is not enough. `had_errors` is the decoder's word, since sound text may hold U+FFFD too.
pub fn is_garbled(text: &str, had_errors: bool) -> bool {
    let (count, bytes) = GARBLED_RUN;
    let most = if had_errors { text.len() / 1000 + count } else { 0 };
    let undecoded: Vec<usize> = memchr::memmem::find_iter(text.as_bytes(), "\u{FFFD}").take(most).collect();
    let strays = undecoded.len() + memchr::memchr_iter(0, text.as_bytes()).count();
    strays > (text.len() / 1000).max(1) || undecoded.windows(count).any(|run| run[count - 1] - run[0] < bytes)
}
