//! Whether a prompt ships to a browser, and whether anything checks output against it.

use rustc_hash::FxHashSet;

use super::node::{Code, Node};
use super::project::Project;
use super::render::Written;
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id, Test};
use crate::source::Location;
use crate::source::words::Word;
use crate::syntax::Language;
use crate::syntax::browser::{self, Side};
use crate::workspace::{File, FileId};

/// How many files are looked at on the way up from a prompt to a browser's entry point.
const MAX_IMPORTERS: usize = 60;

impl<'a> Project<'a> {
    /// What shows that the code that uses a prompt runs in a browser.
    pub fn ships_to_browser(&self, literals: &[Written<'a>]) -> Option<Location> {
        let mut users: Vec<Node> =
            literals.iter().map(|literal| literal.trail.first().copied().unwrap_or(literal.node)).collect();
        users.retain(|&user| {
            self.language(user.code).is_some_and(Language::runs_in_browser)
                && !browser::is_server_code(user.code.module, user.code.unit, user.id)
        });
        users.dedup_by_key(|user| user.code.file);
        users
            .into_iter()
            .find_map(|user| self.about(user.code.file).browser_entry.get((), || self.browser_entry(user.code)))
    }

    fn browser_entry(&self, start: Code<'a>) -> Option<Location> {
        // Each file, with the one that it may import. It is parsed only once its turn comes.
        let (mut pending, mut seen) = (vec![(start.file, None)], FxHashSet::default());
        while let Some((file, imported)) = pending.pop().filter(|_| seen.len() < MAX_IMPORTERS) {
            let code = (!seen.contains(&file)).then(|| self.top(file)).flatten();
            let Some(code) =
                code.filter(|&code| imported.is_none_or(|imported| self.imports_at_run_time(code, imported)))
            else {
                continue;
            };
            seen.insert(file);
            let by_call = || self.call_that_starts_page(code).map(|call| Side::Browser(call.location().span));
            match browser::side_of(code.module).or_else(by_call) {
                Some(Side::Server) => continue,
                Some(Side::Browser(span)) => return Some(code.module.source.at(span)),
                None => {}
            }
            let pages = self.page_scripts.get((), || self.scripts_of_pages());
            if let Some((_, page)) = pages.iter().find(|(script, _)| *script == file) {
                return Some(page.clone());
            }
            let mut importers = self.possible_importers(code);
            importers.sort_by_key(|&importer| browser::looks_like_browser_code(&self.workspace.file(importer).words));
            pending.extend(importers.into_iter().map(|importer| (importer, Some(file))));
        }
        None
    }

    fn call_that_starts_page(&self, top: Code<'a>) -> Option<Node<'a>> {
        // The file's words spare most files from being parsed whole.
        if !self.workspace.models.may_have(Role::Browser, self.workspace.file(top.file).setting()) {
            return None;
        }
        top.siblings().flat_map(|code| self.calls_with_role(code, Role::Browser)).map(|(call, _)| call).next()
    }

    /// The files that pages and extension manifests load, each with where it is named.
    fn scripts_of_pages(&self) -> Vec<(FileId, Location)> {
        let pages = self.workspace.files.iter().filter(|file| browser::may_load_scripts(&file.path));
        let scripts =
            pages.filter_map(|page| page.source().ok()).flat_map(|source| browser::scripts_loaded_by(&source));
        let found = |(paths, location): (Vec<String>, Location)| {
            Some((paths.iter().find_map(|path| self.workspace.find(path))?, location))
        };
        scripts.filter_map(found).collect()
    }

    fn possible_importers(&self, code: Code<'a>) -> Vec<FileId> {
        let words: Vec<Word> = browser::imported_as(code.path()).map(Word::of).collect();
        let may_import = self.may_import(code);
        let has_all = |file: &File| words.iter().all(|word| file.words.contains(word)) && may_import(file);
        let Some(&last) = words.last() else { return Vec::new() };
        let mut files = self.workspace.mentioning(last, self.workspace.packages.dependents(code.file), has_all);
        let name = browser::imported_as(code.path()).last().unwrap_or_default();
        files.retain(|&file| {
            let mut modules = self.workspace.file(file).imports().filter(|module| module.contains(name));
            modules.any(|module| self.imported(file, module).contains(&code.file))
        });
        files
    }

    fn imports_at_run_time(&self, code: Code<'a>, file: FileId) -> bool {
        browser::importing_parts(code.module).flat_map(|part| code.sibling(part).nodes()).any(|node| {
            match node.expr() {
                Expr::Import(module) => {
                    !code.unit.type_imports.contains(module) && self.imported(code.file, module).contains(&file)
                }
                _ => false,
            }
        })
    }

    /// Whether some code looks for the prompt, or for a piece of it, in another text.
    pub fn is_compared(&self, literals: &[Written<'a>]) -> bool {
        let mut reads: Vec<Node> = literals.iter().flat_map(|literal| literal.trail.iter().copied()).collect();
        reads.retain(|read| read.expr().name().is_some());
        reads.sort_by_key(|read| (read.expr().name(), read.code.file));
        reads.dedup_by_key(|read| (read.expr().name(), read.code.file));
        reads.into_iter().take(16).any(|read| {
            let name = read.expr().name().unwrap_or_default();
            let is_local = matches!(read.expr(), Expr::Variable { value: Some(_), .. }) && read.enclosing().is_some();
            let units = if is_local { vec![read.code] } else { self.users(read.code, name) };
            units.into_iter().filter(|&code| self.has_comparison(code)).any(|code| {
                let is_seed = |node: &Node| {
                    node.expr().name() == Some(name)
                        && (!is_local || node.enclosing().map(Node::key) == read.enclosing().map(Node::key))
                };
                self.compares(code, &code.nodes().filter(is_seed).map(|node| node.id).collect::<Vec<_>>())
            })
        })
    }

    fn compares(&self, code: Code<'a>, seeds: &[Id]) -> bool {
        // What a model answers is no longer the prompt, though it is made from it.
        let ends_flow = |node: Node<'a>| {
            !node.expr().entries().is_empty()
                && node.receiver().is_none_or(|receiver| !seeds.contains(&receiver.id))
                && !self.is_text_operation(node)
        };
        let mut derived: FxHashSet<Id> = seeds.iter().copied().collect();
        code.nodes().any(|node| {
            let is_derived = node.expr().any_operand(|operand| derived.contains(&operand));
            let is_variable = |id: Id| !derived.contains(&id) && code.unit.text(id).is_none();
            let is_comparison = is_derived
                && match *node.expr() {
                    Expr::Test(Test::In { item, collection }) => is_variable(item) || is_variable(collection),
                    Expr::Call { .. } => {
                        let mut operands = node.values().chain(node.receiver());
                        operands.any(|operand| is_variable(operand.id)) && self.is_comparing_call(node)
                    }
                    _ => false,
                };
            let is_callback_item = node.item_source().is_some_and(|receiver| derived.contains(&receiver.id));
            if is_callback_item || (is_derived && !ends_flow(node)) {
                derived.insert(node.id);
            }
            is_comparison
        })
    }

    fn has_comparison(&self, code: Code<'a>) -> bool {
        let is_comparison = |node: Node<'a>| match node.expr() {
            Expr::Call { .. } => self.is_comparing_call(node),
            other => matches!(other, Expr::Test(Test::In { .. })),
        };
        self.about(code.file).has_comparison.get(code.part, || code.nodes().any(is_comparison))
    }

    fn is_comparing_call(&self, call: Node<'a>) -> bool {
        NAMES.check_words.in_name(call.callee_name()) || self.has_role(call, Role::Compare)
    }

    fn is_text_operation(&self, node: Node<'a>) -> bool {
        matches!(node.expr(), Expr::Call { .. })
            && !self.matches(node, |role| role == Role::Carry || role >= Role::Same).is_empty()
    }
}
