//! Narrows a scan of a few named files, as a commit hook makes, to the code that bears on them.

use rustc_hash::FxHashSet;

use super::signposts::Signposts;
use super::{File, FileId, Workspace};
use crate::source::paths;
use crate::syntax::{Family, Language};

pub struct NamedFiles {
    /// `None` for a document, which code in any language may load.
    families: FxHashSet<Option<Family>>,
    pub signposts: Signposts,
}

impl NamedFiles {
    /// `None` if a folder is named, or so many documents that all code bears on one. The files are in order of path.
    pub fn among(files: &[File], targets: &FxHashSet<String>) -> Option<NamedFiles> {
        let first_from = |path: &str| files.get(files.partition_point(|file| *file.path < *path));
        let is_folder =
            |path: &String| first_from(&format!("{path}/")).is_some_and(|file| paths::is_within(&file.path, path));
        if targets.is_empty() || targets.contains("") || targets.iter().any(is_folder) {
            return None;
        }
        let named = || targets.iter().filter_map(|path| first_from(path).filter(|file| file.path == *path));
        let documents = named().filter(|file| file.kind.language().is_none()).map(|file| file.path.as_str());
        let families = named().map(|file| file.setting().family).collect();
        Some(NamedFiles { families, signposts: Signposts::to(documents)? })
    }

    pub fn may_involve(&self, language: Language) -> bool {
        self.families.contains(&None) || self.families.contains(&Some(language.family()))
    }
}

impl Workspace {
    /// The named code, and the code that may load a named document, by itself or through a setting.
    pub(super) fn code_for_named_files(&self) -> Vec<FileId> {
        let is_code = |&id: &FileId| !self.loadable.contains(id);
        let named = self.target_files().map(|(id, _)| id);
        let (mut code, documents): (Vec<_>, Vec<_>) =
            named.chain(self.under("").filter(|&id| self.file(id).has_signpost)).partition(is_code);
        let holds_code = |folder: &&str| self.under(folder).any(|id| is_code(&id));
        let folders: FxHashSet<&str> = documents.into_iter().map(|id| paths::folder_of(&self.file(id).path)).collect();
        let nearest = |folder| std::iter::once(folder).chain(paths::folders_above(folder)).find(holds_code);
        let homes: FxHashSet<&str> = folders.into_iter().filter_map(nearest).collect();
        code.extend(homes.into_iter().flat_map(|home| self.under(home)).filter(is_code));
        code
    }
}
