//! Evaluates an expression backwards, on demand and within bounds.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::{ClassKey, Node, NodeKey};
use super::options::Step;
use super::project::Project;
use super::value::{ByValue, Edit, Fillings, Frame, FrameId, NOTHING, V, Value, Values};
use crate::ir::{Expr, Id};
use crate::workspace::FileId;

/// How deeply expressions may refer to one another.
pub const MAX_DEPTH: usize = 3000;
/// After this many steps inside called functions and through alternatives, an evaluation enters no
/// more functions and visits no more callers.
/// Each caller of a wrapper raises the bound, so that all of them are seen.
const MAX_STEPS: usize = 12_000;
const VALUES_PER_BLOCK: usize = 128;
/// Enough for most questions.
const FIRST_RESULTS: usize = 48;

/// The frame of code that is looked at without a call.
pub const ROOT: FrameId = FrameId(0);

/// How far an evaluator looks for what a name may mean. Each reach includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Definitions and imports.
    Imports,
    /// Also the members of classes, and the methods that a call may be dispatched to.
    Dispatch,
    /// Also the callers of a function, the files that it loads, and settings.
    Callers,
}

type FrameKey = (NodeKey, Option<(NodeKey, FrameId)>, FrameId, Option<V>, Option<V>);

/// Each question gets an evaluator of its own, so that no answer depends on the order of the work.
pub struct Evaluator<'p, 'a> {
    pub project: &'p Project<'a>,
    pub reach: Reach,
    /// Functions that a model calls, so that their parameters are its output, each with its schema.
    pub tools: FxHashMap<NodeKey, Option<Node<'a>>>,
    /// Where a bound first cut the evaluation short.
    pub cut_short: Option<Node<'a>>,
    /// Files that the code loads, but that cannot be read.
    pub unreadable: Vec<FileId>,
    /// The variables and parameters whose text has been written into a prompt.
    pub written: Vec<NodeKey>,
    /// In blocks, so that a long evaluation never holds them twice while they are moved.
    values: Vec<Vec<Value<'a>>>,
    /// For each value, what it is behind all the places that it passes through.
    ends: Vec<V>,
    frames: Vec<Frame<'a>>,
    frame_ids: FxHashMap<FrameKey, FrameId>,
    results: FxHashMap<(NodeKey, FrameId), V>,
    depth: usize,
    pub(super) steps: usize,
    pub(super) max_steps: usize,
    /// Otherwise, only calls that take or return outside data are stepped into.
    pub follows_every_call: bool,
    /// Otherwise, a conversation that a function is given is unknown.
    pub follows_conversations: bool,
    /// A conversation has been left so.
    pub has_passed_over: bool,
    /// Calls that are known to return outside data.
    pub returning: FxHashSet<NodeKey>,
    pub(super) memo: Memo,
}

/// What has been worked out about values, to keep the work linear and to end cycles.
#[derive(Default)]
pub(super) struct Memo {
    pub arguments: FxHashMap<NodeKey, V>,
    pub being_followed: FxHashSet<(NodeKey, FrameId)>,
    /// How far up from the first function each function is.
    pub heights: FxHashMap<NodeKey, usize>,
    /// For each step, its table in `step_results`.
    pub steps: FxHashMap<Step, usize>,
    pub step_results: Vec<FxHashMap<V, V>>,
    /// By class, and by whether the object is only presumed to be of it.
    pub objects: FxHashMap<(ClassKey, bool), V>,
    pub patterns: FxHashMap<V, Vec<String>>,
    pub origins: ByValue<u8>,
    /// What any construction or method of a class gives a field, where the object at hand cannot be traced to one.
    pub guesses: FxHashSet<V>,
    pub holes: FxHashMap<V, Vec<String>>,
    pub texts: FxHashMap<V, V>,
    pub weights: ByValue<usize>,
    pub cases: FxHashMap<V, FxHashMap<NodeKey, V>>,
}

impl<'a> std::ops::Index<V> for Evaluator<'_, 'a> {
    type Output = Value<'a>;

    fn index(&self, value: V) -> &Value<'a> {
        &self.values[value.0 as usize / VALUES_PER_BLOCK][value.0 as usize % VALUES_PER_BLOCK]
    }
}

impl<'p, 'a> Evaluator<'p, 'a> {
    pub fn new(project: &'p Project<'a>, reach: Reach) -> Self {
        let root = Frame { function: None, call: None, closure: ROOT, this: None, item: None, depth: 0 };
        let mut first_block = Vec::with_capacity(VALUES_PER_BLOCK);
        first_block.push(Value::Nothing);
        Evaluator {
            project,
            reach,
            tools: FxHashMap::default(),
            cut_short: None,
            unreadable: Vec::new(),
            written: Vec::new(),
            values: vec![first_block],
            ends: vec![NOTHING],
            frames: vec![root],
            frame_ids: FxHashMap::default(),
            results: FxHashMap::with_capacity_and_hasher(FIRST_RESULTS, Default::default()),
            depth: 0,
            steps: 0,
            max_steps: MAX_STEPS,
            follows_every_call: reach == Reach::Callers,
            follows_conversations: true,
            has_passed_over: false,
            returning: FxHashSet::default(),
            memo: Memo::default(),
        }
    }

    pub fn add(&mut self, value: Value<'a>) -> V {
        let own = V(self.ends.len() as u32);
        self.ends.push(if let Value::Via(_, inner) = value { self.end_of(inner) } else { own });
        if own.0 as usize == self.values.len() * VALUES_PER_BLOCK {
            self.values.push(Vec::with_capacity(VALUES_PER_BLOCK));
        }
        self.values[own.0 as usize / VALUES_PER_BLOCK].push(value);
        own
    }

    pub(super) fn end_of(&self, value: V) -> V {
        self.ends[value.0 as usize]
    }

    pub fn frame(&self, id: FrameId) -> Frame<'a> {
        self.frames[id.0 as usize]
    }

    /// Equal frames are one frame, so that a cycle comes back to a result that is being worked out.
    pub(super) fn intern(&mut self, function: Node<'a>, frame: Frame<'a>) -> FrameId {
        let key = (
            function.key(),
            frame.call.map(|(call, caller)| (call.key(), caller)),
            frame.closure,
            frame.this,
            frame.item,
        );
        *self.frame_ids.entry(key).or_insert_with(|| {
            self.frames.push(frame);
            FrameId(self.frames.len() as u32 - 1)
        })
    }

    /// Starts the count of steps afresh, for another question.
    pub fn allow_more(&mut self) {
        self.max_steps = self.steps + MAX_STEPS;
    }

    pub fn is_spent(&self) -> bool {
        self.steps > self.max_steps
    }

    /// Past this, not even the values at hand are looked into.
    pub fn is_exhausted(&self) -> bool {
        self.steps > self.max_steps + MAX_STEPS
    }

    /// Whether a value plainly holds no outside data.
    pub fn is_inert(&self, value: V) -> bool {
        match &self[self.end_of(value)] {
            Value::Hole { from, .. } => from.is_empty(),
            Value::Object { made, .. } => made.is_none(),
            other => matches!(other, Value::Nothing | Value::Literal(_) | Value::Module { .. } | Value::Class(_)),
        }
    }

    pub fn hole(&mut self, at: Node<'a>, from: impl IntoIterator<Item = V>) -> V {
        let from = from.into_iter().filter(|&input| !self.is_inert(input)).collect();
        self.add(Value::Hole { at, frame: ROOT, from })
    }

    pub fn via(&mut self, node: Node<'a>, value: V) -> V {
        if value == NOTHING { NOTHING } else { self.add(Value::Via(node, value)) }
    }

    pub fn choice(&mut self, options: impl IntoIterator<Item = V>) -> V {
        let mut options = Values::from_iter(options);
        options.dedup();
        match options[..] {
            [] => NOTHING,
            [only] => only,
            _ => self.add(Value::Choice(options)),
        }
    }

    /// One handler may store an object and another load one, and nothing says that they are the same.
    /// So a guess gives its text to a prompt, but carries no outside data.
    pub fn guess(&mut self, value: V) -> V {
        if value == NOTHING || self.is_bare(value) {
            return value;
        }
        let guess = self.add(Value::Choice([value].into()));
        self.memo.guesses.insert(guess);
        guess
    }

    pub fn cases(&mut self, mut cases: Vec<(Node<'a>, V)>, are_users: bool) -> V {
        cases.retain(|&(_, value)| value != NOTHING);
        if cases.is_empty() { NOTHING } else { self.add(Value::Cases { cases: cases.into(), are_users }) }
    }

    /// Runs `work` one level deeper. `None` past the bound.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.descend().then(|| {
            let result = work(self);
            self.ascend();
            result
        })
    }

    pub fn descend(&mut self) -> bool {
        let has_room = self.depth < MAX_DEPTH;
        self.depth += usize::from(has_room);
        has_room
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn give_up(&mut self, at: Node<'a>) -> V {
        self.cut_short.get_or_insert(at);
        self.hole(at, [])
    }

    pub fn eval(&mut self, node: Node<'a>, frame: FrameId) -> V {
        if node.id == Id::NOTHING {
            return NOTHING;
        }
        let frame = self.frame_of(node, frame);
        match self.results.entry((node.key(), frame)) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(unknown) => _ = unknown.insert(NOTHING),
        }
        self.steps += usize::from(frame != ROOT);
        let value = self.nested(|this| this.work_out(node, frame)).unwrap_or_else(|| self.give_up(node));
        self.results.insert((node.key(), frame), value);
        value
    }

    /// The frame that a node runs in, as seen from `frame`: it, or one that it closes over. A
    /// callback that is not itself being called runs in the frame of the function around it.
    fn frame_of(&self, node: Node<'a>, mut frame: FrameId) -> FrameId {
        while let Some(function) = self.frame(frame).function {
            let holds_node = function.as_function().is_some_and(|function| function.body.contains(&node.id.0));
            if holds_node && (function.code.file, function.code.part) == (node.code.file, node.code.part) {
                break;
            }
            frame = self.frame(frame).closure;
        }
        frame
    }

    pub fn eval_each(&mut self, node: Node<'a>, ids: &[Id], frame: FrameId) -> Vec<V> {
        ids.iter().map(|&id| self.eval(node.at(id), frame)).collect()
    }

    fn work_out(&mut self, node: Node<'a>, frame: FrameId) -> V {
        let value = match node.expr() {
            Expr::Nothing => return NOTHING,
            Expr::Text(_) | Expr::Number(_) | Expr::Bool(_) => Value::Literal(node),
            Expr::Concat(ids) => {
                let pieces = self.eval_each(node, ids, frame);
                return self.concat(pieces);
            }
            Expr::Append { .. } => return self.appended(node, frame),
            Expr::Path(ids) => {
                let pieces = self.eval_each(node, ids, frame);
                return self.path_of(node, pieces);
            }
            Expr::Fill { template, style, args } => {
                let args =
                    Fillings::of(args.iter().map(|arg| (arg.key.as_deref(), self.eval(node.at(arg.value), frame))));
                Value::Edit { text: self.eval(node.at(*template), frame), edit: Edit::Fill(*style, args) }
            }
            Expr::List(ids) => Value::List(ids.iter().map(|&id| self.item_of_list(node.at(id), frame)).collect()),
            Expr::Spread(inner) => Value::Splice(self.eval(node.at(*inner), frame)),
            Expr::Record { .. } => Value::Record(node, frame),
            Expr::Choice(ids) => {
                let options: Values = ids.iter().map(|&id| self.eval(node.at(id), frame)).collect();
                return self.choice(options);
            }
            Expr::Call { .. } => {
                let result = self.call(node, frame);
                return self.via(node, result);
            }
            Expr::Field { base, name } => return self.read_field(node, node.at(*base), name, frame),
            Expr::Index { base, key } => {
                let (base, key) = (self.eval(node.at(*base), frame), self.eval(node.at(*key), frame));
                let item = self.index(base, key, node);
                return self.via(node, item);
            }
            Expr::Element(base) => {
                let items = self.looped_over(node.at(*base), frame);
                return self.element(items, node);
            }
            Expr::Variable { value: Some(value), .. } => Value::Via(node, self.eval(node.at(*value), frame)),
            Expr::Variable { name, value: None } => Value::Via(node, self.free_variable(node, name, frame)),
            Expr::Parameter { .. } => return self.parameter(node, frame),
            Expr::This | Expr::Super => return self.this(node, frame),
            Expr::Function(_) => Value::Function { node, closure: frame, this: None },
            Expr::Class(index) => {
                return node.code.class_at(*index).map_or(NOTHING, |class| self.add(Value::Class(class)));
            }
            Expr::Import(name) => return self.import(node, name),
            Expr::Load(path) => {
                let path = self.eval(node.at(*path), frame);
                let content = self.load(path, node).unwrap_or_else(|| self.hole(node, []));
                Value::Via(node, content)
            }
            Expr::Setting(key) => return self.setting(key, node),
            Expr::Test(_) | Expr::Checked(_) | Expr::Unknown(_) => return self.hole(node, []),
        };
        self.add(value)
    }

    /// Often only one item of a tuple is wanted, and the others may take much work.
    fn item_of_list(&mut self, item: Node<'a>, frame: FrameId) -> V {
        let can_wait = self.reach == Reach::Callers && matches!(item.expr(), Expr::Variable { .. } | Expr::Call { .. });
        if can_wait { self.add(Value::Later(item, frame)) } else { self.eval(item, frame) }
    }

    pub fn now(&mut self, value: V) -> V {
        if let Value::Later(node, frame) = self[value] { self.eval(node, frame) } else { value }
    }

    /// Texts end to end, or lists end to end.
    pub fn concat(&mut self, pieces: Vec<V>) -> V {
        if !pieces.iter().any(|&piece| self.is_list(piece))
            || pieces.iter().any(|&piece| matches!(self[piece], Value::Literal(_)))
        {
            return self.add(Value::Concat(pieces));
        }
        let items = pieces.into_iter().map(|piece| self.add(Value::Splice(piece))).collect();
        self.add(Value::List(items))
    }

    pub fn path_of(&mut self, node: Node<'a>, pieces: Vec<V>) -> V {
        let slash = self.add(Value::Glue(node, "/"));
        self.add(Value::Concat(pieces.into_iter().flat_map(|piece| [slash, piece]).skip(1).collect()))
    }

    pub(super) fn is_list(&self, mut value: V) -> bool {
        loop {
            value = match &self[value] {
                Value::Via(..) => self.end_of(value),
                Value::Choice(options) => options[options.len() - 1],
                other => return matches!(other, Value::List(_)),
            };
        }
    }
}
