//! A prompt in Markdown, for an editor's hover.

use super::ShownPrompt;
use super::escape::{preview, visible_lines};
use super::inventory::Risk;
use super::markdown::{code, longest_backticks};
use super::style::count;

const MAX_PROMPT_BYTES: usize = 6_000;
const MAX_SIGNALS: usize = 8;
const MAX_SIGNAL_CHARS: usize = 80;

pub fn render(prompt: &ShownPrompt) -> String {
    let risk = if prompt.risk == Risk::High { "High" } else { "Low" };
    let clause = if prompt.guard { "has a" } else { "no" };
    let (start, size) = (code(&prompt.start.to_string()), count(prompt.chars, "character"));
    let mut text = format!("**{risk}-risk system prompt** at {start}: {size}, {clause} non-override clause\n\n");
    for signal in prompt.signals.iter().take(MAX_SIGNALS) {
        text += &format!("- {}: {}\n", signal.kind.name(), code(&preview(&signal.text, MAX_SIGNAL_CHARS)));
    }
    if let unshown @ 1.. = prompt.signals.len().saturating_sub(MAX_SIGNALS) {
        text += &format!("- and {unshown} more\n");
    }
    let (shown, rest) = prompt.text.split_at(prompt.text.floor_char_boundary(MAX_PROMPT_BYTES));
    let fence = "`".repeat(longest_backticks(shown).max(2) + 1);
    format!("{text}\n{fence}text\n{}{}\n{fence}", visible_lines(shown), if rest.is_empty() { "" } else { "…" })
}
