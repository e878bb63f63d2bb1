//! Ways into a syntax tree.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Node};

pub type FieldName = &'static str;

pub trait Fields: Sized {
    /// As `child_by_field_name`, which searches the grammar for the name each time.
    fn field(self, name: FieldName) -> Option<Self>;
}

impl Fields for Node<'_> {
    fn field(self, name: FieldName) -> Option<Self> {
        type Key = (Language, *const str);
        thread_local! {
            static IDS: RefCell<FxHashMap<Key, Option<u16>>> = RefCell::default();
        }
        let look_up = |(language, _): &Key| language.field_id_for_name(name).map(u16::from);
        let id = IDS.with_borrow_mut(|ids| *ids.entry((self.language().clone(), name)).or_insert_with_key(look_up));
        self.child_by_field_id(id?)
    }
}

/// The named children, without comments.
pub fn children(node: Node) -> Vec<Node> {
    let is_code = |child: &Node| !child.is_extra() || child.is_error();
    match node.named_child_count() {
        0 => Vec::new(),
        // A cursor costs more to make than it saves here.
        1 => node.named_child(0).filter(is_code).into_iter().collect(),
        _ => node.named_children(&mut node.walk()).filter(is_code).collect(),
    }
}

pub fn children_of<'t>(node: Node<'t>, field: FieldName) -> Vec<Node<'t>> {
    node.field(field).map(children).unwrap_or_default()
}

pub fn all_in<'t>(node: Node<'t>, field: FieldName) -> Vec<Node<'t>> {
    node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named).collect()
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}
