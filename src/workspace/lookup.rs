//! Finds files by path, by name and by the words in them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{File, FileId, FileSet, Workspace};
use crate::ir::Unit;
use crate::source::paths;
use crate::source::words::Word;
use crate::syntax::imports;

/// A path that fits more files than this says nothing about any of them.
const MAX_LOADED_FILES: usize = 200;

impl Workspace {
    pub fn file(&self, id: FileId) -> &File {
        &self.files[id as usize]
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.ids.get(path).copied()
    }

    /// The files in a folder, at any depth.
    pub fn under(&self, folder: &str) -> Range<FileId> {
        if folder.is_empty() {
            return 0..self.files.len() as FileId;
        }
        self.folders.get(folder).cloned().unwrap_or_default()
    }

    /// The files that are no code.
    pub fn loadable(&self) -> &FileSet {
        &self.loadable
    }

    /// Those of the `files` in a range that have the word.
    pub fn with_word(&self, word: Word, files: &FileSet, range: Range<FileId>) -> impl Iterator<Item = FileId> {
        self.index.candidates(word, files, range).filter(move |&id| self.file(id).words.contains(&word))
    }

    /// Those of the `files` that have the word and that `wanted` accepts.
    pub fn mentioning(&self, word: Word, files: &FileSet, wanted: impl Fn(&File) -> bool) -> Vec<FileId> {
        self.with_word(word, files, self.under("")).filter(|&id| wanted(self.file(id))).collect()
    }

    /// The same, in the widest folder above `from` that has at most `limit` of them. A common name
    /// thus leads only to files close by.
    pub fn mentioning_near(
        &self,
        word: Word,
        files: &FileSet,
        from: &str,
        limit: usize,
        wanted: impl Fn(&File) -> bool,
    ) -> Vec<FileId> {
        let (mut found, mut searched) = (Vec::new(), None);
        for outer in paths::folders_above(from).map(|folder| self.under(folder)) {
            let inner: Range<FileId> = searched.replace(outer.clone()).unwrap_or(outer.end..outer.end);
            let around = [outer.start..inner.start, inner.end..outer.end].into_iter();
            let more = around.flat_map(|range| self.with_word(word, files, range)).filter(|&id| wanted(self.file(id)));
            let before = found.len();
            found.extend(more.take(limit + 1 - before));
            if found.len() > limit {
                found.truncate(before);
                break;
            }
        }
        found.sort_unstable();
        found
    }

    /// The files other than code that a path may mean, where `*` stands for what is not known.
    /// The folder that a program runs in is not known either, so only the path's end counts.
    pub fn fitting(&self, pattern: &str) -> Vec<FileId> {
        let pattern = pattern.rsplit(':').next().unwrap_or(pattern);
        let segments = pattern.rsplit(['/', '\\']).filter(|segment| !matches!(*segment, "" | "."));
        let segments: Vec<&str> = segments.take_while(|segment| *segment != "..").collect();
        let Some(&name) = segments.first() else { return Vec::new() };
        let is_known = |segment: &str| segment.contains(char::is_alphanumeric);
        // A name that is all wildcard needs its folder to match.
        let is_vague = !is_known(paths::without_extension(name));
        let folders_matched = |path: &str| {
            let matched =
                segments.iter().zip(path.rsplit('/')).take_while(|(segment, name)| matches_wildcard(segment, name));
            matched.skip(1).filter(|(segment, _)| is_known(segment)).count()
        };
        let is_match = |file: &File| {
            matches_wildcard(name, paths::name_of(&file.path))
                && (!is_vague
                    || (folders_matched(&file.path) > 0 && !paths::stem_of(&file.path).eq_ignore_ascii_case("readme")))
        };
        let start = name.split('*').next().unwrap_or_default().to_ascii_lowercase();
        let mut found: Vec<FileId> = self.loadable_named(&start).filter(|&id| is_match(self.file(id))).collect();
        found.sort_unstable();
        let best = found.iter().map(|&id| folders_matched(&self.file(id).path)).max();
        found.retain(|&id| Some(folders_matched(&self.file(id).path)) == best);
        found
    }

    /// Those of the `files`, which are in order, that lie nearest to a path.
    pub fn nearest<'f>(&self, files: &'f [FileId], from: &str) -> &'f [FileId] {
        let within = |Range { start, end }| {
            &files[files.partition_point(|&id| id < start)..files.partition_point(|&id| id < end)]
        };
        let nearest =
            paths::folders_above(from).map(|folder| within(self.under(folder))).find(|found| !found.is_empty());
        nearest.filter(|found| found.len() <= MAX_LOADED_FILES).unwrap_or_default()
    }

    /// The files that are no code and whose name, in lower case, starts so.
    fn loadable_named(&self, start: &str) -> impl Iterator<Item = FileId> {
        let by_name = self.loadable_by_name.get_or_init(|| {
            let named = self.loadable.iter().map(|id| (paths::name_of(&self.file(id).path).to_ascii_lowercase(), id));
            let mut by_name: Vec<_> = named.collect();
            by_name.sort_unstable();
            by_name
        });
        let from_start = &by_name[by_name.partition_point(|(name, _)| **name < *start)..];
        from_start.iter().take_while(move |(name, _)| name.starts_with(start)).map(|&(_, id)| id)
    }
}

impl imports::Project for Workspace {
    fn has_file(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    fn index(&self) -> &imports::Index {
        self.import_index.get_or_init(|| imports::Index::of(&self.paths().collect::<Vec<_>>()))
    }

    fn is_installed(&self, folder: &str) -> bool {
        self.installed.contains(folder)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let paths = self.under(folder).map(|id| &self.file(id).path);
        paths.filter(|path| paths::folder_of(path) == folder).cloned().collect()
    }

    fn manifests_with(&self, name: &str, word: &str, from: &str) -> Vec<&str> {
        let by_word = self.manifests_by_word.get_or_init(|| {
            let mut by_word: FxHashMap<Word, Vec<FileId>> = FxHashMap::default();
            for id in self.loadable.iter().filter(|&id| imports::is_manifest(&self.file(id).path)) {
                self.file(id).words.iter().for_each(|(word, _)| by_word.entry(word).or_default().push(id));
            }
            by_word
        });
        let paths = by_word.get(&Word::of(word)).into_iter().flatten().map(|&id| self.file(id).path.as_str());
        let mut found: Vec<&str> = paths.filter(|path| paths::name_of(path) == name).collect();
        found.sort_by_cached_key(|path| std::cmp::Reverse(paths::nearness(path, from)));
        found
    }

    fn document(&self, path: &str) -> Option<&Unit> {
        Some(&self.file(self.find(path)?).module().ok()?.top)
    }
}

fn matches_wildcard(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern.eq_ignore_ascii_case(name) };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |inner, piece| Some(inner.split_once(piece)?.1))).is_some()
}
