//! Who uses a function or a name. Only files that mention its name are parsed to find out.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cache::Nodes;
use super::evaluator::{Evaluator, ROOT, Reach};
use super::node::{Class, Code, Node};
use super::project::Project;
use super::value::Value;
use crate::ir::{Expr, FunctionKind};
use crate::source::paths;
use crate::source::words::{self, Uses, Word};
use crate::syntax::{DEFAULT_EXPORT, Language, Part, SharedNames};
use crate::workspace::{File, FileId};

/// A method called on something of unknown type is looked up by its name alone, if few enough
/// files close by mention that name, and few enough classes define it.
const MAX_FILES_FOR_PLAIN_NAME: usize = 10;
pub(super) const MAX_FILES_FOR_COMPOUND_NAME: usize = 40;
const MAX_NAMESAKES: usize = 6;

/// What a call may run, wherever it is made from.
pub struct Targets<'a> {
    pub functions: Vec<Node<'a>>,
    pub makes_object: bool,
}

impl<'a> Project<'a> {
    /// The methods that a call on an object of unknown class may mean.
    pub fn methods_named(&self, from: Code<'a>, name: &'a str) -> Nodes<'a> {
        let family = self.workspace.file(from.file).setting().family;
        self.methods.get((family, paths::folder_of(from.path()), name), || {
            let mut methods = Vec::new();
            let mut definers = self.files_near(from, name);
            definers.retain(|&file| self.workspace.file(file).words.has(Word::of(name), Uses::DEFINED));
            if definers.len() > MAX_NAMESAKES && self.language(from).and_then(Language::definition_keyword).is_some() {
                return methods;
            }
            for top in self.tops(definers, |_| Vec::new()) {
                for definition in &top.unit.classes {
                    let members = self.own_members(Class { code: top, definition }, name).into_iter();
                    methods.extend(members.filter(|member| member.as_function().is_some()));
                }
            }
            if methods.len() <= MAX_NAMESAKES { methods } else { Vec::new() }
        })
    }

    /// A test for files that can import this code: from far away, an import names one of its folders.
    pub fn may_import(&self, owner: Code<'a>) -> impl Fn(&File) -> bool + use<'a> {
        let folder = paths::folder_of(owner.path());
        let needs_import = self.language(owner).is_some_and(|language| language.shared_names() != SharedNames::Classes);
        let folders: Vec<Word> =
            folder.split('/').filter_map(|name| name.split(['-', '.']).next()).map(Word::of).collect();
        move |file| {
            let apart = folders.get(paths::nearness(folder, &file.path)..).unwrap_or_default();
            !needs_import || apart.len() < 2 || apart.iter().take(3).any(|word| file.words.contains(word))
        }
    }

    /// Whether a file of another package imports the owner's, whose name need not be that of any folder.
    fn imports_from_outside(&self, file: &File, owner: Code<'a>) -> bool {
        let package = self.workspace.packages.around(owner.file);
        self.workspace.find(&file.path).filter(|&id| !package.contains(id)).is_some_and(|id| {
            file.imports().any(|module| self.imported(id, module).iter().any(|&target| package.contains(target)))
        })
    }

    fn files_near(&self, from: Code<'a>, name: &str) -> Vec<FileId> {
        self.workspace.mentioning_near(Word::of(name), self.program(from), from.path(), most_files_for(name), |_| true)
    }

    /// The units that may have a name that `owner` defines.
    pub fn users(&self, owner: Code<'a>, name: &str) -> Vec<Code<'a>> {
        let files = self.files_using(owner, name, &[], Uses::ANY, &|_| true);
        files.flat_map(|top| units_using(top, name, Uses::ANY)).collect()
    }

    /// The top-level code of the files that may use such a name so, and that `may_use` accepts. Each is close by,
    /// or also mentions the owner's module or one of the `companions`.
    fn files_using(
        &self,
        owner: Code<'a>,
        name: &str,
        companions: &[&str],
        uses: Uses,
        may_use: &dyn Fn(&File) -> bool,
    ) -> impl Iterator<Item = Code<'a>> + use<'_, 'a> {
        let folder = paths::folder_of(owner.path());
        let module_names = [paths::stem_of(owner.path()), paths::name_of(folder)];
        let first_words = module_names.into_iter().filter_map(|name| name.split(['-', '.']).next());
        let signs: Vec<Word> = first_words.chain(companions.iter().copied()).map(Word::of).collect();
        let may_import = self.may_import(owner);
        let is_related =
            |file: &File| paths::folder_of(&file.path) == folder || signs.iter().any(|sign| file.words.contains(sign));
        let (word, dependents) = (Word::of(name), self.workspace.packages.dependents(owner.file));
        let is_user = |file: &File| {
            file.words.has(word, uses)
                && ((is_related(file) && may_import(file)) || self.imports_from_outside(file, owner))
        };
        let mut files = self.workspace.mentioning(word, dependents, is_user);
        // A folder's name is a weak sign, and tells nothing where many files have both.
        if files.len() > MAX_FILES_FOR_COMPOUND_NAME && !companions.is_empty() {
            let signs = [module_names[0], companions[0]].map(Word::of);
            files.retain(|&file| {
                file == owner.file || signs.iter().any(|sign| self.workspace.file(file).words.contains(sign))
            });
        }
        files.extend(
            self.files_near(owner, name).into_iter().filter(|&file| self.workspace.file(file).words.has(word, uses)),
        );
        files.sort_unstable();
        files.dedup();
        files.retain(|&file| file == owner.file || may_use(self.workspace.file(file)));
        let wanted: Arc<str> = name.into();
        self.tops(files, move |module| module.parts_using(&wanted, uses))
    }

    /// The calls of a name that `owner` defines, also under the other names that imports give it.
    /// For a method, `lineage` is its class and the bases of that.
    pub(super) fn calls_named(&self, owner: Code<'a>, name: &str, lineage: &[Class<'a>]) -> Vec<Node<'a>> {
        let (word, language) = (Word::of(name), self.language(owner));
        let may_call = |file: &File| {
            file.words.has(word, Uses::CALLED_ON_OTHER)
                || match lineage.first() {
                    // A file that defines the name itself, and does not import it, means its own.
                    None => {
                        !language.is_some_and(Language::lists_imports)
                            || file.words.has(word, Uses::IMPORTED)
                            || !(file.words.has(word, Uses::DEFINED) || file.words.has(word, Uses::BASE_CLASS))
                    }
                    Some(_) if language.and_then(Language::definition_keyword).is_none() => true,
                    // A class that calls a namesake of its own is no caller, unless it is kin.
                    Some(class) => {
                        (file.words.has(word, Uses::CALLED_ON) && !file.words.has(word, Uses::DEFINED))
                            || file.words.contains(&Word::of(class.name()))
                            || lineage.iter().any(|base| base.code.path() == file.path)
                    }
                }
        };
        let companions: Vec<&str> = lineage.iter().map(|class| class.name()).collect();
        let mut calls = Vec::new();
        for top in self.files_using(owner, name, &companions, Uses::CALLED, &may_call) {
            calls.extend(self.calls_in(top, name).iter());
        }
        calls
    }

    fn calls_in(&self, top: Code<'a>, name: &str) -> Nodes<'a> {
        self.about(top.file).calls.get(name.into(), || {
            let mut calls = Vec::new();
            for code in units_using(top, name, Uses::CALLED) {
                calls.extend(aliases(top, name).flat_map(|alias| code.unit.calls_of(alias)).map(|&id| code.node(id)));
            }
            calls.retain(|&call| !self.is_left_out(call));
            calls
        })
    }

    pub fn is_left_out(&self, node: Node) -> bool {
        let span = node.code.unit.span(node.id);
        !self.workspace.request.config.include_tests && node.code.unit.tests.iter().any(|test| test.contains(span))
    }

    pub fn callers(&self, function: Node<'a>) -> Nodes<'a> {
        self.about(function.code.file).callers.get((function.code.part, function.id), || {
            let Some(definition) = function.as_function() else { return Vec::new() };
            let lineage = function.class().map(|class| self.lineage(class)).unwrap_or_default();
            if definition.kind == FunctionKind::Constructor {
                let calls = function.class().map(|class| self.constructions(class)).unwrap_or_default();
                return calls
                    .iter()
                    .copied()
                    .filter(|&call| self.reaches(call, |target| target.key() == function.key()))
                    .collect();
            }
            // A call that is typed as a base class may run this override.
            let is_same = |target: Node<'a>| {
                target.key() == function.key()
                    || (target.as_function().is_some_and(|other| other.name == definition.name)
                        && target
                            .class()
                            .is_some_and(|class| lineage.iter().skip(1).any(|base| base.key() == class.key())))
            };
            let mut calls = match &*definition.name {
                "" => Vec::new(),
                DEFAULT_EXPORT => self.calls_named(function.code, paths::stem_of(function.code.path()), &[]),
                name if function.enclosing().is_some() && !returns_closures(function) => {
                    function.code.unit.calls_of(name).iter().map(|&id| function.at(id)).collect()
                }
                name => self.calls_named(function.code, name, &lineage),
            };
            calls.retain(|&call| self.reaches(call, is_same));
            calls
        })
    }

    fn reaches(&self, call: Node<'a>, is_wanted: impl Fn(Node<'a>) -> bool) -> bool {
        self.targets(call).functions.iter().copied().any(is_wanted)
    }

    pub fn targets(&self, call: Node<'a>) -> Arc<Targets<'a>> {
        self.about(call.code.file).targets.get((call.code.part, call.id), || {
            let mut evaluator = Evaluator::new(self, Reach::Dispatch);
            let callees = evaluator.callees(call, ROOT);
            let makes_object = callees.iter().any(|&callee| !matches!(evaluator[callee], Value::Function { .. }));
            let frames = evaluator.frames_for(callees, call, ROOT);
            Targets {
                functions: frames.into_iter().filter_map(|frame| evaluator.frame(frame).function).collect(),
                makes_object,
            }
        })
    }

    /// Whether so many files have a function's name that it is one that a framework calls, like `run`.
    pub fn is_widely_named(&self, function: Node<'a>) -> bool {
        let Some(definition) = function.as_function() else { return false };
        let package = self.workspace.packages.around(function.code.file);
        let top_folder = function.code.path().split_once('/').map_or("", |(folder, _)| folder);
        let limit = 2 * most_files_for(&definition.name).min(MAX_FILES_FOR_COMPOUND_NAME / 2);
        self.workspace
            .with_word(Word::of(&definition.name), package, self.workspace.under(top_folder))
            .nth(limit)
            .is_some()
    }
}

fn most_files_for(name: &str) -> usize {
    if words::pieces(name).count() > 1 { MAX_FILES_FOR_COMPOUND_NAME } else { MAX_FILES_FOR_PLAIN_NAME }
}

/// Whether the function around this one hands functions out, as a hook or a factory does.
fn returns_closures(function: Node) -> bool {
    let outer = function.enclosing().and_then(Node::as_function);
    outer.is_some_and(|outer| matches!(function.at(outer.result).behind_variables().expr(), Expr::Record { .. }))
}

fn units_using<'a>(top: Code<'a>, name: &str, uses: Uses) -> Vec<Code<'a>> {
    let parts: BTreeSet<Part> = aliases(top, name).flat_map(|alias| top.module.parts_using(alias, uses)).collect();
    parts.into_iter().map(|part| top.sibling(part)).collect()
}

/// The name, and the other names that a file imports it under.
fn aliases<'a>(top: Code<'a>, name: &'a str) -> impl Iterator<Item = &'a str> {
    let renamed = top.unit.renames.iter().filter(move |(_, original)| **original == *name);
    std::iter::once(name).chain(renamed.map(|(alias, _)| &**alias))
}
