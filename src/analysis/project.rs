//! Where names are defined, across the files of a project.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cache::{Answers, Cache, Nodes, SharedCache};
use super::node::{Code, Node};
use crate::catalog::lexicon::Lexicon;
use crate::ir::Expr;
use crate::source::words::Word;
use crate::source::{Location, paths};
use crate::syntax::{DEFAULT_EXPORT, EXPORTS_OBJECT, Family, Language, Module, Part, SharedNames, imports};
use crate::workspace::{File, FileId, FileSet, Workspace};

/// How many files are searched for a class that is used with no import.
const MAX_CLASS_FILES: usize = 16;

/// Parsing that an idle thread may do ahead of the one that needs it.
pub type Errand = Box<dyn FnOnce(&Workspace) + Send>;

/// What a name means to the code of one language in one folder.
type ByFolder<'a> = SharedCache<(Option<Family>, &'a str, &'a str), Nodes<'a>>;

pub struct Project<'a> {
    pub workspace: &'a Workspace,
    pub lexicon: &'a Lexicon,
    offer: &'a (dyn Fn(Errand) + Sync),
    /// For each file.
    answers: Vec<OnceLock<Box<Answers<'a>>>>,
    fitting: SharedCache<String, Arc<[FileId]>>,
    shared: ByFolder<'a>,
    pub(super) methods: ByFolder<'a>,
    pub(super) page_scripts: Cache<(), Arc<[(FileId, Location)]>>,
}

impl<'a> Project<'a> {
    pub fn new(workspace: &'a Workspace, lexicon: &'a Lexicon, offer: &'a (dyn Fn(Errand) + Sync)) -> Project<'a> {
        Project {
            workspace,
            lexicon,
            offer,
            answers: workspace.files.iter().map(|_| OnceLock::new()).collect(),
            fitting: Cache::default(),
            shared: Cache::default(),
            methods: Cache::default(),
            page_scripts: Cache::default(),
        }
    }

    pub(super) fn about(&self, file: FileId) -> &Answers<'a> {
        self.answers[file as usize].get_or_init(Box::default)
    }

    /// Frees its answers on every thread.
    pub fn close(self) {
        self.answers.into_par_iter().for_each(drop);
    }

    pub fn is_cancelled(&self) -> bool {
        self.workspace.request.progress.is_cancelled.load(std::sync::atomic::Ordering::Relaxed)
    }

    /// The top-level code of a file, parsed now if it has not been.
    pub fn top(&self, file: FileId) -> Option<Code<'a>> {
        let module = self.workspace.file(file).module().ok()?;
        Some(Code { file, part: 0, module, unit: &module.top })
    }

    /// The top-level code of each file. Idle threads start from the other end, and parse too the parts
    /// that `wanted` picks.
    pub fn tops(
        &self,
        files: Vec<FileId>,
        wanted: impl Fn(&Module) -> Vec<Part> + Clone + Send + 'static,
    ) -> impl Iterator<Item = Code<'a>> {
        for &file in files.iter().skip(1).rev().filter(|&&file| !self.workspace.file(file).is_lowered()) {
            let wanted = wanted.clone();
            (self.offer)(Box::new(move |workspace| {
                // If no thread was idle, the one that needed the file has seen to it.
                let file = Some(workspace.file(file)).filter(|file| !file.is_lowered());
                let Some(Ok(module)) = file.map(File::module) else { return };
                wanted(module).into_iter().for_each(|part| _ = module.unit(part));
            }));
        }
        files.into_iter().filter_map(|file| self.top(file))
    }

    pub fn language(&self, code: Code) -> Option<Language> {
        self.workspace.file(code.file).kind.language()
    }

    /// The files that can run together with this code.
    pub fn program(&self, code: Code) -> &'a FileSet {
        self.workspace.packages.program(code.file)
    }

    /// The files of its package that lie in its folder, have the word, and that `wanted` accepts.
    pub(super) fn beside(&self, code: Code, word: Word, wanted: impl Fn(&File) -> bool) -> Vec<FileId> {
        let folder = paths::folder_of(code.path());
        let is_wanted = |file: &File| paths::folder_of(&file.path) == folder && wanted(file);
        let files =
            self.workspace.with_word(word, self.workspace.packages.around(code.file), self.workspace.under(folder));
        files.filter(|&file| is_wanted(self.workspace.file(file))).collect()
    }

    pub fn imported(&self, from: FileId, module: &str) -> Arc<[FileId]> {
        self.about(from).imports.get(module.into(), || {
            let file = self.workspace.file(from);
            let paths =
                file.kind.language().map(|language| imports::resolve(self.workspace, language, &file.path, module));
            paths.iter().flatten().filter_map(|path| self.workspace.find(path)).collect::<Vec<_>>()
        })
    }

    /// The files that code may load by a path with `*` in it.
    pub fn loaded_by(&self, pattern: &str, from: Code) -> Vec<FileId> {
        let fitting = self.fitting.get(pattern.to_owned(), || self.workspace.fitting(pattern));
        self.workspace.nearest(&fitting, from.path()).to_vec()
    }

    /// What a file binds a name to at its top level, and what its functions assign to it.
    pub fn globals(&self, file: FileId, name: &str) -> Vec<Node<'a>> {
        let has = |word: &str| self.workspace.file(file).words.contains(&Word::of(word));
        let is_mentioned = has(name) || (name == DEFAULT_EXPORT && has(EXPORTS_OBJECT));
        let Some(top) = is_mentioned.then(|| self.top(file)).flatten() else { return Vec::new() };
        let Some(&value) = top.unit.globals.get(name) else { return top.deferred(None, name) };
        let mut values = vec![top.node(value)];
        // Only a variable that starts out empty or as text is worth a search of the file's functions.
        if matches!(top.unit[value], Expr::Nothing | Expr::Text(_) | Expr::Record { .. })
            && name.contains(char::is_lowercase)
        {
            let stores_in = |code: Code<'a>| {
                let stores = code.unit.stores_to(name).filter(|store| store.base.is_none());
                stores.map(move |store| code.node(store.value))
            };
            let find = || top.siblings_writing(name, false).flat_map(stores_in).collect::<Vec<_>>();
            values.extend(self.about(file).assignments.get(name.into(), find).iter());
        }
        values
    }

    /// The last value that a record itself has under a key.
    pub fn value_under(&self, record: Node<'a>, key: Word) -> Option<Node<'a>> {
        let keyed = || record.expr().entries().iter().filter_map(|it| Some((Word::of(it.key.as_deref()?), it.value)));
        let value = if record.is_table() {
            let index = || keyed().collect::<FxHashMap<_, _>>();
            self.about(record.code.file).tables.get((record.code.part, record.id), index).get(&key).copied()
        } else {
            keyed().rfind(|&(other, _)| other == key).map(|(_, value)| value)
        };
        value.map(|id| record.at(id))
    }

    /// What other files define under a name that needs no import.
    pub fn shared_names(&self, from: Code<'a>, name: &'a str) -> Nodes<'a> {
        let shared = self.language(from).map_or(SharedNames::Nowhere, Language::shared_names);
        if shared == SharedNames::Nowhere || (shared == SharedNames::Classes && !name.starts_with(char::is_uppercase)) {
            return Arc::default();
        }
        let folder = paths::folder_of(from.path());
        self.shared.get((self.language(from).map(Language::family), folder, name), || {
            let (word, program) = (Word::of(name), self.program(from));
            let mut files = if shared == SharedNames::Folder {
                self.beside(from, word, |_| true)
            } else {
                let mut files = self.workspace.mentioning(word, program, |file| paths::stem_of(&file.path) == name);
                files.sort_by_key(|&file| std::cmp::Reverse(paths::nearness(&self.workspace.file(file).path, folder)));
                files
            };
            if files.is_empty() && shared == SharedNames::Classes {
                files = self.workspace.mentioning_near(word, program, from.path(), MAX_CLASS_FILES, |_| true);
            }
            let mut definitions = files.into_iter().map(|file| self.globals(file, name));
            definitions
                .find(|nodes| {
                    nodes.first().is_some_and(|node| node.expr().name().is_none() || shared == SharedNames::Folder)
                })
                .unwrap_or_default()
        })
    }
}
