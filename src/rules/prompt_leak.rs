//! Reported by `leaks`, never by `check`.

use super::exposure::Exposure;
use super::{Finding, Label, Severity};
use crate::prompt::{Prompt, Signal};
use crate::source::Location;

const HELP: &str = "Treat what got out as public. Move decision rules and credentials out of the prompt and into code, \
                    and compare the model's output with the prompt before it is shown.";

/// `signals` are the decision rules that got out.
pub fn finding(place: Location, prompt: &Prompt, percent: usize, signals: &[&Signal]) -> Finding {
    let origin = prompt.location();
    let mut message = format!("This repeats {percent}% of the system prompt at {}:{}", origin.path(), origin.line());
    if !signals.is_empty() {
        message += &format!(", with {} of its {} decision rules", signals.len(), prompt.reading.signals.len());
    }
    let got_out = signals.iter().map(|signal| {
        let kind = Exposure::of(signal.kind).label();
        Label::new(prompt.text.locate(signal.range.clone()), format!("this {kind} got out"))
    });
    Finding {
        related: std::iter::once(Label::new(origin.clone(), "the prompt")).chain(got_out).collect(),
        ..Finding::new("prompt-leak", Severity::Error, Label::new(place, "repeated here"), message, HELP)
    }
}
