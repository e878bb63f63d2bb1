//! The only reader of files: walk, decode, sieve, editor buffers and git revisions.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use crate::config::Config;
use crate::error::Result;
use crate::source::Source;

/// Counters that a front end may watch while a scan runs.
#[derive(Debug, Default)]
pub struct Progress {
    pub done: AtomicUsize,
    pub total: AtomicUsize,
}

/// What to scan.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The project root, as a canonical path.
    pub root: PathBuf,
    /// Canonical paths under the root. They limit what is reported, never what is understood.
    pub targets: Vec<PathBuf>,
    pub config: Config,
    /// Contents that stand in for files on disk, by root-relative path: stdin or editor buffers.
    pub buffers: Vec<(String, Vec<u8>)>,
    /// The buffers are the whole project, as for a git revision. The disk is not walked.
    pub buffers_only: bool,
    /// Parse every file. It changes no result, which the tests check.
    pub no_sieve: bool,
    pub progress: Arc<Progress>,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    /// Root-relative. A folder ends in `/`.
    pub path: String,
    /// A few words, the same for all files skipped for one cause, such as `test`.
    pub reason: &'static str,
}

pub struct Workspace {
    pub request: Request,
}

impl Workspace {
    pub fn open(request: Request) -> Result<Workspace> {
        Ok(Workspace { request })
    }

    /// Whether a file of this name is ever read.
    pub fn reads(_path: &str) -> bool {
        true
    }

    /// Replaces one file's text, or with `None` reads it from disk again. Other files stay parsed.
    pub fn update(&mut self, _path: &str, _text: Option<String>) {}

    /// The root-relative path of every file that is scanned, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    /// Whether the file lies in a named path.
    pub fn is_target(&self, _path: &str) -> bool {
        true
    }

    /// Reads any regular file under the root, scanned or not. The error is the cause, in words.
    pub fn read(&self, path: &str) -> std::result::Result<Arc<Source>, String> {
        let text = std::fs::read_to_string(self.request.root.join(Path::new(path)));
        text.map(|text| Source::new(path, text)).map_err(|error| error.to_string())
    }
}
