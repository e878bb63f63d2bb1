//! Where comments, statements and syntax errors are. The grammars name these much alike.

use tree_sitter::Node;

use super::lower::Lower;
use crate::ir::Statement;
use crate::syntax::COMMENT_MARKER;

pub fn collect(l: &mut Lower, root: Node) {
    if root.has_error() && l.unit.syntax_error.is_none() {
        l.unit.syntax_error = Some(l.span(first_error(root)));
    }
    if !l.code.contains(COMMENT_MARKER) {
        return;
    }
    let mut pending = vec![root];
    while let Some(parent) = pending.pop() {
        let kind = parent.kind();
        let holds_statements = parent == root
            || ["block", "_body", "statement_list", "declaration_list", "_case"].iter().any(|end| kind.ends_with(end));
        let holds_operands = ["list", "arguments", "array", "object", "dictionary", "tuple", "literal_value"]
            .iter()
            .any(|end| kind.ends_with(end));
        for child in parent.named_children(&mut parent.walk()) {
            let span = l.span(child);
            if child.kind().ends_with("comment") {
                l.unit.comments.push(span);
                continue;
            }
            if (holds_statements || holds_operands) && child.kind() != "statement_list" {
                l.unit.statements.push(Statement { span, is_operand: !holds_statements });
            }
            pending.push(child);
        }
    }
}

fn first_error(mut node: Node) -> Node {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node
}
