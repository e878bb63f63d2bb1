//! Exports, of ES modules and of CommonJS.

use super::super::lower::Lower;
use super::super::tree::{Node, child_of_kind, children};
use crate::ir::{Expr, Id};
use crate::syntax::DEFAULT_EXPORT;

/// `name as alias`, of another module or of this one.
fn rename(l: &mut Lower, specifier: Node, module: Option<&str>) {
    let Some(name) = specifier.field("name") else { return };
    let (alias, span) = (specifier.field("alias"), l.span(specifier));
    let member = l.source(name);
    let value = match module {
        Some(module) => l.import(module, Some(member), span),
        None if alias.is_some() => l.identifier(name),
        None => return,
    };
    l.declare_as(alias.unwrap_or(name), value);
}

pub fn export(l: &mut Lower, node: Node) -> Id {
    let (module, span) = (l.source_of(node, "source").trim_matches(['"', '\'']), l.span(node));
    if let Some(clause) = child_of_kind(node, "export_clause") {
        let module = Some(module).filter(|module| !module.is_empty());
        children(clause).into_iter().for_each(|specifier| rename(l, specifier, module));
    } else if module.is_empty() {
        let value = l.last(node);
        if child_of_kind(node, "default").is_some() {
            l.declare(DEFAULT_EXPORT, value, span);
        }
    } else {
        let value = l.import(module, None, span);
        match child_of_kind(node, "namespace_export").and_then(|namespace| namespace.operands().next()) {
            Some(name) => l.declare_as(name, value),
            None => l.unit.wildcards.push(value),
        }
    }
    Id::NOTHING
}

/// Handles a write to `module.exports` or to one of its fields, if `target` is one.
pub fn assign_export(l: &mut Lower, target: Node, value: Id) -> bool {
    let (written, span) = (l.source(target), l.span(target));
    let Some(rest) = written.trim_start_matches("module.").strip_prefix("exports") else { return false };
    let name = if rest.is_empty() { Some(DEFAULT_EXPORT) } else { rest.strip_prefix('.') };
    let Some(name) = name else { return false };
    // `exports.name = name` adds nothing, and the name may be bound only later.
    if !matches!(&l.unit[value], Expr::Variable { name: same, .. } if **same == *name) {
        l.declare(name, value, span);
    }
    true
}
