//! Reads a message, and its role, in any of the ways that they are written.

use super::node::Node;
use super::variants::FRAGMENT;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Id};

/// The content of a message whose role `is_role` accepts, in any of the ways that a message is written.
pub fn message<'a>(node: Node<'a>, is_role: &dyn Fn(Node<'a>) -> bool) -> Option<Node<'a>> {
    let (is_role_key, is_content_key) = (|key: &str| NAMES.role_keys.has(key), |key: &str| NAMES.content_keys.has(key));
    let is_content = |content: &Node| {
        !matches!(content.expr(), Expr::Number(_) | Expr::Bool(_))
            && content.text().is_none_or(|text| !is_single_word(text))
    };
    let own_key = |wanted: &dyn Fn(&str) -> bool| {
        node.expr().entries().iter().any(|entry| entry.key.as_deref().is_some_and(wanted))
    };
    match node.expr() {
        Expr::List(items) if items.len() == 2 && is_role(node.at(items[0])) => {
            Some(node.at(items[1])).filter(is_content)
        }
        Expr::Record { .. } | Expr::Call { .. } if own_key(&|key| is_role_key(key) || is_content_key(key)) => {
            let first = node.positional().next().filter(|_| matches!(node.expr(), Expr::Call { .. }));
            let role = node.keyword(&NAMES.role_keys);
            role.or(first).filter(|&role| is_role(role))?;
            let content = NAMES
                .content_keys
                .words()
                .iter()
                .find_map(|&word| node.entry(|key| crate::source::words::Word::of(key) == word));
            content.or(first.filter(|_| role.is_some())).filter(is_content)
        }
        Expr::Call { .. } => {
            let name = node.callee_name();
            if is_role_key(name) || is_content_key(name) {
                let set = |wanted: &dyn Fn(&str) -> bool| {
                    node.chain().find(|call| wanted(call.callee_name()))?.positional().next()
                };
                if set(&is_role_key).is_some_and(is_role) {
                    return set(&is_content_key);
                }
            }
            let mut rest = node.positional().skip_while(|&arg| !is_role(arg)).skip(1);
            let is_message =
                |&content: &Node| name.is_empty() || NAMES.message_words.in_name(name) || is_written(content);
            rest.next().filter(is_content).filter(|content| node.positional().count() <= 4 && is_message(content))
        }
        _ => None,
    }
}

/// Whether an argument is a long text, a constant or named as a prompt, and so worth evaluating on little evidence.
pub fn is_written(arg: Node) -> bool {
    let is_named = |name: &str| !name.contains(char::is_lowercase) || NAMES.prompt_words.in_name(name);
    arg.text().map_or_else(|| arg.expr().name().is_some_and(is_named), |text| text.len() >= FRAGMENT)
}

fn is_single_word(text: &str) -> bool {
    text.is_ascii() && !text.contains([' ', '.', '{'])
}

fn is_role<'a>(node: Node<'a>, says_so: &dyn Fn(&str, Option<bool>) -> bool, depth: usize) -> bool {
    let inner = |id: Id| depth > 0 && is_role(node.at(id), says_so, depth - 1);
    match node.expr() {
        Expr::Text(literal) => says_so(literal.text(), None),
        Expr::Variable { name, value } => {
            value.map_or_else(|| says_so(name, Some(false)), inner) || (value.is_some() && says_so(name, Some(false)))
        }
        Expr::Field { base, name } => says_so(name, Some(true)) || (NAMES.unwrapping_names.has(name) && inner(*base)),
        Expr::Choice(options) => options.iter().any(|&id| inner(id)),
        // As in `"system".to_string()` and `Some(Role::System)`.
        Expr::Call { args, .. } => match &args[..] {
            [] => node.receiver().is_some_and(|receiver| inner(receiver.id)),
            [only] => NAMES.unwrapping_names.has(node.callee_name()) && inner(only.value),
            _ => false,
        },
        _ => false,
    }
}

pub fn is_system_role(node: Node) -> bool {
    is_role(
        node,
        &|name, is_member| {
            is_member.map_or_else(|| NAMES.is_system_role(name), |is_member| NAMES.is_role_constant(name, is_member))
        },
        4,
    )
}

pub fn is_user_role(node: Node) -> bool {
    is_role(
        node,
        &|name, is_member| NAMES.is_role_among(name, &NAMES.user_roles) && (is_member != Some(false) || name != "user"),
        4,
    )
}
