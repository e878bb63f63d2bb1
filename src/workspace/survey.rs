//! Works out which files bear on the named paths, and where in them an analysis starts.

use std::ops::Range;
use std::sync::atomic::Ordering;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::named::NamedFiles;
use super::{File, FileId, FileSet, SkipReason, Skipped, Workspace, index, packages};
use crate::source::paths;
use crate::source::words::Word;
use crate::syntax::{Kind, Part, imports};

/// With more, one thread is left working alone at the end.
const FILES_PER_TASK: usize = 32;

impl Workspace {
    /// Reads each file, to index its words and to sieve it. If only files are named, other
    /// code waits until its imports show that it bears on them.
    pub(super) fn survey(&mut self) {
        self.named = NamedFiles::among(&self.files, &self.targets).filter(|_| !self.request.no_sieve);
        let Workspace { request, models, files, targets, named, .. } = self;
        let signposts = named.as_ref().map(|named| &named.signposts);
        request.progress.total.fetch_add(files.len(), Ordering::Relaxed);
        files.par_iter_mut().with_max_len(FILES_PER_TASK).for_each(|file| {
            let is_named = targets.contains(&file.path);
            match file.kind.language().zip(named.as_ref().filter(|_| !is_named)) {
                Some((language, named)) if named.may_involve(language) => file.survey(None, signposts, false),
                Some(_) => {}
                None => file.survey(Some(models), signposts, is_named && !request.config.force_exclude),
            }
            request.progress.done.fetch_add(1, Ordering::Relaxed);
        });
        let minified = files.extract_if(.., |file| file.is_minified);
        self.skipped.extend(minified.map(|file| Skipped { path: file.path, reason: SkipReason::Minified }));
        let mut skipped = std::mem::take(&mut self.skipped);
        skipped.retain(|entry| self.is_target(entry.path.trim_end_matches('/')));
        self.skipped = skipped;
        let ids = || self.paths().map(str::to_owned).zip(0..).collect();
        let tables = || (ids(), folders_of(&self.files));
        ((self.ids, self.folders), _) = rayon::join(tables, || _ = imports::Project::index(self));
        self.everywhere = self.under("").collect();
        let named = self.targets.iter().flat_map(|path| self.under(path).chain(self.find(path)));
        self.in_targets = if self.targets.is_empty() { self.everywhere.clone() } else { named.collect() };
        self.loadable = self.under("").filter(|&id| self.file(id).kind.language().is_none()).collect();
        self.link_packages();
    }

    pub(super) fn link_packages(&mut self) {
        self.packages = packages::Packages::of(self);
        let named = self.named.as_ref().map(|_| self.code_for_named_files());
        self.relevant = named.as_ref().map(|named| self.packages.programs(named));
        let connected = named.map_or_else(FileSet::default, |named| self.packages.connected(&named));
        let waiting = self
            .files
            .par_iter_mut()
            .enumerate()
            .filter(|(id, file)| !file.is_sifted && connected.contains(*id as FileId));
        waiting.for_each(|(_, file)| file.survey(Some(&self.models), None, false));
        self.index = index::WordIndex::of(&self.files);
    }

    /// Lets an analysis start only in these files, in the named ones and in what those import. Such an
    /// answer comes sooner and may lack something. `None` undoes it.
    pub fn focus_on(&mut self, paths: Option<&[String]>) {
        self.focus = paths.map(|paths| {
            let named = self.targets.iter().filter_map(|path| self.find(path)).map(|id| self.file(id));
            let imported = named.flat_map(|file| {
                let modules = file
                    .kind
                    .language()
                    .into_iter()
                    .flat_map(|language| file.imports().map(move |module| (language, module)));
                modules.flat_map(|(language, module)| imports::resolve(self, language, &file.path, module))
            });
            imported.chain(self.targets.iter().chain(paths).cloned()).filter_map(|path| self.find(&path)).collect()
        });
    }

    /// The files that an analysis may start in.
    pub fn starting_files(&self) -> Vec<FileId> {
        let is_relevant =
            |id: FileId| self.loadable.contains(id) || self.relevant.as_ref().is_none_or(|files| files.contains(id));
        let files = self.focus.as_ref().unwrap_or(&self.everywhere).iter();
        files.filter(|&id| self.request.no_sieve || (self.file(id).is_anchored && is_relevant(id))).collect()
    }

    /// The parts of a file that an analysis may start in.
    pub fn admitted_parts(&self, id: FileId, with_sources: bool) -> Vec<Part> {
        let file = self.file(id);
        let is_unsieved = self.request.no_sieve && file.kind != Kind::Text;
        let starts = || file.starts.iter().filter(|start| with_sources || !start.is_only_source);
        let is_admitted = is_unsieved || starts().next().is_some();
        let Some(module) = is_admitted.then(|| file.module().ok()).flatten() else { return Vec::new() };
        if is_unsieved {
            return module.parts().collect();
        }
        // A function may call an anchor by the other name that an import gave it.
        let renamed = module
            .top
            .renames
            .iter()
            .filter(|(_, name)| file.starts[0].part == 0 && self.models.is_anchor(Word::of(name)));
        let mut parts: Vec<Part> = renamed.flat_map(|(alias, _)| module.parts_with(alias)).collect();
        parts.extend(starts().map(|start| start.part));
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}

/// The files in each folder, at any depth. The files are in order of path.
fn folders_of(files: &[File]) -> FxHashMap<String, Range<FileId>> {
    let (mut folders, mut start) = (FxHashMap::<&str, Range<FileId>>::default(), 0);
    for beside in files.chunk_by(|left, right| paths::folder_of(&left.path) == paths::folder_of(&right.path)) {
        let end = start + beside.len() as FileId;
        paths::folders_above(&beside[0].path).for_each(|folder| folders.entry(folder).or_insert(start..end).end = end);
        start = end;
    }
    folders.into_iter().map(|(folder, files)| (folder.to_owned(), files)).collect()
}
