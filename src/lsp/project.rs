//! One project's files, kept parsed from one edit to the next.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use super::session::Document;
use crate::baseline::Baseline;
use crate::error::{Error, Result};
use crate::report::View;
use crate::scan::{self, Scan};
use crate::source::{Location, paths};
use crate::syntax::Module;
use crate::workspace::{Request, Workspace};
use crate::{disk, selection};

pub struct Project {
    pub request: Request,
    /// `None` until the next refresh, if something has changed.
    pub outcome: Option<Result<Scan>>,
    workspace: Option<Workspace>,
    /// The files that have changed, each with the editor's text unless it is to be read from disk.
    edits: BTreeMap<String, Option<String>>,
}

impl Project {
    pub fn new(mut request: Request) -> Project {
        // To open a file is not to ask for it to be scanned.
        request.config.force_exclude = true;
        Project { request, outcome: None, workspace: None, edits: BTreeMap::new() }
    }

    pub fn scan(&self) -> Option<&Scan> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub fn view(&self, scan: &Scan) -> View {
        View::new(&self.request.root, &self.request.root, &scan.prompts)
    }

    pub fn module_at(&self, location: &Location) -> Option<&Module> {
        let workspace = self.workspace.as_ref()?;
        workspace.file(workspace.find(location.path())?).module().ok()
    }

    fn relative(&self, path: &Path) -> Option<String> {
        path.starts_with(&self.request.root).then(|| disk::relative(&self.request.root, path))
    }

    pub fn edit(&mut self, path: &Path, text: Option<&str>) {
        if let Some(path) = self.relative(path) {
            self.edits.insert(path, text.map(str::to_owned));
            self.outcome = None;
        }
    }

    /// Returns whether the change may matter.
    pub fn changed_on_disk(&mut self, path: &Path, is_open: bool) -> bool {
        let Some(relative) = self.relative(path) else { return false };
        match &self.workspace {
            _ if self.request.config.baseline.as_deref() == Some(path) => {}
            _ if is_open => return false,
            Some(workspace) if workspace.find(&relative).is_some() && is_regular_file(path) => self.edit(path, None),
            Some(workspace) if !may_change_the_walk(workspace, &relative, path) => return false,
            _ => self.workspace = None,
        }
        self.outcome = None;
        true
    }

    pub fn refresh(&mut self, documents: &BTreeMap<PathBuf, Document>) {
        if self.outcome.is_none() {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.check(documents)));
            self.outcome = Some(outcome.unwrap_or_else(|_| Err(Error("stopped by an internal error".to_owned()))));
        }
    }

    fn check(&mut self, documents: &BTreeMap<PathBuf, Document>) -> Result<Scan> {
        let edits = std::mem::take(&mut self.edits);
        let workspace = match self.workspace.take() {
            Some(mut workspace) => {
                edits.into_iter().for_each(|(path, text)| _ = workspace.update(&path, text));
                workspace
            }
            None => {
                let buffer =
                    |(path, open): (&PathBuf, &Document)| Some((self.relative(path)?, open.text.clone().into()));
                Workspace::open(Request {
                    buffers: documents.iter().filter_map(buffer).collect(),
                    ..self.request.clone()
                })?
            }
        };
        let mut scan = scan::check(self.workspace.insert(workspace))?;
        let Request { root, config, .. } = &self.request;
        selection::apply(&mut scan, root, config)?;
        if let Some(file) = &config.baseline {
            Baseline::load(file)?.apply(&mut scan, &self.request);
        }
        Ok(scan)
    }
}

fn is_regular_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Whether scanned files are gone, or something new lies beside some. A build's output, deep in a folder that is
/// skipped, does not start a new walk.
fn may_change_the_walk(workspace: &Workspace, relative: &str, path: &Path) -> bool {
    let holds_files = |folder: &str| workspace.paths().any(|file| paths::is_within(file, folder));
    match path.exists() {
        false => holds_files(relative),
        true if path.is_dir() => !holds_files(relative) && holds_files(paths::folder_of(relative)),
        true => Workspace::reads(relative) && paths::folders_above(relative).take(2).any(holds_files),
    }
}
