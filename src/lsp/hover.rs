//! The resolved text and the risk of the prompt under the cursor.

use serde_json::{Value, json};

use super::protocol::{HoverParams, Range};
use super::session::Session;
use crate::prompt::Prompt;
use crate::report::hover;
use crate::source::Location;

/// A shared fragment or wrapper may belong to hundreds of prompts.
const MAX_PROMPTS: usize = 3;

pub fn at(session: &Session, params: &HoverParams) -> Option<Value> {
    let (project, path) = session.project_of(&params.text_document.uri)?;
    let scan = project.scan()?;
    let is_here = |place: &&Location| place.path() == path && Range::of(place).holds(params.position);
    let place_here = |prompt: &Prompt| {
        let written = prompt.parts.iter().map(|part| &part.location);
        let passed = prompt.parts.iter().flat_map(|part| &part.passed_at);
        written.chain(passed).chain(&prompt.uses).find(is_here).map(Range::of)
    };
    let found: Vec<_> = scan.prompts.iter().filter_map(|prompt| Some((prompt, place_here(prompt)?))).collect();
    let (_, range) = found.first()?;
    let mut view = project.view(scan);
    let shown = found.iter().take(MAX_PROMPTS).map(|(prompt, _)| hover::render(&view.prompt(prompt)));
    let more = (found.len() > MAX_PROMPTS).then(|| format!("And {} more.", found.len() - MAX_PROMPTS));
    let value = shown.chain(more).collect::<Vec<_>>().join("\n\n---\n\n");
    Some(json!({"contents": {"kind": "markdown", "value": value}, "range": range}))
}
