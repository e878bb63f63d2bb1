//! The names by which code reaches a value, matched against the catalog.

use super::cache::Entries;
use super::node::{Code, Node};
use super::project::Project;
use crate::catalog::models::{Arg, Entry, Role};
use crate::ir::{Expr, Id};
use crate::source::words::Word;
use crate::syntax::DEFAULT_EXPORT;

const MAX_STEPS: usize = 24;

pub type Names<'a> = smallvec::SmallVec<&'a str, 12>;

/// The identifiers of a type as written, each with its qualifier.
pub fn type_names(written: &str) -> impl DoubleEndedIterator<Item = &str> {
    let names = written.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.'));
    names.filter(|name| !name.is_empty())
}

impl<'a> Project<'a> {
    /// The names that lead to a node, through imports and through what its variables were made
    /// from. For `llm = Chat(); llm.ask`, they are `Chat`, `llm`, `ask`.
    pub fn access_path(&self, node: Node<'a>) -> Names<'a> {
        let mut names = Names::new();
        let mut next = Some(node);
        for _ in 0..MAX_STEPS {
            let Some(node) = next else { break };
            next = match node.expr() {
                Expr::Field { base, name } => {
                    let base = node.at(*base);
                    let is_own = matches!(base.behind_variables().expr(), Expr::This);
                    names.extend((**name != *DEFAULT_EXPORT || !is_import(base)).then_some(&**name));
                    if is_own { self.field_origin(node, name, &mut names) } else { Some(base) }
                }
                Expr::Variable { value, .. } => self.variable_origin(node, *value, &mut names),
                Expr::Import(module) => {
                    names.extend(module.rsplit(['.', '/', ':']).filter(|name| !name.is_empty()));
                    None
                }
                Expr::Parameter { .. } => {
                    let declared = node.as_parameter().and_then(|parameter| parameter.declared_type.as_deref());
                    push_type(declared, &mut names);
                    None
                }
                Expr::Super => {
                    names.push("super");
                    None
                }
                Expr::Index { base, .. } | Expr::Element(base) | Expr::Checked(base) => Some(node.at(*base)),
                Expr::Choice(options) => options.iter().find(|&&id| id != Id::NOTHING).map(|&id| node.at(id)),
                _ => node.callee().or_else(|| node.spreads().last()),
            };
        }
        names.reverse();
        names
    }

    fn variable_origin(&self, node: Node<'a>, value: Option<Id>, names: &mut Names<'a>) -> Option<Node<'a>> {
        let name = node.expr().name().unwrap_or_default();
        let top = node.code.top();
        let origin = value.map(|id| node.at(id)).or_else(|| top.unit.globals.get(name).map(|&id| top.node(id)));
        let is_default = origin.is_some_and(|origin| origin.expr().name() == Some(DEFAULT_EXPORT));
        if origin.is_some_and(is_import) && !is_default {
            return origin;
        }
        names.push(name);
        if origin.is_none() && top.module.parts_defining(None, name).next().is_none() {
            return self.field_origin(node, name, names).filter(|_| names.len() > 1);
        }
        // A local name is never the built-in of that name.
        if names.len() == 1 && !is_default {
            names.push("");
        }
        origin
    }

    /// What a field of the enclosing class is declared as, or first set to.
    fn field_origin(&self, node: Node<'a>, name: &str, names: &mut Names<'a>) -> Option<Node<'a>> {
        let class = node.class()?;
        if names.len() < 2 {
            names.extend(matches!(node.expr(), Expr::Field { .. }).then_some("self"));
            return None;
        }
        match class.field(name) {
            Some(field) if field.declared_type.is_some() => {
                push_type(field.declared_type.as_deref(), names);
                None
            }
            Some(field) => field.value.map(|id| class.code.node(id)),
            None => self.constructors(class).iter().find_map(|constructor| {
                let store = constructor.code.unit.stores_to(name).next()?;
                Some(constructor.at(store.value))
            }),
        }
    }

    /// The catalog's entries for a call, a record of some class, or a read of a field.
    pub fn entries(&self, node: Node<'a>) -> Entries<'a> {
        self.about(node.code.file).entries.get((node.code.part, node.id), || self.work_out_entries(node, |_| true))
    }

    pub fn matches(&self, node: Node<'a>, wanted: impl Fn(Role) -> bool) -> Vec<&'a Entry> {
        self.entries(node).into_iter().filter(|entry| wanted(entry.role)).collect()
    }

    fn work_out_entries(&self, node: Node<'a>, wanted: impl Fn(Role) -> bool) -> Vec<&'a Entry> {
        let mut entries = self.matches_path(node, wanted);
        entries.retain(|entry| {
            // A source is told from its namesakes by the arguments that it is given.
            let needs_args = matches!(entry.role, Role::Output | Role::Retrieval) && !entry.pattern.args.is_empty();
            let has_receiver = node.receiver().is_some() || !entry.needs_receiver();
            // An object named `request` that the code makes itself is one that it sends.
            let is_made_here = |base: Node| base.expr().name().is_some() && base.behind_variables().callee_name().starts_with(char::is_uppercase);
            let is_outgoing = entry.role == Role::Request && matches!(*node.callee().unwrap_or(node).expr(), Expr::Field { base, .. } if is_made_here(node.at(base)));
            has_receiver && !is_outgoing && !entry.pattern.is_annotation
                && meets_conditions(node, entry)
                && !(needs_args && node.select_all(&entry.pattern.args).is_empty())
        });
        entries
    }

    /// The entries for an annotation, with or without arguments.
    pub fn annotation_matches(&self, node: Node<'a>, role: Role) -> Vec<&'a Entry> {
        let mut entries = self.matches_path(node, |other| other == role);
        entries.retain(|entry| entry.pattern.is_annotation);
        entries
    }

    fn matches_path(&self, node: Node<'a>, wanted: impl Fn(Role) -> bool) -> Vec<&'a Entry> {
        let (named, models) = (node.callee().unwrap_or(node), &self.workspace.models);
        // The path ends in a field's own name, and the rest of it may take parsing to find.
        if let Expr::Field { name, .. } = named.expr()
            && **name != *DEFAULT_EXPORT
            && !models.may_end_in(name, &wanted)
        {
            return Vec::new();
        }
        models.matching(&self.access_path(named), self.workspace.file(node.code.file).setting(), wanted)
    }

    /// The calls in a unit that have a role which starts an analysis, or which shows where code runs.
    pub fn calls_with_role(&self, code: Code<'a>, role: Role) -> Vec<(Node<'a>, &'a Entry)> {
        let notable = self.about(code.file).notable_calls.get(code.part, || {
            let is_notable = |role: Role| role.starts_analysis() || matches!(role, Role::Safeguard | Role::Browser);
            let is_known = |name: &str| self.workspace.models.knows_as(name, is_notable);
            let may_match = |node: &Node<'a>| match node.callee().map(Node::expr) {
                Some(Expr::Field { name, .. }) => is_known(name),
                // A variable may be another name for what it was imported as.
                Some(Expr::Variable { name, value }) => {
                    value.is_some() || is_known(name) || code.module.top.renames.iter().any(|(alias, _)| alias == name)
                }
                other => other.is_some(),
            };
            let calls = code.nodes().filter(may_match).filter(|&node| !self.is_left_out(node));
            calls
                .flat_map(|node| self.work_out_entries(node, is_notable).into_iter().map(move |entry| (node, entry)))
                .collect::<Vec<_>>()
        });
        notable.iter().copied().filter(|(_, entry)| entry.role == role).collect()
    }

    pub fn is_field_with_role(&self, node: Node<'a>, role: Role) -> bool {
        matches!(node.expr(), Expr::Field { name, .. } if self.workspace.models.knows_as(name, |other| other == role))
            && self.has_role(node, role)
    }

    pub fn has_role(&self, node: Node<'a>, role: Role) -> bool {
        self.entries(node).iter().any(|entry| entry.role == role)
    }

    pub fn is_annotated(&self, owner: Node<'a>, annotations: &[Id], role: Role) -> bool {
        annotations.iter().any(|&id| !self.annotation_matches(owner.at(id), role).is_empty())
    }

    /// Whether one of the names in a declared type has the role.
    pub fn type_has_role(&self, owner: Node<'a>, written: &'a str, role: Role) -> bool {
        let setting = self.workspace.file(owner.code.file).setting();
        type_names(written).any(|name| {
            let path: Names = name.split('.').collect();
            !self.workspace.models.matching(&path, setting, |other| other == role).is_empty()
        })
    }
}

fn push_type<'a>(written: Option<&'a str>, names: &mut Names<'a>) {
    names.extend(type_names(written.unwrap_or_default()).rev().flat_map(|name| name.rsplit('.')));
}

pub fn is_import(mut node: Node) -> bool {
    while let Expr::Field { base, .. } = *node.expr() {
        node = node.at(base);
    }
    matches!(node.expr(), Expr::Import(_))
}

fn meets_conditions(node: Node, entry: &Entry) -> bool {
    let is_met = |(keys, wanted): &(Vec<Word>, String)| {
        let says_so = |value: Node| match value.behind_variables().expr() {
            Expr::Bool(flag) => flag.to_string() == *wanted,
            Expr::Text(literal) => literal.text().to_lowercase().starts_with(wanted),
            Expr::List(items) => items.iter().map(|&id| value.at(id)).any(|item| {
                let kind = item.entry(|key| key == "type").and_then(Node::text);
                kind.is_some_and(|kind| kind.starts_with(wanted))
                    || item.text().is_some_and(|text| text.to_lowercase() == *wanted)
            }),
            Expr::Nothing => false,
            _ => wanted.is_empty(),
        };
        node.select(&Arg::Keyword(keys.clone())).into_iter().any(says_so)
    };
    entry.pattern.conditions.iter().all(is_met)
}
