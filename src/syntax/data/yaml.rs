use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarKind, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::strings::{STRUCTURED, number, refolded, undouble_quotes, unescape};
use super::{Document, MAX_DEPTH, MAX_VALUES, SyntaxError};
use crate::ir::{Data, DataValue, Member};
use crate::source::{Literal, Source, Span, indent_of};

/// How many values the aliases of one file may stand for. Each 100 bytes of text count as one more.
const MAX_ALIASED_VALUES: usize = 250_000;

/// Parses the YAML that lies in part of a file, such as its front matter.
pub fn parse_range(source: &Arc<Source>, range: Range<usize>) -> Document {
    let written = &source.text[range.clone()];
    let document = build(source, written, range.start);
    if document.error.is_none() || !written.contains("\n\t") {
        return document;
    }
    // YAML forbids tabs as indentation, but what they mean is plain, and a prompt below one should be found.
    let with_spaces = |line: &str| " ".repeat(indent_of(line)) + &line[indent_of(line)..];
    let mended = build(source, &written.split_inclusive('\n').map(with_spaces).collect::<String>(), range.start);
    if mended.error.is_none() { Document { error: document.error, ..mended } } else { document }
}

/// `yaml` stands for the bytes of the source from `start` on.
fn build(source: &Arc<Source>, yaml: &str, start: usize) -> Document {
    let mut builder = Builder {
        source,
        has_aliases: yaml.contains('*'),
        open: Vec::new(),
        anchors: FxHashMap::default(),
        copied: 0,
        document: Document::default(),
    };
    builder.document.error = builder.read(yaml, start).err();
    while let Some(collection) = builder.open.pop() {
        builder.place(collection.finish(source));
    }
    builder.document
}

#[derive(Clone)]
struct Node {
    data: Data,
    /// What a copy costs, in the unit of `MAX_ALIASED_VALUES`.
    weight: usize,
    height: usize,
}

/// A list or map that has begun and not yet ended. A map's children are keys and values in turn.
struct Collection {
    is_map: bool,
    anchor: usize,
    span: Span,
    children: Vec<Data>,
    weight: usize,
    height: usize,
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    has_aliases: bool,
    open: Vec<Collection>,
    anchors: FxHashMap<usize, Node>,
    copied: usize,
    document: Document,
}

impl Builder<'_> {
    fn read(&mut self, yaml: &str, start: usize) -> Result<(), SyntaxError> {
        let source = self.source;
        let text = &source.text[..start + yaml.len()];
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            max_buffered_comment_events: usize::MAX,
        };
        for (count, event) in Parser::new_from_str_with_options(yaml, options).enumerate() {
            let (event, span) = event.map_err(|error| {
                SyntaxError::at(text, start + error.marker().byte_offset().unwrap_or(0), error.info())
            })?;
            let span = span.byte_range().unwrap_or_default();
            let span = start + span.start..start + span.end;
            match event {
                _ if count > MAX_VALUES => return Err(SyntaxError::too_many(text, span.start)),
                Event::Comment { .. } => self.document.comments.push(span.into()),
                Event::MappingStart { anchor_id, .. } => self.begin(true, anchor_id, span)?,
                Event::SequenceStart { anchor_id, .. } => self.begin(false, anchor_id, span)?,
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => self.end(span)?,
                Event::Alias { anchor_id, .. } => self.alias(anchor_id, span)?,
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    let data = scalar(source, &value, style.kind(), tag.as_deref(), span);
                    self.add(Node { data, weight: 1 + value.len() / 100, height: 0 }, anchor_id)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn begin(&mut self, is_map: bool, anchor: usize, span: Range<usize>) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(SyntaxError::too_deep(&self.source.text, span.start));
        }
        let span = (span.start..span.start).into();
        self.open.push(Collection { is_map, anchor, span, children: Vec::new(), weight: 1, height: 1 });
        Ok(())
    }

    fn end(&mut self, span: Range<usize>) -> Result<(), SyntaxError> {
        let Some(mut collection) = self.open.pop() else { return Ok(()) };
        if matches!(self.source.text.get(span.clone()), Some("]" | "}")) {
            collection.span = collection.span.cover(span.into());
        }
        let anchor = collection.anchor;
        self.add(collection.finish(self.source), anchor)
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>) -> Result<(), SyntaxError> {
        let Some(&Node { weight, height, .. }) = self.anchors.get(&anchor) else {
            return Err(SyntaxError::at(&self.source.text, span.start, "an alias lies inside the value that it names"));
        };
        if self.open.len() + height > MAX_DEPTH {
            return Err(SyntaxError::too_deep(&self.source.text, span.start));
        }
        self.charge(weight, span.start)?;
        let mut node = self.anchors[&anchor].clone();
        node.data.location = self.source.at(span);
        self.place(node);
        Ok(())
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), SyntaxError> {
        if anchor != 0 && self.has_aliases {
            self.charge(node.weight, node.data.location.span.start as usize)?;
            self.anchors.insert(anchor, node.clone());
        }
        self.place(node);
        Ok(())
    }

    fn charge(&mut self, weight: usize, at: usize) -> Result<(), SyntaxError> {
        self.copied += weight;
        if self.copied > MAX_ALIASED_VALUES {
            let message = format!("aliases expand to more than {MAX_ALIASED_VALUES} values");
            return Err(SyntaxError::at(&self.source.text, at, message));
        }
        Ok(())
    }

    fn place(&mut self, mut node: Node) {
        let Some(parent) = self.open.last_mut() else {
            return self.document.roots.push(node.data);
        };
        if node.data.location.span.range().is_empty() {
            // A value that is left out is shown at its key.
            let key = parent.children.last().filter(|_| parent.is_map && parent.children.len() % 2 == 1);
            node.data.location.span = key.map_or(node.data.location.span, |key| key.location.span);
        }
        parent.span = parent.span.cover(node.data.location.span);
        parent.weight += node.weight;
        parent.height = parent.height.max(node.height + 1);
        parent.children.push(node.data);
    }
}

impl Collection {
    fn finish(self, source: &Arc<Source>) -> Node {
        let value = if self.is_map {
            DataValue::Map { members: members(self.children), open: false }
        } else {
            DataValue::List(self.children)
        };
        Node { data: Data { location: source.at(self.span), value }, weight: self.weight, height: self.height }
    }
}

/// Pairs keys with values, then adds what `<<` merges in and the map does not set itself.
fn members(children: Vec<Data>) -> Vec<Member> {
    let (mut members, mut merged) = (Vec::with_capacity(children.len() / 2), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(data)) = (children.next(), children.next()) {
        match data.value {
            DataValue::Map { .. } if key.location.text() == "<<" => merged.push(data),
            DataValue::List(maps) if key.location.text() == "<<" => merged.extend(maps),
            _ => {
                // A key that is no string, such as `404`, goes by how it is written.
                let name = key.text().unwrap_or_else(|| key.location.text().get(..1024).unwrap_or(key.location.text()));
                members.push(Member { key: name.to_owned(), key_location: key.location, data });
            }
        }
    }
    if !merged.is_empty() {
        let mut keys: FxHashSet<String> = members.iter().map(|member| member.key.clone()).collect();
        for map in merged {
            if let DataValue::Map { members: inherited, .. } = map.value {
                members.extend(inherited.into_iter().filter(|member| keys.insert(member.key.clone())));
            }
        }
    }
    members
}

fn scalar(source: &Arc<Source>, value: &str, kind: ScalarKind, tag: Option<&Tag>, span: Range<usize>) -> Data {
    let text = &source.text;
    let raw = text[span.clone()].trim_end_matches([' ', '\t', '\n']);
    let location = source.at(span.start..span.start + raw.len());
    let typed = match tag.map(Tag::core_suffix) {
        // A program's own tag on one word, as in `!env PORT`, fetches the value from elsewhere.
        Some(None) if !value.contains(' ') && value.is_ascii() => Some(DataValue::Unknown),
        Some(None | Some("str")) => None,
        None if kind != ScalarKind::Plain => None,
        _ => core_value(value),
    };
    let value = typed.unwrap_or_else(|| {
        let quoted = span.start + 1..(span.start + raw.len()).saturating_sub(1).max(span.start + 1);
        let written = match kind {
            ScalarKind::DoubleQuoted => unescape(text, quoted, STRUCTURED),
            ScalarKind::SingleQuoted => undouble_quotes(text, quoted),
            _ => Literal::verbatim(&text[span.clone()], span.start),
        };
        DataValue::Text(refolded(value, written, span.start))
    });
    Data { location, value }
}

/// What a plain scalar means in the core schema of YAML 1.2, unless it is text.
fn core_value(plain: &str) -> Option<DataValue> {
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => Some(DataValue::Null),
        "true" | "True" | "TRUE" => Some(DataValue::Bool(true)),
        "false" | "False" | "FALSE" => Some(DataValue::Bool(false)),
        _ if plain.starts_with("0x") => number(&plain[2..], 16),
        _ if plain.starts_with("0o") => number(&plain[2..], 8),
        _ => match plain.strip_prefix(['+', '-']).unwrap_or(plain) {
            ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN" => Some(DataValue::Unknown),
            // The loaders of YAML 1.1, still the most used, take `10_000` too.
            digits if digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                number(&plain.replace('_', ""), 10)
            }
            _ => None,
        },
    }
}
