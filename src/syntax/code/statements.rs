//! Where comments, statements and syntax errors are. The grammars name these much alike.

use super::abridge::Detail;
use super::lower::Lower;
use super::tree::Node;
use crate::ir::Statement;

const STATEMENT_LIST: &str = "statement_list";

pub fn collect(l: &mut Lower, root: Node, detail: Detail) {
    if root.has_error() && l.unit.syntax_error.is_none() {
        l.unit.syntax_error = Some(l.span(first_error(root)));
    }
    if detail != Detail::Full {
        return;
    }
    let mut pending = vec![root];
    while let Some(parent) = pending.pop() {
        let holding = holds_operands(parent, root);
        for child in parent.named_children() {
            let span = l.span(child);
            if child.kind().ends_with("comment") {
                l.unit.comments.push(span);
                continue;
            }
            if let Some(is_operand) = holding.filter(|_| child.kind() != STATEMENT_LIST) {
                l.unit.statements.push(Statement { span, is_operand });
            }
            pending.push(child);
        }
    }
}

/// Where each statement or operand starts that holds the byte at `offset`.
pub fn around(root: Node, offsets: &[u32], offset: u32) -> Vec<u32> {
    let (mut starts, mut parent) = (Vec::new(), root);
    while let Some(child) =
        parent.named_children().find(|child| (offsets[child.start_byte()]..offsets[child.end_byte()]).contains(&offset))
    {
        if holds_operands(parent, root).is_some() && child.kind() != STATEMENT_LIST {
            starts.push(offsets[child.start_byte()]);
        }
        parent = child;
    }
    starts
}

/// Whether the node's children are operands or statements. `None` if they are neither.
fn holds_operands(node: Node, root: Node) -> Option<bool> {
    let ends_in = |ends: &[&str]| ends.iter().any(|end| node.kind().ends_with(end));
    if node == root || ends_in(&["block", "_body", STATEMENT_LIST, "declaration_list", "_case"]) {
        return Some(false);
    }
    ends_in(&["list", "arguments", "array", "object", "dictionary", "tuple", "literal_value"]).then_some(true)
}

fn first_error(mut node: Node) -> Node {
    while let Some(child) = node.all_children().find(|child| child.has_error()) {
        node = child;
    }
    node
}
