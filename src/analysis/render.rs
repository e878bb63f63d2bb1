//! Writes one prompt out as source-mapped text.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::evaluator::Evaluator;
use super::node::{Node, NodeKey};
use super::value::{Edit, V, Value};
use super::variants::{FRAGMENT, Selection};
use crate::ir::Expr;
use crate::prompt::placeholders::{self, Key, Placeholder};
use crate::prompt::{Form, Hole, MAX_RESOLVED_BYTES, Piece, PromptText};
use crate::source::Literal;

/// Past this many pieces or bytes, a value that comes up again is referred to rather than repeated.
const SHARED_PIECES: usize = 16;
const SHARED_BYTES: usize = 200;
/// How many cases that are no prompts of their own may be alternatives within one.
pub const MAX_ALTERNATIVES: usize = 100;
/// How many of the places that a text passes through are kept, from each end.
const PLACES_KEPT: usize = 4;

/// A literal in a prompt.
pub struct Written<'a> {
    pub node: Node<'a>,
    pub chars: usize,
    /// Where it is read and passed on, from the use inward, short of shared wrappers.
    pub trail: Vec<Node<'a>>,
}

pub struct Rendered<'a> {
    pub text: PromptText,
    pub literals: Vec<Written<'a>>,
    /// The value behind each segment that is a hole.
    pub holes: Vec<(usize, V)>,
}

struct Renderer<'e, 'p, 'a> {
    evaluator: &'e mut Evaluator<'p, 'a>,
    selection: Selection,
    pieces: Vec<Piece>,
    forms: Vec<Form>,
    literals: Vec<Written<'a>>,
    holes: Vec<(usize, V)>,
    bytes: usize,
    /// By the innermost edit and case too, since one template may be filled in several ways.
    shared: FxHashMap<(V, Option<V>, Option<NodeKey>, bool), usize>,
    trail: Vec<Node<'a>>,
    /// Where in the trail the last wrapper was left.
    trail_start: usize,
    /// The fills and replacements that apply to the text being written, innermost last.
    /// Each has the position of its next argument.
    edits: Vec<(V, usize)>,
    /// What stands between the items of the list being written.
    separator: Option<V>,
    /// That list has an item already, in some form of it.
    has_item: bool,
}

pub fn render<'a>(evaluator: &mut Evaluator<'_, 'a>, value: V, selection: &[NodeKey], site: Node<'a>) -> Rendered<'a> {
    let mut renderer = Renderer {
        evaluator,
        selection: selection.to_vec(),
        pieces: Vec::new(),
        forms: Vec::new(),
        literals: Vec::new(),
        holes: Vec::new(),
        bytes: 0,
        shared: FxHashMap::default(),
        trail: vec![site],
        trail_start: 0,
        edits: Vec::new(),
        separator: None,
        has_item: false,
    };
    let whole = renderer.value(value);
    renderer.forms.push(Form::Sequence(vec![whole]));
    let text = PromptText::new(renderer.pieces, renderer.forms);
    if text.chars() > MAX_RESOLVED_BYTES {
        renderer.evaluator.cut_short.get_or_insert(site);
    }
    Rendered { text, literals: renderer.literals, holes: renderer.holes }
}

impl<'a> Renderer<'_, '_, 'a> {
    fn form(&mut self, form: Form) -> usize {
        self.forms.push(form);
        self.forms.len() - 1
    }

    fn piece(&mut self, piece: Piece) -> usize {
        self.bytes += if let Piece::Text(_, literal) = &piece { literal.text().len() } else { 1 };
        self.pieces.push(piece);
        self.form(Form::Segment(self.pieces.len() - 1))
    }

    fn empty(&mut self) -> usize {
        self.form(Form::Sequence(Vec::new()))
    }

    fn value(&mut self, value: V) -> usize {
        let key = (value, self.edits.last().map(|&(edit, _)| edit), self.selection.last().copied(), self.has_item);
        if let Some(&form) = self.shared.get(&key) {
            self.has_item |= self.separator.is_some();
            return form;
        }
        if !self.evaluator.descend() {
            self.evaluator.cut_short.get_or_insert(self.trail[0]);
            return self.empty();
        }
        // A value that holds itself, by way of a recursive wrapper, adds nothing the second time.
        let empty = self.empty();
        self.shared.insert(key, empty);
        let (pieces, bytes, forms) = (self.pieces.len(), self.bytes, self.forms.len());
        let form = self.write(value);
        if self.pieces.len() - pieces >= SHARED_PIECES
            || self.bytes - bytes >= SHARED_BYTES
            || self.forms.len() - forms >= SHARED_BYTES
        {
            self.shared.insert(key, form);
        } else {
            self.shared.remove(&key);
        }
        self.evaluator.ascend();
        form
    }

    fn each(&mut self, values: impl IntoIterator<Item = V>) -> Vec<usize> {
        values.into_iter().map(|value| self.value(value)).collect()
    }

    fn alternatives(&mut self, values: impl IntoIterator<Item = V>) -> Form {
        let (edits, had_item, mut has_item) = (self.edits.clone(), self.has_item, self.has_item);
        let write = |value: V| {
            self.edits.clone_from(&edits);
            self.has_item = had_item;
            let form = self.value(value);
            has_item |= self.has_item;
            form
        };
        let forms = values.into_iter().map(write).collect();
        self.has_item = has_item;
        Form::Alternatives(forms)
    }

    fn write(&mut self, value: V) -> usize {
        let form = match self.evaluator[value].clone() {
            Value::Literal(node) => return self.literal(node),
            Value::Glue(node, text) => return self.glue(node, text),
            Value::Via(node, _) if self.evaluator.weight(value) == 0 => return self.hole(node, value),
            Value::Via(node, inner) => {
                self.evaluator
                    .written
                    .extend(Some(node.behind_variables()).filter(|node| node.as_parameter().is_none()).map(Node::key));
                self.trail.push(node);
                let form = self.value(inner);
                self.trail.pop();
                return form;
            }
            Value::Concat(pieces) => Form::Sequence(self.with_separator(None, |this| this.each(pieces))),
            Value::Choice(options) => self.alternatives(options),
            Value::Cases { cases, are_users } => return self.cases(value, &cases, are_users),
            Value::List(items) if self.separator.is_some() => {
                Form::Sequence(items.into_iter().flat_map(|item| self.item(item)).collect())
            }
            Value::List(_) => {
                let line_break = self.evaluator.add(Value::Glue(self.trail[0], "\n"));
                return self.with_separator(Some(line_break), |this| this.write(value));
            }
            Value::Edit { text, edit } => return self.edited(value, text, edit),
            Value::Hole { at, .. } | Value::Source(at, _) => return self.hole(at, value),
            Value::Checked(_) => return self.hole(self.trail[self.trail.len() - 1], value),
            other => {
                if let Value::Parameter(parameter) = other {
                    self.evaluator.written.push(parameter.key());
                }
                let operands = self.evaluator.operands(value);
                Form::Sequence(self.each(operands))
            }
        };
        self.form(form)
    }

    fn cases(&mut self, value: V, cases: &[(Node<'a>, V)], are_users: bool) -> usize {
        let outer_start = self.trail_start;
        if are_users {
            self.trail_start = self.trail.len();
        }
        let form = match self.evaluator.selected(value, &self.selection) {
            Some(case) => self.value(case),
            None if self.evaluator.weight(value) < FRAGMENT => self.hole(self.trail[self.trail.len() - 1], value),
            None => {
                if cases.len() > MAX_ALTERNATIVES {
                    self.evaluator.cut_short.get_or_insert(self.trail[0]);
                }
                let alternatives = self.alternatives(cases.iter().take(MAX_ALTERNATIVES).map(|&(_, case)| case));
                self.form(alternatives)
            }
        };
        self.trail_start = outer_start;
        form
    }

    fn with_separator<T>(&mut self, separator: Option<V>, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.separator, self.has_item);
        (self.separator, self.has_item) = (separator, false);
        let written = write(self);
        (self.separator, self.has_item) = outer;
        written
    }

    /// An item of a list and the separator before it. One that has no text gets none.
    fn item(&mut self, item: V) -> Vec<usize> {
        if matches!(self.evaluator[item], Value::Splice(_)) {
            return vec![self.value(item)];
        }
        let (separator, start) = (self.separator.filter(|_| self.has_item), self.pieces.len());
        let mut forms = self.with_separator(None, |this| this.each(separator));
        let (end, before) = (self.pieces.len(), self.forms.len());
        let form = self.with_separator(None, |this| this.value(item));
        if form >= before && self.pieces.len() == end {
            for piece in &mut self.pieces[start..] {
                if let Piece::Text(_, literal) = piece {
                    *literal = Literal::default();
                }
            }
        } else {
            self.has_item = true;
        }
        forms.push(form);
        forms
    }

    fn edited(&mut self, value: V, text: V, edit: Edit) -> usize {
        let start = self.pieces.len();
        let form = match edit {
            Edit::Join(separator) => return self.with_separator(Some(separator), |this| this.value(text)),
            Edit::Trim | Edit::Dedent => self.value(text),
            Edit::Select(case) => {
                self.selection.push(case);
                let form = self.value(text);
                self.selection.pop();
                form
            }
            Edit::Fill(..) | Edit::Replace { .. } => {
                self.edits.push((value, 0));
                let form = self.value(text);
                self.edits.pop();
                form
            }
        };
        match edit {
            Edit::Trim => trim(&mut self.pieces[start..]),
            Edit::Dedent => dedent(&mut self.pieces[start..]),
            _ => {}
        }
        form
    }

    fn glue(&mut self, node: Node<'a>, text: &str) -> usize {
        let mut literal = Literal::default();
        literal.push_decoded(text, node.location().span);
        self.piece(Piece::Text(node.location().source, literal))
    }

    fn literal(&mut self, node: Node<'a>) -> usize {
        let (form, text) = match node.expr() {
            Expr::Text(literal) => {
                (self.stretch(node, literal, 0..literal.text().len(), self.edits.len()), literal.text().to_owned())
            }
            Expr::Number(number) => (self.glue(node, &number.to_string()), number.to_string()),
            Expr::Bool(flag) => return self.glue(node, &flag.to_string()),
            _ => return self.empty(),
        };
        if !text.trim().is_empty() {
            let trail = &self.trail[self.trail_start..];
            let kept = trail
                .iter()
                .enumerate()
                .filter(|&(index, _)| index < PLACES_KEPT || index + PLACES_KEPT >= trail.len());
            self.literals.push(Written {
                node,
                chars: text.chars().count(),
                trail: kept.map(|(_, &node)| node).collect(),
            });
        }
        form
    }

    /// A stretch of a literal, with the outermost `edits` still to be applied to it.
    fn stretch(&mut self, node: Node<'a>, literal: &Literal, range: Range<usize>, edits: usize) -> usize {
        let text = &literal.text()[range.clone()];
        let Some((depth, spots)) =
            (0..edits).rev().map(|depth| (depth, self.spots(depth, text, node))).find(|(_, spots)| !spots.is_empty())
        else {
            return self.piece(Piece::Text(node.location().source, literal.slice(range)));
        };
        let (mut forms, mut done) = (Vec::new(), range.start);
        for (spot, filling) in spots {
            forms.push(self.stretch(node, literal, done..range.start + spot.start, depth));
            let written = range.start + spot.start..range.start + spot.end;
            done = written.end;
            let Some(filling) = filling else { continue };
            let inner_edits = self.edits.split_off(depth);
            let name = text[spot].trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
            forms.push(match self.evaluator.place_of(filling).filter(|_| self.evaluator.weight(filling) == 0) {
                Some(place) => {
                    let location = node.code.module.source.at(literal.source_span(written));
                    let hole = self.evaluator.describe(place, filling);
                    self.holes.push((self.pieces.len(), filling));
                    let is_name = name.len() > 1 && name.chars().all(|c| c.is_alphanumeric() || c == '_');
                    self.piece(Piece::Hole(Hole {
                        name: if is_name { name.to_owned() } else { hole.name },
                        location,
                        ..hole
                    }))
                }
                None => self.value(filling),
            });
            self.edits.extend(inner_edits);
        }
        forms.push(self.stretch(node, literal, done..range.end, depth));
        self.form(Form::Sequence(forms))
    }

    /// The ranges of a text that the edit at `depth` takes out, each with what it puts there.
    fn spots(&mut self, depth: usize, text: &str, at: Node<'a>) -> Vec<(Range<usize>, Option<V>)> {
        let (edit, next_position) = &mut self.edits[depth];
        match self.evaluator[*edit].clone() {
            Value::Edit { edit: Edit::Replace { old, new }, .. } => {
                let old = self.evaluator.fixed_text(old).filter(|old| old.len() > 2);
                old.into_iter()
                    .flat_map(|old| text.match_indices(old))
                    .map(|(at, old)| (at..at + old.len(), Some(new)))
                    .collect()
            }
            Value::Edit { edit: Edit::Fill(style, args), .. } => {
                let spot = |spot: Placeholder| match spot.key {
                    Key::Escape => Some((spot.range.start + 1..spot.range.end, None)),
                    Key::LineBreak => Some((spot.range, Some(self.evaluator.add(Value::Glue(at, "\n"))))),
                    _ => self.evaluator.filling(&spot, &args, Some(at)).map(|filling| (spot.range, Some(filling))),
                };
                placeholders::find_from(text, style, next_position).into_iter().filter_map(spot).collect()
            }
            _ => Vec::new(),
        }
    }

    fn hole(&mut self, node: Node<'a>, value: V) -> usize {
        // An empty text or list leaves no hole.
        if self.evaluator.is_blank(value) {
            return match self.evaluator[value] {
                Value::Via(_, inner) => self.value(inner),
                _ => self.empty(),
            };
        }
        let hole = self.evaluator.describe(node, value);
        self.holes.push((self.pieces.len(), value));
        self.piece(Piece::Hole(hole))
    }
}

fn trim(pieces: &mut [Piece]) {
    for piece in pieces.iter_mut() {
        let Piece::Text(_, literal) = piece else { break };
        *literal = literal.slice(literal.text().len() - literal.text().trim_start().len()..literal.text().len());
        if !literal.text().is_empty() {
            break;
        }
    }
    for piece in pieces.iter_mut().rev() {
        let Piece::Text(_, literal) = piece else { break };
        *literal = literal.slice(0..literal.text().trim_end().len());
        if !literal.text().is_empty() {
            break;
        }
    }
}

fn dedent(pieces: &mut [Piece]) {
    let whole: String =
        pieces.iter().map(|piece| if let Piece::Text(_, literal) = piece { literal.text() } else { "_" }).collect();
    let margin = crate::source::common_margin(&whole);
    let mut begins_line = true;
    for piece in pieces {
        begins_line = match piece {
            Piece::Text(_, literal) if literal.text().is_empty() => begins_line,
            Piece::Text(_, literal) => {
                let ends_line = literal.text().ends_with('\n');
                *literal = literal.without_margin(margin, begins_line);
                ends_line
            }
            Piece::Hole(_) => false,
        };
    }
}
