//! Walks forward from each source to the calls that its value may reach.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::super::calls::passed_for;
use super::super::evaluator::{Evaluator, ROOT, Reach};
use super::super::node::{Code, Node, NodeKey};
use super::super::project::Project;
use super::super::sources::origin_of;
use super::super::value::{FrameId, Origin, Value};
use super::{Flow, Sink, Tool};
use crate::catalog::models::Role;
use crate::ir::{Expr, Id, ParameterKind};

/// How many functions that return a source's value it is followed out through.
pub const MAX_RETURNS: usize = 4;

/// A function, or the top level of a file, with the nodes in it where outside data first shows.
#[derive(Clone)]
struct Start<'a> {
    code: Code<'a>,
    function: Option<Node<'a>>,
    seeds: Vec<Id>,
}

/// One function on the way down from a start.
pub(super) struct Visit<'a> {
    pub code: Code<'a>,
    pub frame: FrameId,
    /// The nodes that may hold the data, in order.
    pub marked: Vec<Id>,
    /// The node being looked at.
    pub at: Id,
}

pub(super) struct Search<'p, 'a> {
    pub evaluator: Evaluator<'p, 'a>,
    pub origins: &'static [Origin],
    pub visits: Vec<Visit<'a>>,
    pub flows: Vec<Flow>,
    /// Also those that a barrier stands before.
    pub reached: Vec<Sink>,
    entered: FxHashSet<(NodeKey, Option<NodeKey>, Vec<Id>)>,
}

/// The flows that start in a unit, and the tools that it registers.
pub fn search_unit<'a>(project: &Project<'a>, code: Code<'a>) -> (Vec<Flow>, Vec<Tool>) {
    let mut flows = Vec::new();
    for (role, origins) in [(Role::Output, &[Origin::ModelOutput]), (Role::Retrieval, &[Origin::Retrieval])] {
        let mut sources: Vec<Node> = project.calls_with_role(code, role).into_iter().map(|(node, _)| node).collect();
        sources.extend(code.nodes().filter(|&node| {
            role == Role::Output && project.is_field_with_role(node, Role::OutputField) && !project.is_left_out(node)
        }));
        sources.sort_by_key(|node| node.id);
        let mut pending: Vec<(Start, usize)> =
            starts_at(sources.into_iter()).into_iter().map(|start| (start, 0)).collect();
        let mut seen = FxHashSet::default();
        while let Some((start, height)) = pending.pop() {
            let mut search = Search::new(project, origins);
            search.evaluator.returning.clone_from(&seen);
            let mut next = search.from(&start, height < MAX_RETURNS);
            flows.append(&mut search.flows);
            // A call that is a source in its own right is a start of its own unit.
            next.retain(|&node| {
                seen.insert(node.key()) && project.matches(node, |role| origin_of(role).is_some()).is_empty()
            });
            pending.extend(starts_at(next.into_iter()).into_iter().map(|start| (start, height + 1)));
        }
    }
    let mut tools = Vec::new();
    for handler in super::tools::handlers_in(project, code) {
        let (function, mut search) = (handler.function, Search::new(project, &[Origin::ToolArgument]));
        search.evaluator.tools.insert(function.key(), handler.schema);
        let seeds = function
            .as_function()
            .iter()
            .flat_map(|function| &function.parameters)
            .map(|parameter| parameter.id)
            .collect();
        search.from(&Start { code: function.code, function: Some(function), seeds }, false);
        search.reached.sort();
        search.reached.dedup();
        let executor = search.reached.iter().any(|sink| matches!(sink, Sink::Code | Sink::Shell));
        let reaches = search.reached.iter().map(|sink| sink.name()).collect();
        tools.push(Tool { name: handler.name, location: handler.location, reaches, executor, unguarded: false });
        flows.extend(search.flows.into_iter().filter(|_| !handler.needs_approval));
    }
    (flows, tools)
}

/// Groups nodes by the outermost function that they are in.
fn starts_at<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<Start<'a>> {
    let mut starts: Vec<Start> = Vec::new();
    for node in nodes {
        let function = std::iter::successors(node.enclosing(), |inner| inner.enclosing()).last();
        match starts.last_mut() {
            Some(last)
                if last.function.map(Node::key) == function.map(Node::key) && last.code.file == node.code.file =>
            {
                last.seeds.push(node.id)
            }
            _ => starts.push(Start { code: node.code, function, seeds: vec![node.id] }),
        }
    }
    starts
}

/// The nodes of a range that depend on one of the seeds.
pub(super) fn dependents(code: Code, range: Range<u32>, seeds: &[Id]) -> Vec<Id> {
    let mut marked: FxHashSet<Id> = seeds.iter().copied().collect();
    let first = seeds.iter().min().map_or(range.end, |first| first.0.max(range.start));
    let depends = |node: Node, marked: &FxHashSet<Id>| match node.expr() {
        Expr::Parameter { index: 0, .. } => {
            let passed_to = node.enclosing().and_then(Node::as_function).and_then(|function| function.passed_to);
            passed_to.and_then(|call| node.at(call).receiver()).is_some_and(|receiver| marked.contains(&receiver.id))
        }
        Expr::Checked(_) | Expr::Unknown(_) => false,
        expr => expr.any_operand(|operand| marked.contains(&operand)),
    };
    let ids = (first..range.end).map(Id);
    let mut in_order = Vec::new();
    for id in ids {
        if marked.contains(&id) || depends(code.node(id), &marked) {
            marked.insert(id);
            in_order.push(id);
        }
    }
    in_order
}

impl<'p, 'a> Search<'p, 'a> {
    fn new(project: &'p Project<'a>, origins: &'static [Origin]) -> Self {
        let evaluator = Evaluator::new(project, Reach::Dispatch);
        Search {
            evaluator,
            origins,
            visits: Vec::new(),
            flows: Vec::new(),
            reached: Vec::new(),
            entered: FxHashSet::default(),
        }
    }

    pub fn holds(&mut self, node: Node<'a>, frame: FrameId) -> bool {
        let value = self.evaluator.eval(node, frame);
        self.evaluator.holds(value, self.origins)
    }

    /// Searches one start. Returns the nodes of other functions that the data gets out to.
    fn from(&mut self, start: &Start<'a>, may_leave: bool) -> Vec<Node<'a>> {
        let code = start.code;
        let body = start
            .function
            .and_then(Node::as_function)
            .map_or(0..code.unit.nodes.len() as u32, |function| function.body.clone());
        let marked = self.visit(code, body, ROOT, &start.seeds);
        let mut next = Vec::new();
        if !may_leave {
            return next;
        }
        let is_marked = |id: Id| marked.binary_search(&id).is_ok();
        let project = self.evaluator.project;
        let inner = marked.iter().map(|&id| code.node(id)).filter_map(|node| {
            node.enclosing()
                .filter(|function| function.as_function().is_some_and(|function| function.result == node.id))
        });
        for function in inner {
            let result = function.as_function().map_or(Id::NOTHING, |function| function.result);
            if self.holds(code.node(result), ROOT) {
                next.extend(project.callers(function).iter());
            }
        }
        for store in code.unit.stores.iter().filter(|store| is_marked(store.value)) {
            let value = code.node(store.value);
            if store.base.is_none_or(|base| matches!(code.unit[base], Expr::This)) && self.holds(value, ROOT) {
                let reads = code
                    .siblings_with(&store.name)
                    .flat_map(Code::nodes)
                    .filter(|read| read.expr().name() == Some(&store.name));
                next.extend(reads.filter(|read| read.enclosing().map(Node::key) != value.enclosing().map(Node::key)));
            }
        }
        next
    }

    fn visit(&mut self, code: Code<'a>, body: Range<u32>, frame: FrameId, seeds: &[Id]) -> Vec<Id> {
        let marked = dependents(code, body, seeds);
        self.visits.push(Visit { code, frame, marked: marked.clone(), at: Id::NOTHING });
        for node in marked.iter().map(|&id| code.node(id)) {
            if let Some(visit) = self.visits.last_mut() {
                visit.at = node.id;
            }
            let is_marked = |other: Node| marked.binary_search(&other.id).is_ok();
            let is_entered = matches!(node.expr(), Expr::Call { .. }) && self.enter(node, frame, &is_marked);
            match self.origins {
                [Origin::Retrieval] => self.check_fence(node, frame, &is_marked),
                _ if !is_entered => self.check_sink(node, frame, &is_marked),
                _ => {}
            }
        }
        self.visits.pop();
        marked
    }

    /// Goes on into the project's functions that a call hands the data to. Says whether there are any.
    fn enter(&mut self, call: Node<'a>, frame: FrameId, is_marked: &dyn Fn(Node) -> bool) -> bool {
        let given: Vec<Node> = call.values().filter(|&arg| is_marked(arg) && self.holds(arg, frame)).collect();
        let in_object = call.receiver().filter(|&receiver| is_marked(receiver)).is_some_and(|receiver| {
            let value = self.evaluator.eval(receiver, frame);
            self.evaluator
                .options(value)
                .into_iter()
                .any(|option| matches!(self.evaluator[option], Value::Object { made: Some(_), .. }))
        });
        // What a model is sent does not come back as the same data.
        if (given.is_empty() && !in_object) || self.evaluator.project.has_role(call, Role::Output) {
            return false;
        }
        let is_spread = given.iter().any(|arg| matches!(arg.expr(), Expr::Spread(_)));
        let frames = self.evaluator.entered_by(call, frame);
        for &inner in &frames {
            let Some((function, definition)) =
                self.evaluator.frame(inner).function.and_then(|node| Some((node, node.as_function()?)))
            else {
                continue;
            };
            let is_given = |parameter: &&crate::ir::Parameter| {
                is_spread
                    || parameter.kind != ParameterKind::Single
                    || passed_for(function.at(parameter.id), call)
                        .is_some_and(|arg| given.iter().any(|other| other.id == arg.id))
            };
            let mut seeds: Vec<Id> =
                definition.parameters.iter().filter(is_given).map(|parameter| parameter.id).collect();
            seeds.extend(
                definition.body.clone().map(Id).filter(|&id| in_object && matches!(function.code.unit[id], Expr::This)),
            );
            // Each call of the start is a place of its own; deeper down, once is enough.
            let outermost = self.visits.first().map(|visit| visit.code.node(visit.at).key());
            if self.entered.insert((function.key(), outermost, seeds.clone())) {
                self.visit(function.code, definition.body.clone(), inner, &seeds);
            }
        }
        !frames.is_empty()
    }

    /// Where to report what is found at `sink`: there, or at the call into a wrapper that others share.
    pub fn place_of(&self, sink: Node<'a>) -> Node<'a> {
        let project = self.evaluator.project;
        let frames = self.visits.iter().skip(1).map(|visit| self.evaluator.frame(visit.frame));
        let mut shared =
            frames.filter(|frame| frame.function.is_some_and(|function| project.callers(function).len() > 1));
        shared.next().and_then(|frame| frame.call).map_or(sink, |(call, _)| call)
    }
}
