//! Evaluates fields, subscripts and items.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::calls::Need;
use super::evaluator::{Evaluator, ROOT, Reach};
use super::growth::additions;
use super::node::{Class, Node};
use super::options::Step;
use super::project::Project;
use super::sources::is_set_by_server;
use super::value::{Edit, FrameId, NOTHING, Origin, V, Value};
use super::variants::has_other_role;
use crate::catalog::models::Role;
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Function, FunctionKind};
use crate::source::words::Word;
use crate::syntax::DEFAULT_EXPORT;

const MAX_IMPLEMENTATIONS: usize = 4;

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn read_field(&mut self, node: Node<'a>, base: Node<'a>, name: &'a str, frame: FrameId) -> V {
        if self.project.is_field_with_role(node, Role::Request) {
            return self.add(Value::Source(node, Origin::Request));
        }
        let base_value = self.eval(base, frame);
        if self.project.is_field_with_role(node, Role::OutputField) && !self.holds(base_value, &[Origin::ModelOutput]) {
            return self.add(Value::Source(node, Origin::ModelOutput));
        }
        let is_data = matches!(base.expr(), Expr::Import(_)) && !matches!(self[base_value], Value::Module { .. });
        if is_data && name == DEFAULT_EXPORT {
            return base_value;
        }
        let value = self.field(base_value, name, node);
        let value = self.or_configured(value, node);
        self.via(node, value)
    }

    pub fn field(&mut self, base: V, name: &str, at: Node<'a>) -> V {
        self.step(base, Step::Field(FxBuildHasher.hash_one(name)), &mut |this, base| this.field_of(base, name, at))
    }

    fn field_of(&mut self, base: V, name: &str, at: Node<'a>) -> V {
        match self[base] {
            Value::Module { .. } => self.module_member(base, name, at),
            Value::Parameter(parameter) => {
                if self.passes_over(name) {
                    return self.hole(at, []);
                }
                let arguments = self.arguments_of(parameter, Need::Field);
                let passed = self.field(arguments, name, at);
                // The callers may be out of sight, but the declared type says where else to look.
                let object =
                    self.typed_object(parameter).filter(|_| self.reach < Reach::Callers || self.weight(passed) == 0);
                let declared = object.and_then(|object| self.member_of(object, name, at));
                self.choice([passed].into_iter().chain(declared))
            }
            Value::Validated(inner, schema) => self.validated_field(inner, schema, name, at),
            Value::Checked(inner) => {
                let field = self.field(inner, name, at);
                self.add(Value::Checked(field))
            }
            // Code that picks the system text out of a conversation passes over the other roles.
            Value::Record(node, _) | Value::Object { made: Some((node, _)), .. }
                if self.reach == Reach::Callers && has_other_role(node) =>
            {
                self.hole(at, [])
            }
            Value::Record(node, frame) => match self.member_of(base, name, at) {
                Some(value) => value,
                // An entry under a computed key may be the one.
                None if node.expr().entries().iter().any(|entry| entry.is_computed) => self.entries_of(node, frame),
                None => self.hole(at, []),
            },
            Value::Literal(_) | Value::Concat(_) | Value::Edit { .. } if NAMES.held_value_keys.has(name) => base,
            Value::List(_) | Value::Concat(_) | Value::Edit { .. } if NAMES.size_keys.has(name) => self.hole(at, []),
            // A template of several messages has its variables in the user's.
            Value::Edit { edit: Edit::Fill(..), .. } if NAMES.is_system_key(name) || NAMES.says_system_prompt(name) => {
                self.hole(at, [])
            }
            Value::Source(call, Origin::ModelOutput) if runs_graph(call) && NAMES.id_words.in_name(name) => {
                self.hole(at, [])
            }
            Value::Source(source, Origin::Request) if is_set_by_server(source, name) => self.hole(at, []),
            Value::Object { .. } | Value::Class(_) => {
                self.member_of(base, name, at).unwrap_or_else(|| self.hole(at, []))
            }
            // A function's name or docstring holds nothing of its result.
            Value::Function { .. } => self.hole(at, []),
            // The fields of a library's object are often its keyword arguments.
            Value::Hole { at: call, frame, .. } => match call.callee().and_then(|_| call.entry(|key| key == name)) {
                Some(value) => self.eval(value, frame),
                None => self.hole(at, [base]),
            },
            _ => self.hole(at, [base]),
        }
    }

    pub(super) fn typed_object(&mut self, parameter: Node<'a>) -> Option<V> {
        let class = self.class_of_type(parameter.as_parameter()?.declared_type.as_deref()?, parameter)?;
        Some(self.presumed_object(class))
    }

    /// A member that a record, an object or a class is known to have.
    pub(super) fn member_of(&mut self, owner: V, name: &str, at: Node<'a>) -> Option<V> {
        match self[owner] {
            Value::Record(node, frame) => self.entry_of(node, frame, name, at).or_else(|| {
                let class = self.class_of_record(node, frame)?;
                self.class_member(class, owner, Some((node, frame)), name, at)
            }),
            Value::Object { class, .. } if NAMES.held_value_keys.has(name) && is_enum(class) => {
                Some(self.constants_of(class))
            }
            Value::Object { class, made } => self.class_member(class, owner, made, name, at),
            Value::Class(class) => {
                let this = self.any_object(class);
                let lineage =
                    if self.reach > Reach::Imports { self.project.lineage(class).to_vec() } else { vec![class] };
                lineage.into_iter().find_map(|class| self.defined_in(class, this, name, at))
            }
            _ => None,
        }
    }

    fn class_of_record(&mut self, node: Node<'a>, frame: FrameId) -> Option<Class<'a>> {
        let class = self.eval(node.callee()?, frame);
        self.options(class).into_iter().find_map(|option| match self[option] {
            Value::Class(class) | Value::Object { class, .. } => Some(class),
            _ => None,
        })
    }

    fn entry_of(&mut self, node: Node<'a>, frame: FrameId, name: &str, at: Node<'a>) -> Option<V> {
        // Config is decoded into fields that differ from its keys in letter case.
        if let Some(own) = self.project.value_under(node, Word::of(name)) {
            let mut values = vec![self.eval(own, frame)];
            for later in node.spreads_after(own) {
                let later = self.eval(later, frame);
                let field = self.field(later, name, at);
                values.extend((field != NOTHING && !self.is_bare(field)).then_some(field));
            }
            return Some(self.choice(values));
        }
        let spreads: Vec<V> = node.spreads().map(|spread| self.eval(spread, frame)).collect();
        let fields: Vec<V> = spreads.into_iter().map(|spread| self.field(spread, name, at)).collect();
        (!fields.is_empty()).then(|| self.choice(fields))
    }

    fn class_member(
        &mut self,
        class: Class<'a>,
        this: V,
        made: Option<(Node<'a>, FrameId)>,
        name: &str,
        at: Node<'a>,
    ) -> Option<V> {
        if self.reach == Reach::Imports {
            return self.defined_in(class, this, name, at);
        }
        let lineage = self.project.lineage(class);
        let defined = lineage.iter().find_map(|&class| self.defined_in(class, this, name, at));
        let method = defined.iter().flat_map(|&value| self.options(value)).find_map(|option| match self[option] {
            Value::Function { node, .. } => node.as_function().filter(|function| function.kind != FunctionKind::Free),
            _ => None,
        });
        let (mut values, mut added) = (Vec::new(), Vec::new());
        if method.is_none() {
            let is_guess = self.reach == Reach::Callers && self.memo.objects.get(&(class.key(), true)) == Some(&this);
            let stores: Vec<Node> =
                lineage.iter().flat_map(|&class| self.project.field_stores(class, name).to_vec()).collect();
            for (&store, addition) in stores.iter().zip(additions(&stores, name)) {
                let frame = self.frame_of_store(store, this, made);
                let stored = self.eval(addition.map_or(store, |(_, item)| item), frame);
                let stored = if is_guess { self.guess(stored) } else { stored };
                match addition {
                    Some((end, _)) => added.push((end, stored)),
                    None => values.push(stored),
                }
            }
            match made {
                Some((call, frame)) if values.is_empty() => {
                    if let Some(given) = given_to(self.project, call, class, name) {
                        let given = self.eval(given, frame);
                        return Some(self.perhaps_grown(vec![given], added));
                    }
                }
                None if values.is_empty()
                    && self.reach == Reach::Callers
                    && lineage.iter().any(|class| class.field(name).is_some()) =>
                {
                    let calls = self.project.constructions(class);
                    let cases = calls
                        .iter()
                        .filter(|&&call| !has_other_role(call))
                        .filter_map(|&call| Some((call, self.eval(given_to(self.project, call, class, name)?, ROOT))));
                    let cases = cases.collect();
                    let given = self.cases(cases, true);
                    values.push(self.guess(given));
                }
                _ => {}
            }
            values.extend(self.declared_object(&lineage, name));
        }
        values.extend(defined);
        let own = (!values.is_empty() || !added.is_empty()).then(|| self.perhaps_grown(values, added));
        let is_abstract = method.is_some_and(Function::is_stub);
        if made.is_none() && (self.reach == Reach::Callers || is_abstract) {
            self.with_overrides(class, own, at, name)
        } else {
            own
        }
    }

    /// An object of the type that a field is declared with, as a container would inject.
    fn declared_object(&mut self, lineage: &[Class<'a>], name: &str) -> Option<V> {
        let (class, field) = lineage.iter().find_map(|class| Some((class, class.field(name)?)))?;
        let inside = class.code.node(crate::ir::Id::NOTHING);
        let written = field.declared_type.as_deref()?;
        let class = class.code.class_named(written).or_else(|| self.class_of_type(written, inside))?;
        Some(self.presumed_object(class))
    }

    /// The member as each class below `class` defines it, beside the class's `own`.
    fn with_overrides(&mut self, class: Class<'a>, own: Option<V>, at: Node<'a>, name: &str) -> Option<V> {
        let Some(name) = at.expr().name().filter(|own| *own == name) else { return own };
        let mut cases = Vec::new();
        for &subclass in self.project.subclasses(class, name).iter() {
            let this = self.any_object(subclass);
            for node in
                [self.project.own_members(subclass, name), self.project.field_stores(subclass, name).to_vec()].concat()
            {
                cases.push((node, self.bound(node, this, at)));
            }
        }
        // Of many implementations, most are not the one that runs.
        if cases.is_empty() || (self.reach < Reach::Callers && cases.len() > MAX_IMPLEMENTATIONS) {
            return own;
        }
        cases.extend(own.map(|own| (at, own)));
        Some(self.cases(cases, true))
    }

    fn defined_in(&mut self, class: Class<'a>, this: V, name: &str, at: Node<'a>) -> Option<V> {
        let values: Vec<V> =
            self.project.members(class, name).into_iter().map(|member| self.bound(member, this, at)).collect();
        (!values.is_empty()).then(|| self.choice(values))
    }

    /// A member as it is read from an object.
    fn bound(&mut self, member: Node<'a>, this: V, at: Node<'a>) -> V {
        let Some(function) = member.as_function() else { return self.eval(member, ROOT) };
        let method = self.add(Value::Function { node: member, closure: ROOT, this: Some(this) });
        if function.kind == FunctionKind::Getter { self.apply(method, None, None, at) } else { method }
    }

    pub(super) fn index(&mut self, base: V, key: V, at: Node<'a>) -> V {
        if is_position_in_loop(at) {
            return self.hole(at, []);
        }
        if let Expr::Index { key, .. } = *at.expr()
            && at.at(key).expr().name().is_some_and(|name| NAMES.selector_words.in_name(name))
        {
            return self.element(base, at);
        }
        let key = self.map(key, &mut |this, key| {
            if let Value::Parameter(node) = this[key] { this.arguments_of(node, Need::Field) } else { key }
        });
        let item = self.map(key, &mut |this, key| match this.literal(key) {
            Some(Expr::Text(literal)) => this.field(base, literal.text(), at),
            Some(&Expr::Number(position)) if position >= 0.0 => this.item(base, position as usize, at),
            _ => this.element(base, at),
        });
        if key == NOTHING { self.element(base, at) } else { item }
    }

    pub(super) fn item(&mut self, base: V, position: usize, at: Node<'a>) -> V {
        self.step(base, Step::Item(position), &mut |this, base| match &this[base] {
            Value::List(_) if position < this.leading_items(base).len() => this.now(this.leading_items(base)[position]),
            Value::List(_) | Value::Parameter(_) => this.element(base, at),
            Value::Hole { .. } | Value::Source(..) => this.hole(at, [base]),
            // A call's first result, where its second is an error.
            _ => base,
        })
    }

    /// The items that a list starts with, whatever is added to it later.
    fn leading_items(&self, mut list: V) -> &[V] {
        while let Value::List(items) = &self[list] {
            let known = items.iter().position(|&item| matches!(self[item], Value::Splice(_))).unwrap_or(items.len());
            match items.first().map(|&first| &self[first]) {
                Some(&Value::Splice(start)) => {
                    list = self.each_option(start).last().unwrap_or(NOTHING);
                    if matches!(&self[list], Value::List(first) if first.is_empty()) {
                        let added = items[1..].iter().take_while(|&&item| !matches!(self[item], Value::Splice(_)));
                        return &items[1..=added.count()];
                    }
                }
                _ => return &items[..known],
            }
        }
        &[]
    }

    pub(super) fn element(&mut self, base: V, at: Node<'a>) -> V {
        self.step(base, Step::Element, &mut |this, base| match this[base].clone() {
            Value::List(items) => {
                let mut cases = Vec::new();
                for item in items {
                    let item = this.now(item);
                    let tag = this.place_of(item).unwrap_or(at);
                    cases.push((
                        tag,
                        if let Value::Splice(inner) = this[item] { this.element(inner, at) } else { item },
                    ));
                }
                this.cases(cases, false)
            }
            Value::Record(node, frame) => this.entries_of(node, frame),
            Value::Parameter(parameter)
                if parameter.as_parameter().is_some_and(|own| NAMES.prompt_words.in_name(&own.name)) =>
            {
                let arguments = this.arguments_of(parameter, Need::Field);
                this.element(arguments, at)
            }
            // Any other list that is passed in is nearly always data, such as a conversation.
            Value::Parameter(parameter) => this.typed_object(parameter).unwrap_or_else(|| this.hole(at, [])),
            Value::Class(class) if this.reach == Reach::Callers => this.constants_of(class),
            Value::Object { .. } | Value::Validated(..) => base,
            // A slice of a text.
            Value::Literal(_) | Value::Concat(_) | Value::Edit { .. } => base,
            _ => this.hole(at, [base]),
        })
    }

    /// Each value of a record, as a case of its own.
    pub fn entries_of(&mut self, record: Node<'a>, frame: FrameId) -> V {
        let mut cases = Vec::new();
        for node in record.values() {
            let value = self.eval(node, frame);
            cases
                .push((node, if let Value::Splice(inner) = self[value] { self.element(inner, record) } else { value }));
        }
        self.cases(cases, false)
    }

    /// The value of each field of a class, as a case of its own.
    fn constants_of(&mut self, class: Class<'a>) -> V {
        let values = class.definition.fields.iter().filter_map(|field| Some(class.code.node(field.value?)));
        let cases = values.map(|node| (node, self.eval(node, ROOT))).collect();
        self.cases(cases, false)
    }

    pub fn literal(&self, value: V) -> Option<&'a Expr> {
        if let Value::Literal(node) = self[value] { Some(node.expr()) } else { None }
    }

    /// Where a value is written or was last read.
    pub fn place_of(&self, value: V) -> Option<Node<'a>> {
        match self[value] {
            Value::Literal(node) | Value::Record(node, _) | Value::Via(node, _) | Value::Parameter(node) => Some(node),
            Value::Hole { at, .. } | Value::Source(at, _) | Value::Function { node: at, .. } => Some(at),
            Value::Splice(inner) => self.place_of(inner),
            Value::Concat(ref pieces) => pieces.iter().take(4).find_map(|&piece| match self[piece] {
                Value::Literal(node) | Value::Via(node, _) => Some(node),
                _ => None,
            }),
            _ => None,
        }
    }
}

fn is_position_in_loop(node: Node) -> bool {
    let Expr::Index { base, key } = *node.expr() else { return false };
    matches!((node.at(base).expr(), node.at(key).expr()), (&Expr::Element(items), Expr::Number(0.0))
        if NAMES.numbering_calls.has(node.at(items).callee_name()))
}

fn runs_graph(call: Node) -> bool {
    call.receiver().and_then(|receiver| receiver.expr().name()).is_some_and(|name| NAMES.graph_words.in_name(name))
}

fn is_enum(class: Class) -> bool {
    let mut bases = class.definition.bases.iter().filter_map(|&base| class.code.unit[base].name());
    bases.any(|base| NAMES.enum_words.in_name(base))
}

/// What a construction passes for a field, where the class has no constructor to take it.
fn given_to<'a>(project: &Project<'a>, call: Node<'a>, class: Class<'a>, name: &str) -> Option<Node<'a>> {
    let records = call.positional().filter(|arg| matches!(arg.expr(), Expr::Record { .. }));
    std::iter::once(call).chain(records).find_map(|record| record.entry(|key| key == name)).or_else(|| {
        let mut declared = class.definition.fields.iter().filter(|field| field.declared_type.is_some());
        let given = call.positional().nth(declared.position(|field| *field.name == *name)?);
        // A subclass's constructor has an order of its own.
        given.filter(|_| call.callee_name() == class.name() || project.targets(call).functions.is_empty())
    })
}
