//! Whether a text that only a name vouches for is seen going to the user role.

use rustc_hash::FxHashSet;

use super::evaluator::{Evaluator, ROOT, Reach};
use super::extract::Candidate;
use super::node::{Code, Node, NodeKey};
use super::project::Project;
use super::sites::Evidence;
use super::value::{V, Value};
use crate::catalog::names::NAMES;
use crate::source::words::Word;
use crate::workspace::File;

/// A constant is looked for in the user role only if at most this many files have its name.
const MAX_USERS: usize = 12;
/// How far back the name of a constant is looked for.
const MAX_BINDINGS: usize = 256;

impl<'a> Project<'a> {
    pub(super) fn goes_to_user_role(&self, candidate: &Candidate<'a>) -> bool {
        let main = candidate.rendered.literals.iter().max_by_key(|literal| literal.chars);
        let Some(main) =
            main.filter(|main| candidate.evidence < Evidence::Message && self.language(main.node.code).is_some())
        else {
            return false;
        };
        let code = main.node.code;
        let mut users = vec![code];
        for name in main.node.enclosing().is_none().then(|| self.names_holding(main.node)).into_iter().flatten() {
            let has_user_role = |file: &File| NAMES.user_roles.words().iter().any(|role| file.words.contains(role));
            let files =
                self.workspace.mentioning(Word::of(name), self.workspace.packages.dependents(code.file), |_| true);
            let files =
                files.iter().filter(|&&file| files.len() <= MAX_USERS && has_user_role(self.workspace.file(file)));
            users.extend(files.filter_map(|&file| self.top(file)).flat_map(|top| top.siblings_with(name)));
        }
        users.into_iter().any(|user| self.sent_as_user(user).contains(&main.node.key()))
    }

    /// The innermost two names whose value is written around a node.
    fn names_holding(&self, node: Node<'a>) -> Vec<&'a str> {
        let Code { file, part, unit, .. } = node.code;
        let bindings = self.about(file).bindings.get(part, || {
            let mut bindings = Vec::from_iter(unit.bindings.iter().map(|it| (unit.span(it.value), &*it.name)));
            bindings.sort_by_key(|(value, _)| (value.start, std::cmp::Reverse(value.end)));
            bindings
        });
        let span = unit.span(node.id);
        let earlier = bindings[..bindings.partition_point(|(value, _)| value.start <= span.start)].iter().rev();
        earlier.take(MAX_BINDINGS).filter(|(value, _)| value.contains(span)).map(|&(_, name)| name).take(2).collect()
    }

    /// The literals that a unit sends in the user role.
    fn sent_as_user(&self, code: Code<'a>) -> std::sync::Arc<FxHashSet<NodeKey>> {
        self.about(code.file).user_literals.get(code.part, || {
            let mut evaluator = Evaluator::new(self, Reach::Dispatch);
            evaluator.follows_every_call = true;
            let mut pending: Vec<V> =
                self.user_texts(code).into_iter().map(|text| evaluator.eval(text, ROOT)).collect();
            let (mut seen, mut literals) = (FxHashSet::default(), FxHashSet::default());
            while let Some(value) = pending.pop() {
                if let Value::Literal(node) = evaluator[value] {
                    literals.insert(node.key());
                } else if seen.insert(value) {
                    pending.extend(evaluator.operands(value));
                }
            }
            literals
        })
    }
}
