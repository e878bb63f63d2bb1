//! One project's files, kept parsed from one edit to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::session::Document;
use crate::baseline::Baseline;
use crate::error::{Error, Result};
use crate::report::View;
use crate::scan::{self, Scan};
use crate::source::{Location, paths};
use crate::syntax::Module;
use crate::workspace::{Progress, Request, Workspace};
use crate::{disk, selection};

/// A scan is put off until the typing pauses if it takes longer than this, and starts in more files.
const INSTANT: Duration = Duration::from_millis(25);
const FEW_FILES: usize = 12;

pub struct Project {
    pub request: Request,
    /// `None` until the next refresh, if something has changed.
    pub outcome: Option<Result<Scan>>,
    workspace: Option<Workspace>,
    /// The files that have changed, each with the editor's text unless it is to be read from disk.
    edits: BTreeMap<String, Option<String>>,
    /// Where a whole scan is too slow to follow typing: the files that the last one's results lay in.
    involved: Option<Vec<String>>,
    /// The outcome is from those files alone, and a whole scan is still to come.
    pub is_provisional: bool,
}

impl Project {
    pub fn new(mut request: Request) -> Project {
        // To open a file is not to ask for it to be scanned.
        request.config.force_exclude = true;
        Project {
            request,
            outcome: None,
            workspace: None,
            edits: BTreeMap::new(),
            involved: None,
            is_provisional: false,
        }
    }

    pub fn scan(&self) -> Option<&Scan> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub fn view(&self, scan: &Scan) -> View {
        View::new(&self.request.root, &self.request.root, scan)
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
            self.is_provisional = self.involved.is_some() && self.workspace.is_some();
            self.outcome = Some(self.guarded(documents, self.is_provisional, Arc::default()));
        }
    }

    /// Replaces a provisional outcome, unless that is cancelled. Returns whether it did.
    pub fn settle(&mut self, documents: &BTreeMap<PathBuf, Document>, progress: &Arc<Progress>) -> bool {
        let outcome = self.is_provisional.then(|| self.guarded(documents, false, Arc::clone(progress)));
        let Some(outcome) = outcome.filter(|_| !progress.is_cancelled.load(Ordering::Relaxed)) else { return false };
        (self.outcome, self.is_provisional) = (Some(outcome), false);
        true
    }

    fn guarded(
        &mut self,
        documents: &BTreeMap<PathBuf, Document>,
        in_part: bool,
        progress: Arc<Progress>,
    ) -> Result<Scan> {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.check(documents, in_part, progress)));
        outcome.unwrap_or_else(|_| Err(Error("stopped by an internal error".to_owned())))
    }

    fn check(
        &mut self,
        documents: &BTreeMap<PathBuf, Document>,
        in_part: bool,
        progress: Arc<Progress>,
    ) -> Result<Scan> {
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
        let (workspace, start) = (self.workspace.insert(workspace), Instant::now());
        workspace.request.progress = progress;
        workspace.focus_on(self.involved.as_deref().filter(|_| in_part));
        let mut scan = scan::check(workspace)?;
        if !in_part && !workspace.request.progress.is_cancelled.load(Ordering::Relaxed) {
            let is_slow = start.elapsed() > INSTANT && workspace.starting_files().len() > FEW_FILES;
            self.involved = is_slow.then(|| files_of(&scan));
        }
        let Request { root, config, .. } = &self.request;
        selection::apply(&mut scan, root, config)?;
        if let Some(file) = &config.baseline {
            Baseline::load(file)?.apply(&mut scan, &self.request);
        }
        Ok(scan)
    }
}

fn files_of(scan: &Scan) -> Vec<String> {
    let prompts =
        scan.prompts.iter().flat_map(|prompt| prompt.parts.iter().map(|part| &part.location).chain(&prompt.uses));
    let findings = scan.findings.iter().chain(scan.suppressed.iter().map(|suppressed| &suppressed.finding));
    let findings = findings.flat_map(|finding| finding.trace.iter().map(|step| &step.location).chain(&finding.places));
    let paths: BTreeSet<&str> = prompts.chain(findings).map(Location::path).collect();
    paths.into_iter().map(str::to_owned).collect()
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
