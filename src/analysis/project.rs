//! Where names are defined, across the files of a project.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::files::Settings;
use super::flows::{Goal, Summary};
use super::node::{Class, Code, Node, NodeKey};
use super::usages::Targets;
use crate::catalog::lexicon::Lexicon;
use crate::catalog::models::Entry;
use crate::ir::{Expr, FunctionKind, Id, Name};
use crate::source::words::Word;
use crate::source::{Location, paths};
use crate::syntax::{Language, Module, Part, SharedNames, imports};
use crate::workspace::{File, FileId, FileSet, Workspace};

/// How many files are searched for a class that is used with no import.
const MAX_CLASS_FILES: usize = 16;

const SHARDS: usize = 16;

/// Answers that depend on nothing but the project, so that any thread may work them out first.
pub struct Cache<K, V>([Mutex<FxHashMap<K, Arc<V>>>; SHARDS]);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache(Default::default())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get(&self, key: K, work_out: impl FnOnce() -> V) -> Arc<V> {
        self.get_shared(key, || Arc::new(work_out()))
    }

    /// The same, where many keys may share one answer.
    pub fn get_shared(&self, key: K, work_out: impl FnOnce() -> Arc<V>) -> Arc<V> {
        let shard = &self.0[(FxBuildHasher.hash_one(&key) >> 32) as usize % SHARDS];
        let lock = || shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&key) {
            return Arc::clone(known);
        }
        let answer = work_out();
        lock().insert(key, Arc::clone(&answer));
        answer
    }
}

/// Parsing that an idle thread may do ahead of the one that needs it.
pub type Errand = Box<dyn FnOnce(&Workspace) + Send>;

type SummaryKey = ((FileId, Part), Vec<Id>, Goal, usize);

pub struct Project<'a> {
    pub workspace: &'a Workspace,
    pub lexicon: &'a Lexicon,
    offer: &'a (dyn Fn(Errand) + Sync),
    imports: Cache<(FileId, Name), Vec<FileId>>,
    fitting: Cache<String, Vec<FileId>>,
    shared: Cache<(&'a str, &'a str), Vec<Node<'a>>>,
    stores: Cache<((FileId, &'a str), Name), Vec<Node<'a>>>,
    assignments: Cache<(FileId, Name), Vec<Node<'a>>>,
    pub(super) callers: Cache<NodeKey, Vec<Node<'a>>>,
    pub(super) constructions: Cache<(FileId, &'a str), Vec<Node<'a>>>,
    pub(super) subclasses: Cache<(FileId, &'a str, &'a str), Vec<Class<'a>>>,
    pub(super) lineages: Cache<(FileId, &'a str), Vec<Class<'a>>>,
    pub(super) user_literals: Cache<(FileId, Part), FxHashSet<NodeKey>>,
    pub(super) browser_entries: Cache<FileId, Option<Location>>,
    pub(super) page_scripts: Cache<(), Vec<(FileId, Location)>>,
    pub(super) settings: Cache<FileId, Settings<'a>>,
    pub(super) entries: Cache<NodeKey, Vec<&'a Entry>>,
    pub(super) no_entries: Arc<Vec<&'a Entry>>,
    pub(super) notable_calls: Cache<(FileId, Part), Vec<(Node<'a>, &'a Entry)>>,
    pub(super) targets: Cache<NodeKey, Targets<'a>>,
    pub(super) summaries: Cache<SummaryKey, Summary>,
    pub(super) methods: Cache<(&'a str, &'a str, &'a str), Vec<Node<'a>>>,
}

impl<'a> Project<'a> {
    pub fn new(workspace: &'a Workspace, lexicon: &'a Lexicon, offer: &'a (dyn Fn(Errand) + Sync)) -> Project<'a> {
        Project {
            workspace,
            lexicon,
            offer,
            imports: Cache::default(),
            fitting: Cache::default(),
            shared: Cache::default(),
            stores: Cache::default(),
            assignments: Cache::default(),
            callers: Cache::default(),
            constructions: Cache::default(),
            subclasses: Cache::default(),
            lineages: Cache::default(),
            user_literals: Cache::default(),
            browser_entries: Cache::default(),
            page_scripts: Cache::default(),
            settings: Cache::default(),
            entries: Cache::default(),
            no_entries: Arc::default(),
            notable_calls: Cache::default(),
            targets: Cache::default(),
            summaries: Cache::default(),
            methods: Cache::default(),
        }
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
    fn beside(&self, code: Code, word: Word, wanted: impl Fn(&File) -> bool) -> Vec<FileId> {
        let folder = paths::folder_of(code.path());
        let files = self.workspace.packages.around(code.file).within(self.workspace.under(folder));
        self.workspace.mentioning(word, &files, |file| paths::folder_of(&file.path) == folder && wanted(file))
    }

    pub fn imported(&self, from: FileId, module: &str) -> Arc<Vec<FileId>> {
        self.imports.get((from, module.into()), || {
            let file = self.workspace.file(from);
            let paths =
                file.kind.language().map(|language| imports::resolve(self.workspace, language, &file.path, module));
            paths.iter().flatten().filter_map(|path| self.workspace.find(path)).collect()
        })
    }

    /// The files that code may load by a path with `*` in it.
    pub fn loaded_by(&self, pattern: &str, from: Code) -> Vec<FileId> {
        let fitting = self.fitting.get(pattern.to_owned(), || self.workspace.fitting(pattern));
        self.workspace.nearest(&fitting, from.path()).to_vec()
    }

    /// What a file binds a name to at its top level, and what its functions assign to it.
    pub fn globals(&self, file: FileId, name: &str) -> Vec<Node<'a>> {
        let is_mentioned =
            self.workspace.file(file).words.contains(&Word::of(name)) || name == crate::syntax::DEFAULT_EXPORT;
        let Some(top) = is_mentioned.then(|| self.top(file)).flatten() else { return Vec::new() };
        let Some(&value) = top.unit.globals.get(name) else { return top.deferred(None, name) };
        let mut values = vec![top.node(value)];
        // Only a variable that starts out empty or as text is worth a search of the file's functions.
        if matches!(top.unit[value], Expr::Nothing | Expr::Text(_) | Expr::Record { .. })
            && name.contains(char::is_lowercase)
        {
            let stores_in = |code: Code<'a>| {
                let stores = code.unit.stores.iter().filter(|store| store.base.is_none() && *store.name == *name);
                stores.map(move |store| code.node(store.value))
            };
            let find = || top.siblings_writing(name, false).flat_map(stores_in).collect();
            values.extend(self.assignments.get((file, name.into()), find).iter());
        }
        values
    }

    /// What other files define under a name that needs no import.
    pub fn shared_names(&self, from: Code<'a>, name: &'a str) -> Arc<Vec<Node<'a>>> {
        let shared = self.language(from).map_or(SharedNames::Nowhere, Language::shared_names);
        if shared == SharedNames::Nowhere || (shared == SharedNames::Classes && !name.starts_with(char::is_uppercase)) {
            return Arc::default();
        }
        let folder = paths::folder_of(from.path());
        self.shared.get((folder, name), || {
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

    /// The class as each file that adds to it, and that mentions a member, defines it.
    fn class_pieces(&self, class: Class<'a>, member: &str) -> Vec<Class<'a>> {
        let mut pieces = vec![class];
        if self.language(class.code).is_some_and(Language::splits_classes) {
            let member = Word::of(member);
            let files = self.beside(class.code, Word::of(class.name()), |file| file.words.contains(&member));
            let others = files.into_iter().filter(|&file| file != class.code.file);
            pieces.extend(others.filter_map(|file| self.top(file)?.class_named(class.name())));
        }
        pieces
    }

    /// The methods and initial values that a class defines under a name, without its bases.
    pub fn members(&self, class: Class<'a>, name: &str) -> Vec<Node<'a>> {
        let members = self.own_members(class, name);
        if !members.is_empty() {
            return members;
        }
        self.class_pieces(class, name).into_iter().skip(1).flat_map(|piece| self.own_members(piece, name)).collect()
    }

    pub fn own_members(&self, piece: Class<'a>, name: &str) -> Vec<Node<'a>> {
        let fields = piece.definition.fields.iter().filter(|field| *field.name == *name);
        let values = fields.filter_map(|field| Some(piece.code.node(field.value?)));
        values.chain(piece.code.deferred(Some(piece.name()), name)).collect()
    }

    /// What the methods of a class write to one of its fields.
    pub fn field_stores(&self, class: Class<'a>, name: &str) -> Arc<Vec<Node<'a>>> {
        self.stores.get((class.key(), name.into()), || self.find_stores(class, name))
    }

    fn find_stores(&self, class: Class<'a>, name: &str) -> Vec<Node<'a>> {
        let implicit = self.language(class.code).is_some_and(Language::has_implicit_this);
        let mut values = Vec::new();
        for code in self.class_pieces(class, name).into_iter().flat_map(|piece| piece.code.siblings_writing(name, true))
        {
            for store in code.unit.stores.iter().filter(|store| *store.name == *name) {
                let on_this = store.base.map_or(implicit, |base| matches!(code.unit[base], Expr::This));
                let value = code.node(store.value);
                if on_this && value.class().is_some_and(|owner| owner.name() == class.name()) {
                    values.push(value);
                }
            }
        }
        values
    }

    pub fn constructors(&self, class: Class<'a>) -> Vec<Node<'a>> {
        let members = class.definition.fields.iter().filter_map(|field| Some(class.code.node(field.value?)));
        let deferred = class.code.module.deferred.iter().zip(1..);
        let deferred =
            deferred.filter(|(function, _)| function.is_constructor && function.class.as_deref() == Some(class.name()));
        let all = members.chain(deferred.filter_map(|(_, part)| class.code.sibling(part).own_function()));
        all.filter(|node| node.as_function().is_some_and(|function| function.kind == FunctionKind::Constructor))
            .collect()
    }
}
