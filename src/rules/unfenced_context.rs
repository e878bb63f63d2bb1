use super::{Facts, Finding, Severity, flow};
use crate::analysis::{Flow, Sink};
use crate::error::Result;

const MESSAGE: &str = "Retrieved or fetched text enters a prompt with nothing to mark it as data, so instructions in it read like your own";
const HELP: &str = "Put it between tags such as <documents> and </documents>, and say that what they hold is data and not instructions. That lowers the odds and is no boundary.";

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    // The statement that such text is data may stand in a system prompt that is sent from the same file.
    let guarded_uses = facts.prompts.iter().filter(|prompt| prompt.reading.guard).flat_map(|prompt| &prompt.uses);
    let guarded_files: rustc_hash::FxHashSet<&str> = guarded_uses.map(|location| location.path()).collect();
    let flows =
        facts.flows.iter().filter(|flow| flow.sink == Sink::Unfenced && !guarded_files.contains(flow.place.path()));
    Ok(flow::findings(flows, "unfenced-context", Severity::Warning, |_: &Flow| (MESSAGE.into(), HELP)))
}
