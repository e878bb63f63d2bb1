//! Which packages of a project import which. A search by name stays among the files that can be in
//! one program with the code that it starts from.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::FileSet;
use super::{FileId, Workspace};
use crate::source::paths;
use crate::syntax::imports;

/// The files of one language family under one manifest.
#[derive(Default)]
struct Package {
    folder: String,
    files: FileSet,
    imports: Vec<usize>,
    importers: Vec<usize>,
    dependents: OnceLock<FileSet>,
    program: OnceLock<FileSet>,
}

#[derive(Default)]
pub struct Packages {
    all: Vec<Package>,
    /// `None` for a file that is no code.
    of_file: Vec<Option<usize>>,
    nowhere: FileSet,
}

impl Packages {
    pub fn of(workspace: &Workspace) -> Packages {
        let (mut by_folder, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        let mut members: Vec<(&str, Vec<FileId>)> = Vec::new();
        let mut number_of = |id: FileId| {
            let file = workspace.file(id);
            let language = file.kind.language()?;
            let number = *by_folder.entry((language.family(), paths::folder_of(&file.path))).or_insert_with(|| {
                let folder = imports::package_of(workspace, language, &file.path);
                *numbers.entry((language.family(), folder)).or_insert_with(|| {
                    members.push((folder, Vec::new()));
                    members.len() - 1
                })
            });
            members[number].1.push(id);
            Some(number)
        };
        let of_file = workspace.under("").map(&mut number_of).collect();
        let package = |(folder, files): (&str, Vec<FileId>)| Package {
            folder: folder.to_owned(),
            files: files.into_iter().collect(),
            ..Package::default()
        };
        let mut packages = Packages { all: members.into_iter().map(package).collect(), of_file, ..Packages::default() };
        // With one package for each language, no import can lead to another.
        if numbers.keys().map(|(family, _)| family).collect::<FxHashSet<_>>().len() < packages.all.len() {
            let imports: Vec<_> = (packages.all.par_iter().with_max_len(1))
                .map(|package| packages.imported_by(workspace, package, package.files.iter()))
                .collect();
            imports.into_iter().enumerate().for_each(|(from, imported)| packages.link(from, imported));
        }
        packages
    }

    /// Whether a file has come to import another package since they were linked.
    pub fn has_new_import(&self, workspace: &Workspace, id: FileId) -> bool {
        let Some(package) = self.package(id) else { return false };
        let imported = self.imported_by(workspace, package, std::iter::once(id));
        imported.iter().any(|other| Some(*other) != self.of_file[id as usize] && !package.imports.contains(other))
    }

    fn link(&mut self, from: usize, imported: Vec<usize>) {
        imported.iter().for_each(|&other| self.all[other].importers.push(from));
        self.all[from].imports = imported;
    }

    fn imported_by(&self, workspace: &Workspace, package: &Package, files: impl Iterator<Item = FileId>) -> Vec<usize> {
        let (mut imported, mut tried) = (Vec::new(), FxHashSet::default());
        let family = package.files.iter().next().map(|id| workspace.file(id).setting().family);
        let holds_others = workspace
            .under(&package.folder)
            .any(|id| Some(workspace.file(id).setting().family) == family && !package.files.contains(id));
        for file in files.map(|id| workspace.file(id)) {
            let Some(language) = file.kind.language() else { continue };
            let depth = file.path[package.folder.len()..].trim_start_matches('/').matches('/').count();
            for module in file.imports() {
                let is_new = match imports::folders_up(language, module) {
                    None if !imports::is_searched_from_file(language) => tried.insert(("", module)),
                    None => tried.insert((paths::folder_of(&file.path), module)),
                    Some(up) => (holds_others || up > depth) && tried.insert((paths::folder_of(&file.path), module)),
                };
                let paths = is_new.then(|| imports::resolve(workspace, language, &file.path, module));
                imported.extend(paths.iter().flatten().filter_map(|path| self.of_file[workspace.find(path)? as usize]));
            }
        }
        imported.sort_unstable();
        imported.dedup();
        imported
    }

    fn package(&self, id: FileId) -> Option<&Package> {
        Some(&self.all[self.of_file[id as usize]?])
    }

    /// The files of the same package.
    pub fn around(&self, id: FileId) -> &FileSet {
        self.package(id).map_or(&self.nowhere, |package| &package.files)
    }

    /// Those, and the files of the packages that import it, however indirectly.
    pub fn dependents(&self, id: FileId) -> &FileSet {
        let Some(number) = self.of_file[id as usize] else { return &self.nowhere };
        self.all[number]
            .dependents
            .get_or_init(|| self.files_of(self.closure(vec![number], |package| package.importers.clone())))
    }

    /// Those, and all that they import: every file that can run together with this one.
    pub fn program(&self, id: FileId) -> &FileSet {
        let Some(number) = self.of_file[id as usize] else { return &self.nowhere };
        self.all[number].program.get_or_init(|| self.programs(&[id]))
    }

    /// The same for any of several files.
    pub fn programs(&self, files: &[FileId]) -> FileSet {
        let dependents = self.closure(self.holding(files), |package| package.importers.clone());
        self.files_of(self.closure(dependents, |package| package.imports.clone()))
    }

    /// The files that any chain of imports, in either direction, joins to these.
    pub fn connected(&self, files: &[FileId]) -> FileSet {
        self.files_of(self.closure(self.holding(files), |package| [&package.imports[..], &package.importers].concat()))
    }

    fn holding(&self, files: &[FileId]) -> Vec<usize> {
        let numbers: FxHashSet<usize> = files.iter().filter_map(|&id| self.of_file[id as usize]).collect();
        numbers.into_iter().collect()
    }

    fn closure(&self, mut found: Vec<usize>, next: fn(&Package) -> Vec<usize>) -> Vec<usize> {
        let mut seen: FxHashSet<usize> = found.iter().copied().collect();
        let mut done = 0;
        while let Some(&number) = found.get(done) {
            found.extend(next(&self.all[number]).into_iter().filter(|&other| seen.insert(other)));
            done += 1;
        }
        found
    }

    fn files_of(&self, numbers: Vec<usize>) -> FileSet {
        FileSet::union(numbers.into_iter().map(|number| &self.all[number].files))
    }
}
