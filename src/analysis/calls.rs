//! Evaluates calls of the project's own functions, and their parameters.

use super::evaluator::{Evaluator, ROOT, Reach};
use super::node::{Class, Node};
use super::options::Step;
use super::value::{Frame, FrameId, NOTHING, V, Value};
use crate::catalog::models::{Entry, Role};
use crate::catalog::names::NAMES;
use crate::ir::{Expr, Function, Id, ParameterKind};
use crate::source::words::{Uses, Word};
use crate::syntax::{DEFAULT_EXPORT, Language};

/// How deeply calls are followed down from where an evaluation starts.
pub const MAX_CALL_DEPTH: usize = 8;
/// How many wrappers a parameter is followed up through.
pub const MAX_WRAPPERS: usize = 8;
const STEPS_PER_CALLER: usize = 200;

/// Why the callers of a function are visited. The further from the text itself, the more of
/// [`MAX_WRAPPERS`] a visit uses up, since objects are mostly data that lead everywhere.
#[derive(Clone, Copy)]
pub enum Need {
    Value = 1,
    Field = 2,
}

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn call(&mut self, node: Node<'a>, frame: FrameId) -> V {
        let entries = self.project.entries(node);
        if let Some(value) = self.modelled_first(node, frame, &entries) {
            return value;
        }
        if !self.follows_every_call && self.is_idle(node, frame) {
            return self.library_call(node, frame, &entries);
        }
        self.follow(node, frame, &entries)
    }

    /// Whether a call neither takes nor returns outside data.
    fn is_idle(&mut self, call: Node<'a>, frame: FrameId) -> bool {
        !self.returning.contains(&call.key())
            && call.values().chain(call.receiver()).all(|input| {
                let input = self.eval(input, frame);
                self.origins(input) == 0
            })
    }

    /// An idle call is followed after all once a method is called on its result.
    fn followed(&mut self, value: V) -> V {
        if self.follows_every_call {
            return value;
        }
        self.step(value, Step::Follow, &mut |this, value| match this[value] {
            Value::Hole { at, frame, .. } if matches!(at.expr(), Expr::Call { .. }) && this.is_inert(value) => {
                // A call may give what is made by the same call, as one that maps a list does.
                if !this.memo.being_followed.insert((at.key(), frame)) {
                    return value;
                }
                let result = this.follow(at, frame, &this.project.entries(at));
                let result = this.followed(result);
                this.memo.being_followed.remove(&(at.key(), frame));
                result
            }
            _ => value,
        })
    }

    fn follow(&mut self, node: Node<'a>, frame: FrameId, entries: &[&'a Entry]) -> V {
        let callee = self.callee(node, frame, entries.iter().any(|entry| entry.is_builtin_operation()));
        let mut is_known = false;
        let result = self.map(callee, &mut |this, target| match this[target] {
            Value::Function { .. } => {
                is_known = true;
                this.apply(target, Some((node, frame)), None, node)
            }
            _ => this.class_made_by(node, target).map_or(NOTHING, |class| {
                is_known = true;
                this.add(Value::Object { class, made: Some((node, frame)) })
            }),
        });
        let result = if is_known && result != NOTHING { result } else { self.library_call(node, frame, entries) };
        self.or_loaded_by_name(result, node, frame)
    }

    fn class_made_by(&self, call: Node<'a>, target: V) -> Option<Class<'a>> {
        match self[target] {
            Value::Class(class) => Some(class),
            Value::Object { class, .. } if matches!(call.callee()?.behind_variables().expr(), Expr::This) => {
                Some(class)
            }
            _ => None,
        }
    }

    /// What a call may call. Unless it is a library's own operation, a method of an object of
    /// unknown class is looked up by its name.
    fn callee(&mut self, call: Node<'a>, frame: FrameId, is_operation: bool) -> V {
        let Some(callee) = call.callee() else { return NOTHING };
        let Expr::Field { base, name } = callee.expr() else {
            let value = self.eval(callee, frame);
            let value = self.followed(value);
            return self.map(value, &mut |this, value| match this[value] {
                Value::Module { .. } => this.module_member(value, DEFAULT_EXPORT, callee),
                Value::Parameter(parameter) => this.arguments_of(parameter, Need::Field),
                _ => value,
            });
        };
        // Behind a chain of fields lie the makers of every object on the way. A name that only one method has spares that.
        let is_far = matches!(*call.at(*base).expr(), Expr::Field { base, .. } if matches!(call.at(base).expr(), Expr::Field { .. }));
        if is_far
            && !is_operation
            && self.reach == Reach::Callers
            && self.project.methods_named(call.code, name).len() == 1
        {
            return self.by_name(call, name);
        }
        let receiver = self.eval(call.at(*base), frame);
        let receiver = self.followed(receiver);
        let this_of_super = matches!(call.at(*base).expr(), Expr::Super).then(|| self.own_object(frame)).flatten();
        let is_foreign_method = is_operation || self.is_made_by_library(receiver, call);
        let is_settled = is_foreign_method || self.has_method(receiver, name);
        self.map(receiver, &mut |this, receiver| match this[receiver] {
            Value::Parameter(parameter) => match this.typed_object(parameter) {
                Some(object) => this.field(object, name, callee),
                None if is_foreign_method => NOTHING,
                None => this.by_name(call, name),
            },
            Value::Hole { .. } if is_settled => NOTHING,
            Value::Hole { .. } => this.by_name(call, name),
            Value::Module { .. } | Value::Record(..) | Value::Object { .. } | Value::Class(_) => {
                let member = this.field(receiver, name, callee);
                this.map(member, &mut |this, member| match this[member] {
                    Value::Function { node, closure, .. } if this_of_super.is_some() => {
                        this.add(Value::Function { node, closure, this: this_of_super })
                    }
                    _ => member,
                })
            }
            _ => NOTHING,
        })
    }

    /// Whether a value may be made by a class that no file of the program defines.
    fn is_made_by_library(&self, value: V, at: Node<'a>) -> bool {
        let is_foreign = |class: &str| {
            let (word, workspace) = (Word::of(class), self.project.workspace);
            let is_undefined = || {
                let mut files = workspace.with_word(word, self.project.program(at.code), workspace.under(""));
                !files.any(|file| workspace.file(file).words.has(word, Uses::BASE_CLASS))
            };
            class.starts_with(char::is_uppercase)
                && self.project.about(at.code.file).foreign_classes.get(word, is_undefined)
        };
        self.project.language(at.code).is_some_and(Language::marks_class_names)
            && self
                .each_option(value)
                .any(|option| matches!(self[option], Value::Hole { at, .. } if is_foreign(at.callee_name())))
    }

    /// Whether a value may be of a class that has the method, so that its namesakes in other classes are not meant.
    fn has_method(&self, value: V, name: &str) -> bool {
        self.each_option(value).any(|option| {
            let Value::Object { class, .. } = self[option] else { return false };
            let mut members = self.project.own_members(class, name).into_iter();
            members.any(|member| member.as_function().is_some_and(|function| !function.is_stub()))
        })
    }

    fn by_name(&mut self, call: Node<'a>, name: &'a str) -> V {
        if self.reach == Reach::Imports {
            return NOTHING;
        }
        let methods = self.project.methods_named(call.code, name);
        let bound = |&node: &Node<'a>| {
            let this = node.class().map(|class| self.presumed_object(class));
            (node, self.add(Value::Function { node, closure: ROOT, this }))
        };
        let cases = methods.iter().map(bound).collect();
        self.cases(cases, false)
    }

    /// The project's functions and classes that a call may call.
    pub fn callees(&mut self, call: Node<'a>, frame: FrameId) -> Vec<V> {
        let is_operation = self.project.entries(call).iter().any(|entry| entry.is_builtin_operation());
        let callee = self.callee(call, frame, is_operation);
        let is_own =
            |&target: &V| matches!(self[target], Value::Function { .. }) || self.class_made_by(call, target).is_some();
        self.options(callee).into_iter().filter(is_own).collect()
    }

    /// The frames of the project's functions and constructors that a call runs.
    pub fn entered_by(&mut self, call: Node<'a>, frame: FrameId) -> Vec<FrameId> {
        let callees = self.callees(call, frame);
        self.frames_for(callees, call, frame)
    }

    pub(super) fn frames_for(&mut self, callees: Vec<V>, call: Node<'a>, frame: FrameId) -> Vec<FrameId> {
        let mut frames = Vec::new();
        for target in callees {
            if let Some(class) = self.class_made_by(call, target) {
                let this = self.add(Value::Object { class, made: Some((call, frame)) });
                frames.extend(self.constructor_frame(class, this, (call, frame)));
            } else {
                frames.extend(self.enter(target, Some((call, frame)), None));
            }
        }
        frames
    }

    /// The frame for a call of a function value, unless the call does not fit it or is past a bound.
    fn enter(&mut self, function: V, call: Option<(Node<'a>, FrameId)>, item: Option<V>) -> Option<FrameId> {
        let Value::Function { node, closure, this } = self[function] else { return None };
        let caller = call.map_or(closure, |(_, caller)| caller);
        let mut callers =
            std::iter::successors(Some(caller), |&frame| self.frame(frame).call.map(|(_, caller)| caller));
        let is_recursive =
            callers.any(|frame| self.frame(frame).function.is_some_and(|other| other.key() == node.key()));
        let checks_arity = self.project.language(node.code).is_some_and(Language::checks_arity);
        if is_recursive
            || call.is_some_and(|(call, _)| {
                !node.as_function().is_some_and(|function| accepts(function, call, checks_arity))
            })
        {
            return None;
        }
        let depth = self.frame(caller).depth + 1;
        // A function that calls nothing is no way into more work.
        let is_leaf =
            |function: &Function| !function.body.clone().any(|id| matches!(node.code.unit[Id(id)], Expr::Call { .. }));
        if depth > MAX_CALL_DEPTH || (self.is_spent() && !node.as_function().is_some_and(is_leaf)) {
            self.cut_short.get_or_insert(call.map_or(node, |(call, _)| call));
            return None;
        }
        Some(self.intern(node, Frame { function: Some(node), call, closure, this, item, depth }))
    }

    /// The result of a function value: for a call, for one `item` that a library passes, or for any arguments.
    pub fn apply(&mut self, function: V, call: Option<(Node<'a>, FrameId)>, item: Option<V>, at: Node<'a>) -> V {
        let Value::Function { node, .. } = self[function] else { return NOTHING };
        let (Some(frame), Some(definition)) = (self.enter(function, call, item), node.as_function()) else {
            return NOTHING;
        };
        let result = self.eval(node.at(definition.result), frame);
        let is_opaque = self.each_option(result).all(|option| matches!(self[option], Value::Hole { .. }));
        match definition
            .result_type
            .as_deref()
            .filter(|_| is_opaque)
            .and_then(|written| self.class_of_type(written, node))
        {
            Some(class) => {
                let object = self.presumed_object(class);
                let object = self.via(at, object);
                self.choice([result, object])
            }
            None => result,
        }
    }

    fn constructor_frame(&mut self, class: Class<'a>, this: V, (call, caller): (Node<'a>, FrameId)) -> Option<FrameId> {
        let lineage = self.project.lineage(class);
        let constructors =
            lineage.iter().map(|&class| self.project.constructors(class)).find(|found| !found.is_empty())?;
        let given = call.positional().count();
        let distance = |node: &&Node<'a>| {
            node.as_function().map_or(usize::MAX, |function| function.parameters.len().abs_diff(given))
        };
        let node = *constructors.iter().min_by_key(distance)?;
        let constructor = self.add(Value::Function { node, closure: ROOT, this: Some(this) });
        self.enter(constructor, Some((call, caller)), None)
    }

    /// The frame in which a method writes to a field of `this`. That of a constructor is tied to
    /// the call that made the object.
    pub(super) fn frame_of_store(&mut self, store: Node<'a>, this: V, made: Option<(Node<'a>, FrameId)>) -> FrameId {
        let Some(method) = store.outermost() else {
            return ROOT;
        };
        let (Value::Object { class, .. }, Some(_)) = (self[this].clone(), made) else { return ROOT };
        let mut next = made.map(|made| (class, made));
        while let Some(frame) = next.and_then(|(class, made)| self.constructor_frame(class, this, made)) {
            let Some(constructor) = self.frame(frame).function else { break };
            if constructor.key() == method.key() {
                return frame;
            }
            let mut calls = constructor.code.unit.calls_of("").iter().map(|&id| constructor.at(id));
            let is_own = |call: &Node<'a>| call.enclosing().is_some_and(|function| function.key() == constructor.key());
            let to_base = calls
                .find(|call| is_own(call) && call.callee().is_some_and(|callee| matches!(callee.expr(), Expr::Super)));
            let base = constructor.class().and_then(|class| self.project.bases(class).first().copied());
            next = base.zip(to_base.map(|call| (call, frame)));
        }
        if self.is_made_under(this, method) {
            return ROOT;
        }
        self.intern(
            method,
            Frame { function: Some(method), call: None, closure: ROOT, this: Some(this), item: None, depth: 1 },
        )
    }

    /// Whether a run of the method led to the making of an object. Its run on that object would make one more.
    fn is_made_under(&self, object: V, method: Node<'a>) -> bool {
        let maker = |object: V| if let Value::Object { made, .. } = self[object] { made } else { None };
        let outer =
            |&(_, frame): &(Node<'a>, FrameId)| self.frame(frame).call.or_else(|| maker(self.frame(frame).this?));
        std::iter::successors(maker(object), outer)
            .any(|(_, frame)| self.frame(frame).function.is_some_and(|function| function.key() == method.key()))
    }

    pub(super) fn parameter(&mut self, node: Node<'a>, frame: FrameId) -> V {
        let Frame { function, call, item, .. } = self.frame(frame);
        if function.map(Node::key) == node.enclosing().map(Node::key) {
            if let Some((call, caller)) = call {
                return self.argument(node, call, caller);
            }
            if let (Some(item), Expr::Parameter { index: 0, .. }) = (item, node.expr()) {
                return item;
            }
        }
        if let Some(source) = self.parameter_source(node) {
            return source;
        }
        match node.item_source() {
            Some(receiver) => {
                let receiver = self.eval(receiver, frame);
                self.element(receiver, node)
            }
            _ => self.add(Value::Parameter(node)),
        }
    }

    fn argument(&mut self, parameter: Node<'a>, call: Node<'a>, caller: FrameId) -> V {
        let (Some(definition), &Expr::Parameter { index, .. }) = (parameter.as_parameter(), parameter.expr()) else {
            return NOTHING;
        };
        match definition.kind {
            ParameterKind::RestKeywords => return self.add(Value::Record(call, caller)),
            ParameterKind::RestPositional => {
                let items = call.positional().skip(index as usize).map(|arg| self.eval(arg, caller)).collect();
                return self.add(Value::List(items));
            }
            ParameterKind::Single => {}
        }
        let given = passed_for(parameter, call).map(|arg| self.eval(arg, caller)).filter(|&value| value != NOTHING);
        if let Some(value) = given {
            return self.via(call, value);
        }
        let spreads: Vec<V> = call.spreads().map(|spread| self.eval(spread, caller)).collect();
        let mut values: Vec<V> = spreads.into_iter().map(|spread| self.field(spread, &definition.name, call)).collect();
        values.extend(definition.default.map(|default| self.eval(parameter.at(default), ROOT)));
        self.choice(values)
    }

    /// Follows parameters up from this place through only a few wrappers. A name that says
    /// "system prompt" is passed on under such names, and each of them is a site of its own.
    pub fn stay_close_to(&mut self, site: Node<'a>) {
        let functions = std::iter::successors(site.enclosing(), |inner| inner.enclosing());
        self.memo.heights.extend(functions.map(|function| (function.key(), MAX_WRAPPERS - Need::Field as usize)));
    }

    /// Whether a parameter or field of this name is left unknown.
    pub(super) fn passes_over(&mut self, name: &str) -> bool {
        let passes_over = !self.follows_conversations && NAMES.conversation_names.has(name);
        self.has_passed_over |= passes_over;
        passes_over
    }

    /// What the callers pass for a parameter, as one case for each.
    pub fn arguments_of(&mut self, parameter: Node<'a>, need: Need) -> V {
        if let Some(&known) = self.memo.arguments.get(&parameter.key()) {
            return known;
        }
        let unknown = self.hole(parameter, []);
        self.memo.arguments.insert(parameter.key(), unknown);
        let Some(function) = parameter.enclosing() else { return unknown };
        let below = self.memo.heights.get(&function.key()).copied().unwrap_or(0);
        let height = below + need as usize;
        let is_followed = self.reach == Reach::Callers
            && height <= MAX_WRAPPERS
            && !self.is_spent()
            && !self.passes_over(parameter.as_parameter().map_or("", |it| &it.name));
        let callers = if is_followed { self.project.callers(function) } else { Default::default() };
        self.max_steps += callers.len() * STEPS_PER_CALLER;
        for caller in callers.iter().filter_map(|call| call.enclosing()) {
            self.memo.heights.entry(caller.key()).or_insert(height);
        }
        let cases = callers.iter().map(|&call| (call, self.argument(parameter, call, ROOT))).collect();
        let mut value = self.cases(cases, true);
        if value == NOTHING {
            let default = parameter.as_parameter().and_then(|parameter| parameter.default);
            let default =
                default.map(|default| self.eval(parameter.at(default), ROOT)).filter(|&value| value != NOTHING);
            value = self.choice([unknown].into_iter().chain(default));
        }
        self.memo.arguments.insert(parameter.key(), value);
        value
    }

    /// Sources and barriers count as such even where the project defines them.
    fn modelled_first(&mut self, node: Node<'a>, frame: FrameId, entries: &[&'a Entry]) -> Option<V> {
        if entries.iter().any(|entry| entry.role == Role::Barrier) {
            return Some(self.hole(node, []));
        }
        self.source_of_call(node, entries).or_else(|| self.checked_by(node, frame, entries))
    }
}

/// The argument that a call writes for a parameter.
pub fn passed_for<'a>(parameter: Node<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let (definition, &Expr::Parameter { index, .. }) = (parameter.as_parameter()?, parameter.expr()) else {
        return None;
    };
    let mut before_spread = call.positional().take_while(|arg| !matches!(arg.expr(), Expr::Spread(_)));
    let mut keywords = call.expr().entries().iter().filter(|entry| entry.key.as_ref() == Some(&definition.name));
    keywords.next().map(|entry| call.at(entry.value)).or_else(|| before_spread.nth(index as usize))
}

/// Tells overloads and namesakes apart by the number of arguments.
fn accepts(function: &Function, call: Node, checks_arity: bool) -> bool {
    let given = call.positional().filter(|arg| !matches!(arg.expr(), Expr::Spread(_))).count();
    let has_rest = function.parameters.iter().any(|parameter| parameter.kind == ParameterKind::RestPositional);
    let required = function
        .parameters
        .iter()
        .filter(|parameter| parameter.kind == ParameterKind::Single && parameter.default.is_none());
    let has_enough = !checks_arity || call.spreads().next().is_some() || call.values().count() >= required.count();
    function.name.is_empty() || ((given <= function.parameters.len() || has_rest) && has_enough)
}
