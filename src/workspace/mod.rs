//! Walks, decodes, indexes and sieves the project's files, or the buffers that stand in for them.

mod file;
pub mod gitignore;
mod index;
mod lookup;
mod named;
mod packages;
mod read;
mod sieve;
mod signposts;
mod skipped;
mod skips;
mod survey;
mod walk;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::models::Models;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::source::words::Word;
use crate::source::{Source, paths};
use crate::syntax::{Kind, imports};
use walk::Found;

pub use file::File;
pub use index::FileSet;
pub use read::{MAX_FILE_MEGABYTES, Problem};
pub use sieve::is_named_system_prompt;
pub use skipped::{SkipReason, Skipped};

/// A file's place in the order of paths.
pub type FileId = u32;

/// Counters that a front end may watch while a scan runs, and a way to stop it.
#[derive(Debug, Default)]
pub struct Progress {
    pub done: AtomicUsize,
    pub total: AtomicUsize,
    /// Set to end a scan early. Its result is then of no use.
    pub is_cancelled: AtomicBool,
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
    /// With `buffers_only`, further files of the project, which are read from disk.
    pub listed: Vec<String>,
    /// Parse every file. It changes no result, which the tests check.
    pub no_sieve: bool,
    pub progress: Arc<Progress>,
}

pub struct Workspace {
    pub request: Request,
    pub models: Models,
    /// In order of path.
    pub files: Vec<File>,
    /// What the walk left out of the named paths.
    pub skipped: Vec<Skipped>,
    pub unreadable_folders: Vec<(String, Problem)>,
    targets: FxHashSet<String>,
    in_targets: FileSet,
    pub packages: packages::Packages,
    /// `None` if any code may bear on the named paths, as it may on a folder.
    named: Option<named::NamedFiles>,
    /// The code that can bear on the named files.
    relevant: Option<FileSet>,
    /// The only files that an analysis starts in, for a quick answer.
    focus: Option<FileSet>,
    /// The folders that packages have been installed into.
    installed: FxHashSet<String>,
    ids: FxHashMap<String, FileId>,
    folders: FxHashMap<String, Range<FileId>>,
    index: index::WordIndex,
    everywhere: FileSet,
    loadable: FileSet,
    loadable_by_name: OnceLock<Vec<(String, FileId)>>,
    import_index: OnceLock<imports::Index>,
    manifests_by_word: OnceLock<FxHashMap<Word, Vec<FileId>>>,
}

impl Workspace {
    pub fn open(mut request: Request) -> Result<Workspace> {
        let targets = request.targets.iter().map(|target| crate::disk::relative(&request.root, target)).collect();
        let mut own = request.config.sdk.clone();
        own.context.extend(request.config.context.iter().flat_map(|context| context.calls.clone()));
        let (models, found) = rayon::join(|| Models::new(&own), || walk::walk(&request, &targets));
        let models = models.map_err(|cause| Error(format!("invalid config: {cause}")))?;
        let mut buffers: FxHashMap<String, Vec<u8>> = std::mem::take(&mut request.buffers).into_iter().collect();
        let (mut files, mut skipped, mut unreadable_folders) = (Vec::new(), Vec::new(), Vec::new());
        let mut installed = FxHashSet::default();
        for found in found? {
            match found {
                Found::File { path, disk, kind } => {
                    files.push(File::new(buffers.remove(&path), path, disk, kind, request.config.include_tests))
                }
                Found::Installed(folder) => _ = installed.insert(folder),
                Found::Skipped(entry) => skipped.push(entry),
                Found::Unreadable { path, cause } => unreadable_folders.push((path, Problem::unreadable(cause))),
            }
        }
        // What is left is not scanned, but a schema may still lie there.
        request.buffers = buffers.into_iter().collect();
        files.shrink_to_fit();
        files.par_sort_unstable_by(|left, right| left.path.cmp(&right.path));
        let mut workspace = Workspace {
            request,
            models,
            files,
            skipped,
            unreadable_folders,
            targets,
            in_targets: FileSet::default(),
            installed,
            packages: Default::default(),
            named: None,
            relevant: None,
            focus: None,
            ids: FxHashMap::default(),
            folders: FxHashMap::default(),
            index: Default::default(),
            everywhere: FileSet::default(),
            loadable: FileSet::default(),
            loadable_by_name: OnceLock::new(),
            import_index: OnceLock::new(),
            manifests_by_word: OnceLock::new(),
        };
        workspace.survey();
        Ok(workspace)
    }

    /// Whether a file of this name is ever read.
    pub fn reads(path: &str) -> bool {
        Kind::of(path).is_some() || paths::name_of(path) == gitignore::FILE_NAME
    }

    /// Replaces one file's text, or with `None` reads it from disk again. Other files stay parsed.
    /// Returns whether the file is one that is scanned: a new one needs a new workspace.
    pub fn update(&mut self, path: &str, text: Option<String>) -> bool {
        let Some(id) = self.find(path) else { return false };
        let (file, signposts) = (&mut self.files[id as usize], self.named.as_ref().map(|named| &named.signposts));
        let had_signpost = file.has_signpost;
        file.replace(text.map(String::into_bytes), &self.models, signposts);
        let has_new_signpost = file.has_signpost && !had_signpost;
        self.index.add(id, &self.files[id as usize].words);
        if imports::is_manifest(path) {
            self.manifests_by_word.take();
        }
        if has_new_signpost || self.packages.has_new_import(self, id) {
            self.link_packages();
        }
        true
    }

    /// The root-relative path of every file that is scanned, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| file.path.as_str())
    }

    /// The files that lie in a named path, in order.
    pub fn target_files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.in_targets.iter().map(|id| (id, self.file(id)))
    }

    /// Whether the file lies in a named path.
    pub fn is_target(&self, path: &str) -> bool {
        self.targets.is_empty()
            || std::iter::once(path).chain(paths::folders_above(path)).any(|named| self.targets.contains(named))
    }

    /// Reads any regular file under the root, scanned or not. The error is the cause, in words.
    pub fn read(&self, path: &str) -> std::result::Result<Arc<Source>, String> {
        if let Some(id) = self.find(path) {
            return self.file(id).source().map_err(|problem| problem.cause);
        }
        let buffer = self.request.buffers.iter().find(|(buffered, _)| buffered == path).map(|(_, bytes)| bytes.clone());
        let disk = if buffer.is_some() { PathBuf::new() } else { self.regular_file(Path::new(path))? };
        File::new(buffer, path.to_owned(), disk, Kind::Text, false).source().map_err(|problem| problem.cause)
    }

    fn regular_file(&self, path: &Path) -> std::result::Result<PathBuf, String> {
        match self.request.root.join(path).canonicalize() {
            Ok(disk) if !disk.starts_with(&self.request.root) => Err("it lies outside the project".into()),
            Ok(disk) if !disk.is_file() => Err("it is not a regular file".into()),
            other => other.map_err(|error| read::cause_of(&error)),
        }
    }
}
