//! Finds files by path, by name and by the words in them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{File, FileId, Workspace};
use crate::ir::Unit;
use crate::source::paths;
use crate::source::words::Word;
use crate::syntax::imports;

impl Workspace {
    pub fn file(&self, id: FileId) -> &File {
        &self.files[id as usize]
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| index as FileId)
    }

    /// The files in a folder, at any depth.
    pub fn under(&self, folder: &str) -> Range<FileId> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let start = self.files.partition_point(|file| file.path < prefix);
        let count = self.files[start..].partition_point(|file| file.path.starts_with(&prefix));
        start as FileId..(start + count) as FileId
    }

    /// Those of the `files` that have the word and that `wanted` accepts.
    pub fn mentioning(&self, word: Word, files: Range<FileId>, wanted: impl Fn(&File) -> bool) -> Vec<FileId> {
        files.filter(|&id| self.file(id).words.contains(&word) && wanted(self.file(id))).collect()
    }

    /// The files with the word in the widest folder above `from` that has at most `limit` of them.
    /// A common name thus leads only to files close by.
    pub fn mentioning_near(&self, word: Word, from: &str, limit: usize, wanted: impl Fn(&File) -> bool) -> Vec<FileId> {
        let found = paths::folders_above(from).map(|folder| self.mentioning(word, self.under(folder), &wanted));
        found.take_while(|found| found.len() <= limit).last().unwrap_or_default()
    }
}

impl imports::Project for Workspace {
    fn has_file(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    fn named(&self, name: &str) -> &[String] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
            let mut previous = "";
            for path in self.paths() {
                let new_folders = paths::folders_above(path).take_while(|folder| !paths::is_within(previous, folder));
                for base in new_folders.chain([paths::without_extension(path)]) {
                    by_name.entry(paths::name_of(base).to_owned()).or_default().push(base.to_owned());
                }
                previous = path;
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let paths = self.under(folder).map(|id| &self.file(id).path);
        paths.filter(|path| paths::folder_of(path) == folder).cloned().collect()
    }

    fn document(&self, path: &str) -> Option<&Unit> {
        Some(&self.file(self.find(path)?).module().ok()?.top)
    }
}
