//! A syntax tree, copied into one array. The lowerings move around in that many times faster than in the parser's own.

use std::ops::Range;

use tree_sitter::TreeCursor;

pub type FieldName = &'static str;

/// A grammar, with the names of its kinds of node and of its fields.
pub struct Grammar {
    pub language: tree_sitter::Language,
    kinds: Vec<Box<str>>,
    fields: Vec<Box<str>>,
}

impl Grammar {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Grammar {
        let language = language.into();
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
        let owned = |name: Option<&str>| name.unwrap_or_default().into();
        Grammar { kinds: kinds.map(owned).collect(), fields: fields.map(owned).collect(), language }
    }
}

pub struct Tree {
    grammar: &'static Grammar,
    /// Each node comes right before those inside it.
    entries: Vec<Entry>,
}

struct Entry {
    bytes: Range<u32>,
    /// How many entries it takes, with those inside it.
    size: u32,
    kind: u16,
    /// The field of its parent that it fills, or 0.
    field: u16,
    is_named: bool,
    /// As a comment is.
    is_extra: bool,
    has_error: bool,
}

impl Tree {
    pub fn of(parsed: &tree_sitter::Tree, grammar: &'static Grammar) -> Tree {
        let (mut cursor, has_errors) = (parsed.walk(), parsed.root_node().has_error());
        let mut entries = Vec::with_capacity(parsed.root_node().descendant_count());
        loop {
            let entry = Entry::at(&cursor, grammar, has_errors);
            let has_children = entry.size > 1;
            entries.push(entry);
            if has_children && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Tree { grammar, entries };
                }
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { grammar: self.grammar, entries: &self.entries }
    }
}

impl Entry {
    fn at(cursor: &TreeCursor, grammar: &Grammar, may_have_error: bool) -> Entry {
        let node = cursor.node();
        let kind = node.kind_id();
        // A field takes long to look up, and no lowering asks for one of these by its field.
        let name = grammar.kinds.get(kind as usize).map(|name| name.as_bytes());
        let is_punctuation =
            matches!(name, Some([b'(' | b')' | b'{' | b'}' | b',' | b';' | b':' | b'.' | b'"' | b'\'']));
        Entry {
            bytes: node.start_byte() as u32..node.end_byte() as u32,
            size: node.descendant_count() as u32,
            kind,
            field: if is_punctuation { 0 } else { cursor.field_id().map_or(0, u16::from) },
            is_named: node.is_named(),
            is_extra: node.is_extra() && !node.is_error(),
            has_error: may_have_error && node.has_error(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    grammar: &'static Grammar,
    entries: &'t [Entry],
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entries, other.entries)
    }
}

impl<'t> Node<'t> {
    pub fn kind(self) -> &'static str {
        self.grammar.kinds.get(self.entries[0].kind as usize).map_or("ERROR", |name| name)
    }

    pub fn start_byte(self) -> usize {
        self.entries[0].bytes.start as usize
    }

    pub fn end_byte(self) -> usize {
        self.entries[0].bytes.end as usize
    }

    pub fn has_error(self) -> bool {
        self.entries[0].has_error
    }

    /// Punctuation and comments too.
    pub fn all_children(self) -> impl Iterator<Item = Node<'t>> {
        let mut rest = &self.entries[1..];
        std::iter::from_fn(move || Some(Node { entries: rest.split_off(..rest.first()?.size as usize)?, ..self }))
    }

    /// The children without comments.
    pub fn tokens(self) -> impl Iterator<Item = Node<'t>> {
        self.all_children().filter(|child| !child.entries[0].is_extra)
    }

    /// The children without punctuation.
    pub fn named_children(self) -> impl Iterator<Item = Node<'t>> {
        self.all_children().filter(|child| child.entries[0].is_named)
    }

    /// The children without either.
    pub fn operands(self) -> impl Iterator<Item = Node<'t>> {
        self.tokens().filter(|child| child.entries[0].is_named)
    }

    pub fn field(self, name: FieldName) -> Option<Node<'t>> {
        self.all_children().find(|child| child.fills(name))
    }

    fn fills(self, field: FieldName) -> bool {
        *self.grammar.fields[self.entries[0].field as usize] == *field
    }
}

pub fn children(node: Node) -> Vec<Node> {
    node.operands().collect()
}

pub fn children_of<'t>(node: Node<'t>, field: FieldName) -> Vec<Node<'t>> {
    node.field(field).map(children).unwrap_or_default()
}

pub fn all_in<'t>(node: Node<'t>, field: FieldName) -> Vec<Node<'t>> {
    node.named_children().filter(|child| child.fills(field)).collect()
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.all_children().find(|child| child.kind() == kind)
}
