//! What can be said of a value that is known only at run time.

use rustc_hash::FxHashSet;

use super::access::is_import;
use super::evaluator::Evaluator;
use super::node::Node;
use super::value::{V, Value};
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::Expr;
use crate::prompt::Hole;

const MAX_VALUES_VISITED: usize = 64;

impl<'a> Evaluator<'_, 'a> {
    /// Whether a value is known to hold nothing but white space.
    pub fn is_blank(&mut self, value: V) -> bool {
        let mut pending = vec![value];
        for _ in 0..MAX_VALUES_VISITED {
            let Some(value) = pending.pop() else { return true };
            match &self[value] {
                Value::Nothing | Value::Glue(..) => {}
                Value::Literal(node) if node.text().is_some_and(|text| text.trim().is_empty()) => {}
                Value::Record(node, _) if node.values().next().is_none() => {}
                Value::Via(..) | Value::List(_) | Value::Splice(_) | Value::Concat(_) | Value::Choice(_) => {
                    pending.extend(self.operands(value))
                }
                _ => return false,
            }
        }
        false
    }

    /// The hole that `node` leaves in a prompt. Its name is made of identifiers alone, never of source text.
    pub fn describe(&mut self, node: Node<'a>, value: V) -> Hole {
        let settings = self.memo.holes.get(&value).cloned().unwrap_or_else(|| self.settings_behind(value));
        self.memo.holes.insert(value, settings.clone());
        Hole { name: name_of(node), location: node.location(), settings }
    }

    fn settings_behind(&mut self, value: V) -> Vec<String> {
        let mut settings: Vec<String> = Vec::new();
        let (mut pending, mut seen) = (vec![(value, false)], FxHashSet::default());
        while let Some((value, is_behind_field)) = pending.pop().filter(|_| seen.len() < MAX_VALUES_VISITED) {
            if !seen.insert(value) {
                continue;
            }
            let place = match self[value] {
                Value::Via(node, _) | Value::Hole { at: node, .. } => Some(node),
                _ => None,
            };
            settings.extend(
                // The name of an object, or of the function that made it, says nothing of one of its fields.
                place
                    .filter(|node| !(is_behind_field && is_plain_name(*node)))
                    .and_then(|node| self.setting_name(node))
                    .filter(|name| !settings.iter().any(|known| known == name))
                    .map(str::to_owned),
            );
            // That one entry of a table is a secret says nothing of the entry that is picked at run time.
            if !matches!(&self[value], Value::Cases { cases, are_users: false } if cases.len() > 1) {
                let is_behind_field = is_behind_field || place.is_some_and(reads_one_field);
                pending.extend(self.operands(value).into_iter().map(|operand| (operand, is_behind_field)));
            }
        }
        settings
    }

    fn setting_name(&self, node: Node<'a>) -> Option<&'a str> {
        match node.expr() {
            Expr::Setting(key) => Some(key),
            Expr::Call { .. }
                if self.project.matches(node, |role| matches!(role, Role::Setting | Role::Lookup)).is_empty() =>
            {
                node.values().next().is_none().then_some(node.callee_name())
            }
            Expr::Call { .. } => node.positional().next()?.text(),
            other => other.name(),
        }
    }
}

/// Whether a node picks one field out of an object that is not the method's own.
fn reads_one_field(node: Node) -> bool {
    matches!(node.expr(), Expr::Field { base, name }
        if !NAMES.held_value_keys.has(name) && !matches!(node.at(*base).behind_variables().expr(), Expr::This))
}

/// A variable, or what a file imports under a name.
fn is_plain_name(node: Node) -> bool {
    matches!(node.expr(), Expr::Variable { .. }) || is_import(node)
}

fn name_of(mut node: Node) -> String {
    let mut names = Vec::new();
    for _ in 0..8 {
        names.extend(node.expr().name().or(node.as_parameter().map(|parameter| &*parameter.name)));
        node = match *node.expr() {
            Expr::Field { base, .. } if matches!(node.at(base).behind_variables().expr(), Expr::This) => break,
            Expr::Field { base, .. } | Expr::Index { base, .. } | Expr::Element(base) | Expr::Checked(base) => {
                node.at(base)
            }
            Expr::Call { callee, .. } => node.at(callee),
            _ => break,
        };
    }
    names.retain(|name| !name.is_empty() && name.len() <= 40 && name.chars().all(|c| c.is_alphanumeric() || c == '_'));
    names.truncate(3);
    names.reverse();
    if names.is_empty() { "value".into() } else { names.join(".") }
}
