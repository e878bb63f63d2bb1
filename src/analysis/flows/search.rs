//! Goes from each source to the sinks that summaries say it may reach, and has the evaluator judge them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::super::evaluator::{Evaluator, ROOT, Reach};
use super::super::node::{Code, Node, NodeKey};
use super::super::project::Project;
use super::super::sources::origin_of;
use super::super::value::{FrameId, Origin};
use super::summary::{Goal, MAX_HANDOVERS, Summary, seeds_of};
use super::{Flow, Sink, Tool};
use crate::catalog::models::Role;
use crate::ir::{Expr, Id};
use crate::source::paths;

/// How many functions that return a source's value it is followed out through.
const MAX_RETURNS: usize = 3;

/// A function, or the top level of a file, with the nodes in it where outside data first shows.
struct Start<'a> {
    code: Code<'a>,
    function: Option<Node<'a>>,
    seeds: Vec<Id>,
}

/// One function on the way down from a start.
pub(super) struct Visit<'a> {
    pub code: Code<'a>,
    pub function: Option<Node<'a>>,
    pub frame: FrameId,
    pub seeds: Vec<Id>,
    /// The node being looked at.
    pub at: Id,
}

pub(super) struct Search<'p, 'a> {
    pub evaluator: Evaluator<'p, 'a>,
    pub origins: [Origin; 1],
    pub visits: Vec<Visit<'a>>,
    pub flows: Vec<Flow>,
    /// Also those that a barrier stands before.
    pub reached: Vec<Sink>,
    entered: FxHashSet<(NodeKey, Id, Vec<Id>)>,
}

pub type Sources<'a> = (Origin, Vec<Node<'a>>);

/// Where a unit gets model output or retrieved text.
pub fn sources_in<'a>(project: &Project<'a>, code: Code<'a>) -> [Sources<'a>; 2] {
    let sources_with = |role: Role| project.calls_with_role(code, role).into_iter().map(|(node, _)| node);
    let fields =
        code.nodes().filter(|&node| project.is_field_with_role(node, Role::OutputField) && !project.is_left_out(node));
    let outputs = sources_with(Role::Output).chain(fields);
    let retrieved = sources_with(Role::Retrieval).chain(super::fences::fetches_for(project, code));
    [(Origin::ModelOutput, outputs.collect()), (Origin::Retrieval, retrieved.collect())]
}

/// The tools that a unit registers, and the flows from their arguments.
pub fn search_tools<'a>(project: &Project<'a>, code: Code<'a>) -> (Vec<Flow>, Vec<Tool>) {
    let mut flows = Vec::new();
    let mut tools = Vec::new();
    for handler in super::tools::handlers_in(project, code) {
        let (function, mut search) = (handler.function, Search::new(project, Origin::ToolArgument));
        search.evaluator.tools.insert(function.key(), handler.schema);
        let parameters = function.as_function().into_iter().flat_map(|function| &function.parameters);
        let seeds = parameters
            .map(|parameter| parameter.id)
            .filter(|&id| !project.is_filled_by_framework(function.at(id)))
            .collect();
        search.visit(Start { code: function.code, function: Some(function), seeds }, ROOT);
        search.reached.sort();
        search.reached.dedup();
        let executor = search.reached.iter().any(|sink| matches!(sink, Sink::Code | Sink::Shell));
        let reaches = search.reached.iter().map(|sink| sink.name()).collect();
        tools.push(Tool { name: handler.name, location: handler.location, reaches, executor, unguarded: false });
        flows.extend(search.flows.into_iter().filter(|_| !handler.needs_approval));
    }
    (flows, tools)
}

/// Each unit's sources are followed apart. Followed together, they would use up one another's steps.
pub fn search_sources<'a>(project: &Project<'a>, (origin, mut nodes): Sources<'a>) -> Vec<Flow> {
    let (mut flows, mut returning) = (Vec::new(), FxHashSet::default());
    for returns_left in (0..=MAX_RETURNS).rev() {
        for start in starts_at(std::mem::take(&mut nodes)) {
            let (code, mut search) = (start.code, Search::new(project, origin));
            search.evaluator.returning = returning;
            let summary = search.visit(start, ROOT);
            returning = search.evaluator.returning;
            flows.append(&mut search.flows);
            nodes.extend((returns_left > 0).then(|| ways_out(project, code, &summary)).into_iter().flatten());
        }
        // A call that is a source in its own right is a start of its own unit.
        nodes.retain(|&node| {
            returning.insert(node.key()) && project.matches(node, |role| origin_of(role).is_some()).is_empty()
        });
    }
    flows
}

/// Groups nodes by the outermost function that they are in.
fn starts_at(mut nodes: Vec<Node>) -> Vec<Start> {
    nodes.sort_by_key(|node| node.key());
    let place = |node: Node| (node.code.file, node.code.part, node.outermost().map(|function| function.id));
    let groups = nodes.chunk_by(|&left, &right| place(left) == place(right));
    groups
        .map(|group| Start {
            code: group[0].code,
            function: group[0].outermost(),
            seeds: group.iter().map(|node| node.id).collect(),
        })
        .collect()
}

/// The nodes of other functions that the data gets out to: by being returned, or through a field.
fn ways_out<'a>(project: &Project<'a>, code: Code<'a>, summary: &Summary) -> Vec<Node<'a>> {
    let mut next = Vec::new();
    for node in summary.marked.iter().map(|&id| code.node(id)) {
        if let Some(function) = node.returned_by().filter(|&function| !project.is_widely_named(function)) {
            next.extend(project.callers(function).iter());
        }
    }
    let is_shared = |store: &&crate::ir::Store| store.base.is_none_or(|base| matches!(code.unit[base], Expr::This));
    for store in code.unit.stores.iter().filter(|store| summary.marks(store.value)).filter(is_shared) {
        let writer = code.node(store.value).enclosing().map(Node::key);
        let reads = code
            .siblings_with(&store.name)
            .flat_map(Code::nodes)
            .filter(|read| read.expr().name() == Some(&store.name));
        next.extend(reads.filter(|read| read.enclosing().map(Node::key) != writer));
    }
    next
}

impl<'p, 'a> Search<'p, 'a> {
    fn new(project: &'p Project<'a>, origin: Origin) -> Self {
        let evaluator = Evaluator::new(project, Reach::Dispatch);
        Search {
            evaluator,
            origins: [origin],
            visits: Vec::new(),
            flows: Vec::new(),
            reached: Vec::new(),
            entered: FxHashSet::default(),
        }
    }

    fn visit(&mut self, Start { code, function, seeds }: Start<'a>, frame: FrameId) -> Arc<Summary> {
        let goal = if self.origins == [Origin::Retrieval] { Goal::Prompt } else { Goal::DangerousCall };
        let depth = MAX_HANDOVERS.saturating_sub(self.visits.len());
        let summary = self.evaluator.project.summary(code, function, seeds.clone(), goal, depth);
        self.visits.push(Visit { code, function, frame, seeds, at: Id::NOTHING });
        let level = self.visits.len() - 1;
        for node in summary.hits.iter().map(|&id| code.node(id)) {
            self.visits[level].at = node.id;
            self.evaluator.allow_more();
            let is_marked = |other: Node| summary.marks(other.id);
            let is_entered =
                depth > 0 && matches!(node.expr(), Expr::Call { .. }) && self.enter(node, frame, &is_marked);
            match goal {
                Goal::Prompt => self.check_fence(node, frame, &is_marked),
                Goal::DangerousCall if !is_entered => self.check_sink(node, frame, &is_marked),
                Goal::DangerousCall => {}
            }
        }
        self.visits.pop();
        summary
    }

    /// Goes on into the project's functions that a call hands the data to. Says whether any has a body.
    fn enter(&mut self, call: Node<'a>, frame: FrameId, is_marked: &dyn Fn(Node) -> bool) -> bool {
        let project = self.evaluator.project;
        if project.has_role(call, Role::Output) || project.targets(call).functions.is_empty() {
            return false;
        }
        let frames = self.evaluator.entered_by(call, frame);
        for &inner in &frames {
            let Some(function) = self.evaluator.frame(inner).function else { continue };
            // A namesake under another top folder, which the caller's file never names, is of another project.
            let is_near = paths::nearness(call.code.path(), function.code.path()) > 0;
            if !is_near && !project.may_import(function.code)(project.workspace.file(call.code.file)) {
                continue;
            }
            let seeds = seeds_of(function, call, is_marked);
            // Each call of the start is a place of its own; deeper down, once is enough.
            if self.entered.insert((function.key(), self.visits[0].at, seeds.clone())) {
                self.visit(Start { code: function.code, function: Some(function), seeds }, inner);
            }
        }
        let mut functions = frames.iter().filter_map(|&inner| self.evaluator.frame(inner).function?.as_function());
        functions.any(|function| !function.is_stub())
    }

    /// Where to report what is found at `sink`: there, or at the call into a wrapper that others share.
    pub fn place_of(&self, sink: Node<'a>) -> Node<'a> {
        let project = self.evaluator.project;
        let is_shared = |function: Node<'a>| project.is_widely_named(function) || project.callers(function).len() > 1;
        let shared = self.visits.iter().skip(1).find(|visit| visit.function.is_some_and(is_shared));
        shared.and_then(|visit| self.evaluator.frame(visit.frame).call).map_or(sink, |(call, _)| call)
    }
}
