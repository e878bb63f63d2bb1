//! The bases of a class, the classes below it, and where its objects are made.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cache::{Classes, Nodes};
use super::evaluator::{Evaluator, ROOT, Reach};
use super::node::{Class, Code, Node};
use super::project::Project;
use super::usages::MAX_FILES_FOR_COMPOUND_NAME;
use super::value::Value;
use crate::ir::Expr;
use crate::source::words::{Uses, Word};
use crate::workspace::{File, FileId};

const MAX_LINEAGE: usize = 12;

impl<'a> Project<'a> {
    /// The class, then its bases.
    pub fn lineage(&self, class: Class<'a>) -> Classes<'a> {
        self.about(class.code.file).lineages.get(class.key(), || {
            let mut lineage = vec![class];
            let mut next = 0;
            while let Some(&class) = lineage.get(next).filter(|_| lineage.len() < MAX_LINEAGE) {
                for base in self.bases(class) {
                    if lineage.iter().all(|known| known.key() != base.key()) {
                        lineage.push(base);
                    }
                }
                next += 1;
            }
            lineage
        })
    }

    pub fn bases(&self, class: Class<'a>) -> Vec<Class<'a>> {
        let mut evaluator = Evaluator::new(self, Reach::Imports);
        class.definition.bases.iter().flat_map(|&base| evaluator.classes_of(class.code.node(base))).collect()
    }

    /// The classes below `class` whose files may set a member. An empty name asks for all of them, unless
    /// the class is used all over the project.
    pub fn subclasses(&self, class: Class<'a>, member: &'a str) -> Classes<'a> {
        self.about(class.code.file).subclasses.get((class.key(), member), || {
            let (mut family, mut known) = (vec![class], FxHashSet::from_iter([class.key()]));
            let mut next = 0;
            while let Some(&base) = family.get(next) {
                let (may_import, word) = (self.may_import(base.code), Word::of(member));
                let is_wanted = |file: &File| (member.is_empty() || file.words.contains(&word)) && may_import(file);
                let (name, dependents) = (Word::of(base.name()), self.workspace.packages.dependents(base.code.file));
                let mut files = self.workspace.mentioning(name, dependents, is_wanted);
                let is_everywhere = member.is_empty() && files.len() > MAX_FILES_FOR_COMPOUND_NAME;
                let may_set =
                    |file: FileId| self.about(file).may_set.get(member, || self.workspace.file(file).may_set(member));
                files.retain(|&file| {
                    !is_everywhere
                        && self.workspace.file(file).words.has(name, Uses::BASE_CLASS)
                        && (member.is_empty() || may_set(file))
                });
                for top in self.tops(files, |_| Vec::new()) {
                    for &candidate in self.classes_by_base(top).get(base.name()).into_iter().flatten() {
                        if !known.contains(&candidate.key())
                            && self.bases(candidate).iter().any(|other| other.key() == base.key())
                        {
                            known.insert(candidate.key());
                            family.push(candidate);
                        }
                    }
                }
                next += 1;
            }
            family.split_off(1)
        })
    }

    /// The classes of a file, by the name of each of their bases.
    fn classes_by_base(&self, top: Code<'a>) -> Arc<FxHashMap<&'a str, Vec<Class<'a>>>> {
        self.about(top.file).classes_by_base.get((), || {
            let mut by_base: FxHashMap<&str, Vec<Class>> = FxHashMap::default();
            for definition in &top.unit.classes {
                for base in definition.bases.iter().filter_map(|&id| self.access_path(top.node(id)).pop()) {
                    by_base.entry(base).or_default().push(Class { code: top, definition });
                }
            }
            by_base
        })
    }

    /// The calls and records that make an object of the class or of one below it, and the calls by
    /// which the constructors below it hand on their arguments.
    pub fn constructions(&self, class: Class<'a>) -> Nodes<'a> {
        self.about(class.code.file).constructions.get(class.key(), || {
            let mut found = Vec::new();
            for &made in [class].iter().chain(self.subclasses(class, "").iter()) {
                let mut calls = self.calls_named(made.code, made.name(), &[]);
                calls.retain(|call| {
                    let classes = call.callee().map(|callee| Evaluator::new(self, Reach::Imports).classes_of(callee));
                    classes.iter().flatten().any(|other| other.key() == made.key())
                });
                found.extend(calls);
                for code in [made.code]
                    .into_iter()
                    .chain(self.constructors(made).iter().map(|node| node.code).filter(|code| code.part > 0))
                {
                    let unnamed = code.unit.calls_of("").iter().map(|&id| code.node(id));
                    let on_self = unnamed.filter(|call| {
                        call.callee().is_some_and(|callee| matches!(callee.expr(), Expr::This | Expr::Super))
                    });
                    found.extend(on_self.filter(|call| call.class().is_some_and(|owner| owner.key() == made.key())));
                }
            }
            found
        })
    }
}

impl<'a> Evaluator<'_, 'a> {
    pub fn classes_of(&mut self, node: Node<'a>) -> Vec<Class<'a>> {
        let mut node = node;
        while let Expr::Index { base, .. } = *node.expr() {
            node = node.at(base);
        }
        let value = self.eval(node, ROOT);
        let options = self.options(value).into_iter();
        options.filter_map(|option| if let Value::Class(class) = self[option] { Some(class) } else { None }).collect()
    }
}
