//! What the lowerings share: walking a tree, and the expressions that every language has.

use std::ops::{Deref, DerefMut, Range};

use super::python::Line;
use super::strings::{self, Quoting};
use super::tree::{FieldName, Node, children};
use crate::ir::{Builder, End, Entry, Expr, FunctionKind, Id, Name, Test};
use crate::source::words::is_word_byte;
use crate::source::{Literal, Span};

/// How deeply syntax may nest. Chains of one operator do not count.
pub const MAX_NESTING: usize = 500;
/// A longer chain of fields is taken to be written.
const MAX_PATH_BYTES: usize = 400;

pub type Lowering = fn(&mut Lower, Node) -> Id;

/// Where something is written: a node of the tree, or a span of the file.
pub trait Place: Copy {
    fn range_in(self, l: &Lower) -> Range<usize>;
}

impl Place for Node<'_> {
    fn range_in(self, l: &Lower) -> Range<usize> {
        l.offsets[self.start_byte()] as usize..l.offsets[self.end_byte()] as usize
    }
}

impl Place for Span {
    fn range_in(self, l: &Lower) -> Range<usize> {
        self.start as usize - l.offset..self.end as usize - l.offset
    }
}

pub struct Lower<'a> {
    builder: &'a mut Builder,
    pub code: &'a str,
    /// For each byte offset of the tree, the one in `code`.
    offsets: Vec<u32>,
    /// Where `code` starts in the text that spans refer to.
    offset: usize,
    lowering: Lowering,
    depth: usize,
    /// Definitions here are members of a class.
    pub in_class_body: bool,
    /// Of code that is parsed one statement at a time.
    pub lines: &'a [Line<'a>],
}

impl Deref for Lower<'_> {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        self.builder
    }
}

impl DerefMut for Lower<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        self.builder
    }
}

impl<'a> Lower<'a> {
    pub fn new(
        builder: &'a mut Builder,
        code: &'a str,
        offsets: Vec<u32>,
        offset: usize,
        lowering: Lowering,
    ) -> Lower<'a> {
        Lower { builder, code, offsets, offset, lowering, depth: 0, in_class_body: false, lines: &[] }
    }

    /// Runs `work` on the nodes of another tree of the same code.
    pub fn with_offsets<T>(&mut self, offsets: Vec<u32>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.offsets, offsets);
        let result = work(self);
        self.offsets = outer;
        result
    }

    pub fn lower(&mut self, node: Node) -> Id {
        self.nested(node, |l| (l.lowering)(l, node))
    }

    /// Every recursion over the tree goes through here, so that its depth is bounded.
    pub fn nested<T: Default>(&mut self, node: Node, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_NESTING {
            let span = self.span(node);
            self.unit.too_deep.get_or_insert(span);
            return T::default();
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Where something is in `code`.
    pub fn range(&self, place: impl Place) -> Range<usize> {
        place.range_in(self)
    }

    /// The same, short of one character at each end.
    pub fn inside(&self, node: Node) -> Range<usize> {
        self.range(node).start + 1..self.range(node).end.saturating_sub(1)
    }

    pub fn span(&self, place: impl Place) -> Span {
        self.in_file(self.range(place))
    }

    pub fn in_file(&self, Range { start, end }: Range<usize>) -> Span {
        (start + self.offset..end + self.offset).into()
    }

    pub fn source(&self, place: impl Place) -> &'a str {
        self.code.get(self.range(place)).unwrap_or_default()
    }

    pub fn source_of(&self, node: Node, field: FieldName) -> &'a str {
        node.field(field).map_or("", |child| self.source(child))
    }

    pub fn type_of(&self, node: Node, field: FieldName) -> Option<Name> {
        node.field(field).map(|child| self.source(child).into())
    }

    pub fn optional(&mut self, node: Node, field: FieldName) -> Option<Id> {
        node.field(field).map(|child| self.lower(child))
    }

    pub fn part(&mut self, node: Node, field: FieldName) -> Id {
        self.optional(node, field).unwrap_or_default()
    }

    pub fn each(&mut self, nodes: Vec<Node>) -> Vec<Id> {
        nodes.into_iter().map(|node| self.lower(node)).collect()
    }

    /// Lowers the children in order. The value is that of the last.
    pub fn last(&mut self, node: Node) -> Id {
        node.operands().fold(Id::NOTHING, |_, child| self.lower(child))
    }

    pub fn first(&mut self, node: Node) -> Id {
        node.operands().next().map(|child| self.lower(child)).unwrap_or_default()
    }

    pub fn emit(&mut self, expr: Expr, place: impl Place) -> Id {
        let span = self.span(place);
        self.add(expr, span)
    }

    pub fn unknown(&mut self, node: Node) -> Id {
        let mut operands = self.each(children(node));
        operands.retain(|&operand| operand != Id::NOTHING);
        if operands.is_empty() { Id::NOTHING } else { self.emit(Expr::Unknown(operands), node) }
    }

    pub fn identifier(&mut self, node: Node) -> Id {
        let (name, span) = (self.source(node), self.span(node));
        self.variable(name, span)
    }

    /// A name, and the fields that follow it after dots. The parser may have been shown them as one name.
    /// `this` is the language's keyword for a method's own object.
    pub fn dotted_name(&mut self, span: Span, this: Option<&str>) -> Id {
        let written = self.source(span);
        let first = &written[..written.bytes().position(|byte| byte == b'.').unwrap_or(written.len())];
        let own = Span { start: span.start, end: span.start + first.len() as u32 };
        let base = if Some(first) == this { self.add(Expr::This, own) } else { self.variable(first, own) };
        if first.len() == written.len() { base } else { self.fields(base, span, Span { start: own.end + 1, ..span }) }
    }

    /// The fields of `base` with these dotted `names`, which end the `whole` expression.
    pub fn fields(&mut self, base: Id, whole: Span, names: Span) -> Id {
        let mut start = names.start;
        self.source(names).as_bytes().split(|&byte| byte == b'.').fold(base, |base, name| {
            let end = start + name.len() as u32;
            let name = self.source(Span { start: std::mem::replace(&mut start, end + 1), end });
            self.field(base, name, Span { start: whole.start, end })
        })
    }

    pub fn number(&mut self, place: impl Place) -> Id {
        let digits = self.source(place).replace('_', "");
        let value = digits.trim_end_matches(|c: char| c.is_ascii_alphabetic()).parse();
        self.emit(value.map_or(Expr::Unknown(Vec::new()), Expr::Number), place)
    }

    /// A sign, a logical negation, or an operator that leaves the value as it is.
    pub fn unary(&mut self, node: Node) -> Id {
        let operand = self.last(node);
        match (self.source(node).bytes().next(), &self.unit[operand]) {
            (Some(b'!'), _) => self.emit(Expr::Test(Test::Not(operand)), node),
            (Some(b'-'), &Expr::Number(value)) => self.emit(Expr::Number(-value), node),
            (Some(b'&' | b'*' | b'<'), _) => operand,
            _ => self.emit(Expr::Unknown(vec![operand]), node),
        }
    }

    pub fn list(&mut self, node: Node) -> Id {
        let items = self.each(children(node));
        self.emit(Expr::List(items), node)
    }

    pub fn spread_of(&mut self, node: Node) -> Id {
        let value = self.first(node);
        self.emit(Expr::Spread(value), node)
    }

    pub fn member(&mut self, node: Node, base: FieldName, name: FieldName) -> Id {
        let (base, whole) = (self.part(node, base), self.span(node));
        self.fields(base, whole, node.field(name).map_or(Span { start: whole.end, ..whole }, |name| self.span(name)))
    }

    pub fn subscript(&mut self, node: Node, base: FieldName, key: FieldName) -> Id {
        let (base, key, span) = (self.part(node, base), self.part(node, key), self.span(node));
        self.index(base, key, span)
    }

    pub fn keyed(&self, key: impl Place, value: Id) -> Entry {
        Entry::keyed(self.source(key), self.span(key), value)
    }

    pub fn positional(&mut self, nodes: Vec<Node>) -> Vec<Entry> {
        self.each(nodes).into_iter().map(Entry::positional).collect()
    }

    /// A call. The language names its methods that grow their receiver, and those that test
    /// whether it holds their argument.
    pub fn invoke(&mut self, place: impl Place, callee: Id, args: Vec<Entry>, methods: &Methods) -> Id {
        let span = self.span(place);
        if let (Expr::Field { base, name }, Some(last)) = (&self.unit[callee], args.last()) {
            let (base, name, item) = (*base, &**name, last.value);
            if methods.contains.contains(&name) && args.len() == 1 {
                return self.add(Expr::Test(Test::In { item, collection: base }), span);
            }
            if methods.equals.contains(&name) {
                let is_fixed = matches!(self.unit[base], Expr::Text(_));
                return self
                    .add(Expr::Test(if is_fixed { Test::Equals(item, base) } else { Test::Equals(base, item) }), span);
            }
            if methods.grows(name) {
                let extends = methods.extend.contains(&name);
                // Beside another argument, a number is a position.
                let is_item = |&id: &Id| args.len() == 1 || !matches!(self.unit[id], Expr::Number(_));
                let items: Vec<Id> = args.iter().map(|arg| arg.value).filter(is_item).collect();
                let is_at_zero = args.len() > 1 && matches!(self.unit[args[0].value], Expr::Number(0.0));
                let end = if is_at_zero || methods.push_first.contains(&name) { End::Front } else { End::Back };
                self.call(callee, args, span);
                return self.grow(base, if extends { vec![item] } else { items }, extends, end, span);
            }
        }
        self.call(callee, args, span)
    }

    fn grow(&mut self, mut target: Id, items: Vec<Id>, spreads: bool, end: End, span: Span) -> Id {
        // In `text.append(a).append(b)`, the second call grows `text` too.
        if let Expr::Append { base, .. } = self.unit[target] {
            target = match self.builder.unit[base] {
                Expr::Variable { ref name, .. } => self.builder.variable(&name.clone(), span),
                Expr::Field { base, ref name } => self.builder.field(base, &name.clone(), span),
                _ => target,
            };
        }
        let item = match items[..] {
            [only] if !spreads => only,
            [only] => self.add(Expr::Spread(only), span),
            _ => {
                let list = self.add(Expr::List(items), span);
                self.add(Expr::Spread(list), span)
            }
        };
        self.add_at(end, target, item, span)
    }

    /// A binary operator with `left`, `operator` and `right` fields.
    pub fn binary(&mut self, node: Node, logic_gives_operand: bool) -> Id {
        let operator = self.source_of(node, "operator");
        let mut operands = Vec::new();
        let mut left = node;
        while left.kind() == node.kind() && self.source_of(left, "operator") == operator {
            operands.extend(left.field("right"));
            let Some(next) = left.field("left") else { break };
            left = next;
        }
        if left == node {
            return self.unknown(node);
        }
        operands.push(left);
        operands.reverse();
        let values = self.each(operands);
        self.operate(operator, values, self.span(node), logic_gives_operand)
    }

    pub fn operate(&mut self, operator: &str, values: Vec<Id>, span: Span, logic_gives_operand: bool) -> Id {
        let is_test = values.iter().any(|&value| matches!(self.unit[value], Expr::Test(_)));
        match (operator, &values[..]) {
            ("+", _) => self.concat(values, span),
            ("??", _) => self.choice(values, span),
            ("||" | "or", _) if logic_gives_operand && !is_test => self.choice(values, span),
            ("&&" | "and", &[.., last]) if logic_gives_operand && !matches!(self.unit[last], Expr::Test(_)) => {
                self.add(Expr::Unknown(values), span);
                self.choice(vec![last, Id::NOTHING], span)
            }
            ("||" | "or" | "&&" | "and", _) => {
                let join = if matches!(operator, "||" | "or") { Test::Or } else { Test::And };
                values.into_iter().reduce(|left, right| self.test(join(left, right), false, span)).unwrap_or_default()
            }
            ("==" | "===" | "!=" | "!==", &[left, right]) => {
                self.test(Test::Equals(left, right), operator.starts_with('!'), span)
            }
            ("in" | "not in", &[item, collection]) => self.test(Test::In { item, collection }, operator != "in", span),
            _ => self.add(Expr::Unknown(values), span),
        }
    }

    /// Joins values. Literals that follow one another are given one span, and so count as one part.
    pub fn concat(&mut self, values: Vec<Id>, span: Span) -> Id {
        let texts_of = |id: Id| match &self.unit[id] {
            Expr::Text(_) => vec![id],
            Expr::Concat(pieces) => {
                let own = |piece: &&Id| self.unit.span(**piece) == self.unit.span(id);
                pieces.iter().filter(own).copied().collect()
            }
            _ => Vec::new(),
        };
        let texts: Vec<Vec<Id>> = values.iter().map(|&value| texts_of(value)).collect();
        for run in texts.split(Vec::is_empty).map(<[_]>::concat) {
            if let Some(whole) = run.iter().map(|&text| self.unit.span(text)).reduce(Span::cover) {
                run.iter().for_each(|text| self.unit.nodes[text.0 as usize].span = whole);
            }
        }
        self.add(Expr::Concat(values), span)
    }

    /// The `values` with a `separator` between them and an `ending` after them, neither of which is written.
    pub fn printed(&mut self, values: &[Entry], separator: &str, ending: &str, span: Span) -> Id {
        let mut pieces = Vec::new();
        let mut glue = |text: &str| {
            let mut literal = Literal::default();
            literal.push_decoded(text, Span { start: span.end, ..span });
            self.text(literal, span)
        };
        for (index, entry) in values.iter().enumerate() {
            pieces.extend((index > 0).then(|| glue(separator)));
            pieces.push(entry.value);
        }
        pieces.push(glue(ending));
        self.add(Expr::Concat(pieces), span)
    }

    /// A string literal whose text lies in `content`, broken by the already lowered `holes`.
    pub fn string(
        &mut self,
        place: impl Place,
        content: Range<usize>,
        holes: Vec<(Range<usize>, Id)>,
        quoting: Quoting,
    ) -> Id {
        let span = self.span(place);
        let mut pieces = Vec::new();
        let mut start = content.start;
        let has_holes = !holes.is_empty();
        for (hole, value) in holes.into_iter().chain([(content.end..content.end, Id::NOTHING)]) {
            let raw = self.code.get(start..hole.start).unwrap_or_default();
            let literal = strings::decode(raw, start + self.offset, quoting, start == content.start);
            if !has_holes {
                return self.text(literal, span);
            }
            pieces.push(self.text(literal, span));
            pieces.push(value);
            start = hole.end;
        }
        pieces.pop();
        self.add(Expr::Concat(pieces), span)
    }

    /// A literal with no holes and one quote character at each end.
    pub fn quoted(&mut self, node: Node, quoting: Quoting) -> Id {
        self.string(node, self.inside(node), Vec::new(), quoting)
    }

    /// `=`, or an operator such as `+=`.
    pub fn assign_with(&mut self, operator: &str, target: Id, value: Id, node: Node) -> Id {
        let span = self.span(node);
        match operator {
            "+=" => return self.append(target, value, span),
            "=" => self.assign(target, value),
            "||=" | "??=" => {
                let either = self.choice(vec![target, value], span);
                self.assign(target, either);
            }
            _ => {}
        }
        value
    }

    pub fn declare_as(&mut self, name: impl Place, value: Id) {
        let (span, name) = (self.span(name), self.source(name));
        self.declare(name, value, span);
    }

    /// Begins a function with the usual `name` and `return_type` fields.
    pub fn open_function(&mut self, node: Node, kind: FunctionKind, annotations: Vec<Id>) {
        let (name, span) = (self.source_of(node, "name"), self.span(node));
        self.begin_function(name, kind, span);
        self.function().annotations = annotations;
        self.function().result_type = self.type_of(node, "return_type");
    }

    /// Binds a definition: as a member in a class body, else as a variable.
    pub fn define(&mut self, name: &str, value: Id, node: Node) {
        let span = self.span(node);
        if self.in_class_body { self.add_member(name, value, span) } else { self.declare(name, value, span) }
    }

    /// Runs `work` with definitions counting as class members, or not.
    pub fn with_members<T>(&mut self, in_class_body: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_class_body, in_class_body);
        let result = work(self);
        self.in_class_body = outer;
        result
    }
}

/// The methods of a language's own collections that the IR has a form for.
pub struct Methods {
    pub push: &'static [&'static str],
    pub push_first: &'static [&'static str],
    pub extend: &'static [&'static str],
    pub contains: &'static [&'static str],
    pub equals: &'static [&'static str],
}

impl Methods {
    pub fn grows(&self, method: &str) -> bool {
        [self.push, self.push_first, self.extend].iter().any(|methods| methods.contains(&method))
    }

    /// Whether the text after a name shows that it, or a field within it, is called or ends a statement, and is not grown.
    pub fn only_reads(&self, rest: &str) -> bool {
        let is_in_path = |byte: &u8| is_word_byte(*byte) || matches!(byte, b'.' | b'?' | b'!');
        let (path, after) = rest.split_at(rest.bytes().take(MAX_PATH_BYTES).take_while(is_in_path).count());
        let last = path.trim_end_matches(['?', '.', '!']).rsplit('.').next().unwrap_or_default();
        after.starts_with(['(', ';']) && !self.grows(last)
    }
}
