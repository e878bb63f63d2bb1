//! The inventory as text.

use super::escape::{preview, visible};
use super::inventory::{Line, Risk, ShownTool};
use super::style::{BOLD, DIM, GREEN, RED, count, paint};
use super::{Inventory, ShownPrompt, Totals};
use crate::prompt::SignalKind;

const PREVIEW_CHARS: usize = 90;
const SIGNAL_CHARS: usize = 30;
const MAX_EXAMPLES: usize = 3;
const SIGNAL_ORDER: [SignalKind; 4] =
    [SignalKind::Threshold, SignalKind::IdPattern, SignalKind::Endpoint, SignalKind::Conditional];

/// With `why`, each prompt says how it was found.
pub fn render(inventory: &Inventory, why: bool) -> String {
    let mut text: String = inventory.prompts.iter().map(|one| prompt(one, why)).collect();
    let group = |group: &Vec<Line>| group.iter().map(Line::to_string).collect::<Vec<_>>().join(", ");
    text += &section("Near-duplicates, which could share one prompt", inventory.near_duplicates.iter().map(group));
    let unresolved = inventory.unresolved.iter().map(|label| format!("{}  {}", label.place, visible(&label.message)));
    text += &section("System prompts whose text is not in the project", unresolved);
    text + &section("Tools", inventory.tools.iter().map(tool))
}

pub fn totals(totals: &Totals) -> String {
    format!(
        "{}, mean length {}; {}; {} with business figures; {} high-risk; {} with a non-override clause.",
        count(totals.prompts, "prompt"),
        count(totals.mean_chars, "character"),
        count(totals.conditionals, "conditional"),
        totals.with_thresholds,
        totals.high_risk,
        totals.guarded,
    )
}

fn prompt(prompt: &ShownPrompt, why: bool) -> String {
    let risk = if prompt.risk == Risk::High { paint(RED.bold(), "high risk") } else { paint(GREEN, "low risk") };
    let mut facts = vec![risk, count(prompt.chars, "character")];
    facts.extend(prompt.guard.then(|| "guarded".to_owned()));
    facts.extend(prompt.client.then(|| "ships to a browser".to_owned()));
    facts.extend(prompt.model.as_deref().map(|model| preview(model, PREVIEW_CHARS)));

    let mut lines = vec![paint(DIM, preview(&prompt.text, PREVIEW_CHARS))];
    for kind in SIGNAL_ORDER.into_iter().filter(|kind| prompt.count(*kind) > 0) {
        let signals = prompt.signals.iter().filter(|signal| signal.kind == kind);
        let quoted = signals.map(|signal| format!("\"{}\"", preview(&signal.text, SIGNAL_CHARS)));
        lines.push(format!("{}: {}", count(prompt.count(kind), kind.name()), some_of(quoted)));
    }
    if why {
        lines.push(format!("why: {}", visible(&prompt.why)));
        if prompt.parts.len() > 1 {
            lines.extend(
                prompt.parts.iter().map(|part| format!("part: {} ({})", part.start, count(part.chars, "character"))),
            );
        }
        lines.extend(prompt.uses.iter().map(|at| format!("used at: {at}")));
    }
    format!("{}  {}\n    {}\n\n", paint(BOLD, &prompt.start), facts.join(", "), lines.join("\n    "))
}

fn some_of(mut items: impl Iterator<Item = String>) -> String {
    let first = items.by_ref().take(MAX_EXAMPLES).collect::<Vec<_>>().join(", ");
    if items.next().is_some() { first + ", …" } else { first }
}

fn tool(tool: &ShownTool) -> String {
    let mut line = format!("{}  {}", tool.place, preview(&tool.name, PREVIEW_CHARS));
    if tool.executor {
        line += &format!(", {}", paint(RED, "general executor"));
    }
    if !tool.reaches.is_empty() {
        line += &format!(", reaches {}", tool.reaches.join(" and "));
    }
    line
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("    {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("{}\n{lines}\n", paint(BOLD, title)) }
}
