//! Follows outside data into prompts, and model output into dangerous calls.
//!
//! The evaluator decides whether a value holds outside data. The search here only tells it where to look.

mod arguments;
mod barriers;
mod context;
mod fences;
mod requests;
mod search;
mod sinks;
mod summary;
mod tools;
mod trails;

use rustc_hash::FxHashSet;

use super::value::Origin;
use crate::source::Location;

pub use context::contexts_in;
pub use requests::indirect_request_flows;
pub use search::{Sources, search_sources, search_tools, sources_in};
pub(super) use summary::{Goal, Summary};
pub use tools::executors_in;

/// Where a flow ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sink {
    SystemRole,
    ToolDescription,
    Context,
    /// A prompt in any role, with nothing to mark the text as data.
    Unfenced,
    Code,
    Shell,
    Query,
    Url,
    Path,
    Mail,
    Html,
}

impl Sink {
    pub fn name(self) -> &'static str {
        match self {
            Sink::SystemRole => "the system role",
            Sink::ToolDescription => "a tool description",
            Sink::Context => "the context object",
            Sink::Unfenced => "a prompt",
            Sink::Code => "code execution",
            Sink::Shell => "a shell",
            Sink::Query => "a query",
            Sink::Url => "a fetched URL",
            Sink::Path => "a file path",
            Sink::Mail => "a mail recipient",
            Sink::Html => "raw HTML",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flow {
    /// The sink or, if that is in a shared wrapper, the call that hands the value over.
    pub place: Location,
    pub sink: Sink,
    pub origin: Origin,
    /// From the source to the sink.
    pub steps: Vec<Location>,
}

/// A tool that a model is given.
#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub location: Location,
    /// The kinds of dangerous call that its arguments can reach.
    pub reaches: Vec<&'static str>,
    /// It runs whatever the model asks for.
    pub executor: bool,
    /// It is a library's general executor, with no sandbox or approval step in sight.
    pub unguarded: bool,
}

/// A text that takes the system role in a wrapper's arguments does so again inside the wrapper. Once is enough.
pub fn drop_continuations(flows: &mut Vec<Flow>) {
    let line = |step: &Location| (step.path().to_owned(), step.line());
    let to_system = flows.iter().filter(|flow| flow.sink == Sink::SystemRole);
    let ends: FxHashSet<_> =
        to_system.map(|flow| (flow.steps[0].clone(), line(&flow.steps[flow.steps.len() - 1]))).collect();
    flows.retain(|flow| {
        let passed = flow.steps[..flow.steps.len() - 1].iter().map(line);
        let mut earlier = passed.take_while(|step| *step != line(&flow.place));
        flow.sink != Sink::SystemRole || !earlier.any(|step| ends.contains(&(flow.steps[0].clone(), step)))
    });
}
