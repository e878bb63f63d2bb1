//! The places that an import may name: folders, and files without their extension.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::paths::{self, folder_of, folders_above, name_of};
use crate::source::words::Word;

pub struct Base {
    pub path: Box<str>,
    /// It is a Python file, or a folder with an `__init__.py`.
    pub is_python_module: bool,
    /// The folder that it lies right in has an `__init__.py`.
    pub is_in_python_package: bool,
    folder_name: Word,
}

/// By last name, and then in order of the name before that.
pub struct Index(FxHashMap<Word, Vec<Base>>);

impl Index {
    /// The paths are in order.
    pub fn of(files: &[&str]) -> Index {
        let packages: FxHashSet<&str> = files.iter().filter_map(|path| package_begun_by(path)).collect();
        let (mut by_name, mut previous) = (FxHashMap::<Word, Vec<Base>>::default(), "");
        for &file in files {
            let new_folders = folders_above(file).take_while(|folder| !paths::is_within(previous, folder));
            let own = (paths::without_extension(file), file.ends_with(".py") || file.ends_with(".PY"));
            for (path, is_python_module) in new_folders.map(|folder| (folder, packages.contains(folder))).chain([own]) {
                by_name.entry(Word::of(name_of(path))).or_default().push(Base {
                    path: path.into(),
                    is_python_module,
                    is_in_python_package: packages.contains(folder_of(path)),
                    folder_name: folder_name(path),
                });
            }
            previous = file;
        }
        by_name.values_mut().for_each(|bases| bases.sort_by_key(|base| base.folder_name));
        Index(by_name)
    }

    /// Whether any base may have this last name.
    pub fn may_have(&self, name: &str) -> bool {
        self.0.contains_key(&Word::of(name))
    }

    /// The bases whose path ends in `tail` and that `wanted` accepts, nearest first.
    pub fn ending_with(&self, tail: &str, from: &str, wanted: impl Fn(&Base) -> bool) -> Vec<&str> {
        // On macOS and Windows, an import works whatever its letter case.
        let ends = |base: &&str| {
            let split = base.len().checked_sub(tail.len()).and_then(|at| base.split_at_checked(at));
            split.is_some_and(|(head, end)| end.eq_ignore_ascii_case(tail) && (head.is_empty() || head.ends_with('/')))
        };
        let mut named = self.0.get(&Word::of(name_of(tail))).map_or(&[][..], Vec::as_slice);
        // A large project has thousands of files with a name such as `base`.
        if tail.contains('/') {
            let folder = folder_name(tail);
            named = &named[named.partition_point(|base| base.folder_name < folder)..];
            named = &named[..named.partition_point(|base| base.folder_name == folder)];
        }
        let mut found: Vec<&str> =
            named.iter().filter(|base| wanted(base)).map(|base| &*base.path).filter(ends).collect();
        found.sort_by_cached_key(|&base| {
            (!base.ends_with(tail), Reverse(paths::nearness(base, from)), base.len(), base)
        });
        found
    }
}

fn package_begun_by(path: &str) -> Option<&str> {
    (name_of(path) == "__init__.py").then(|| folder_of(path))
}

fn folder_name(path: &str) -> Word {
    Word::of(name_of(folder_of(path)))
}
