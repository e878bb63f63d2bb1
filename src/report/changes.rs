//! The changes since a revision, as every format sees them, and their text form.

use serde::Serialize;

use super::escape::visible;
use super::inventory::Line;
use super::style::{BOLD, GREEN, RED, count, paint};
use super::word_diff::{self, Edit, Op};
use super::{Report, View};
use crate::diff::{Diff, PromptChange, has_new_decision_rule};
use crate::prompt::Prompt;
use crate::rules::Severity;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Added,
    Removed,
    Moved,
    Changed,
    NewExecutor,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Added => "added",
            Kind::Removed => "removed",
            Kind::Moved => "moved",
            Kind::Changed => "changed",
            Kind::NewExecutor => "new executor",
        }
    }
}

/// Something worth knowing about a change. A hard one fails the run.
#[derive(Debug, Serialize)]
pub struct Remark {
    pub kind: &'static str,
    pub hard: bool,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub kind: Kind,
    /// Where it is now or, if removed, where it was.
    #[serde(flatten)]
    pub place: Line,
    pub old_path: Option<String>,
    pub old_chars: usize,
    pub chars: usize,
    pub signals: Vec<Remark>,
    pub diff: Vec<Edit>,
}

impl Change {
    pub fn is_hard(&self) -> bool {
        self.signals.iter().any(|remark| remark.hard)
    }

    /// Empty for a tool.
    pub fn size(&self) -> String {
        let Change { old_chars, chars, .. } = *self;
        match self.kind {
            Kind::NewExecutor => String::new(),
            Kind::Added | Kind::Moved => count(chars, "character"),
            Kind::Removed => count(old_chars, "character"),
            Kind::Changed => format!("{old_chars} → {chars} characters ({:+})", chars as i128 - old_chars as i128),
        }
    }
}

/// `before` is the view of the old revision.
pub fn of(diff: &Diff, before: &mut View, now: &mut View) -> Vec<Change> {
    let mut changes: Vec<Change> = diff.prompts.iter().map(|change| of_prompt(change, before, now)).collect();
    changes.extend(diff.new_executors.iter().map(|tool| Change {
        kind: Kind::NewExecutor,
        place: now.line(&tool.location),
        old_path: None,
        old_chars: 0,
        chars: 0,
        signals: vec![Remark {
            kind: "new-executor",
            hard: true,
            message: now.masked(&format!("the tool {} runs whatever the model asks for", tool.name)),
        }],
        diff: Vec::new(),
    }));
    changes
}

fn of_prompt(change: &PromptChange, before: &mut View, now: &mut View) -> Change {
    let (kind, old, new, place) = match *change {
        PromptChange::Added(new) => (Kind::Added, None, Some(new), now.line(new.location())),
        PromptChange::Removed(old) => (Kind::Removed, Some(old), None, before.line(old.location())),
        PromptChange::Altered { old, new } => {
            let only_moved = old.text.all() == new.text.all() && old.location().path() != new.location().path();
            (if only_moved { Kind::Moved } else { Kind::Changed }, Some(old), Some(new), now.line(new.location()))
        }
    };
    // Only one of the revisions may show that a value is a secret.
    let text = |prompt: Option<&Prompt>, own: &View, other: &View| {
        prompt.map(|prompt| other.masked(&own.masked(prompt.text.all()))).unwrap_or_default()
    };
    let chars = |prompt: Option<&Prompt>| prompt.map_or(0, |prompt| prompt.text.chars());
    let (old_text, new_text) = (text(old, before, now), text(new, now, before));
    Change {
        kind,
        old_path: old.map(|old| before.path(old.location().path())).filter(|path| *path != place.path),
        place,
        old_chars: chars(old),
        chars: chars(new),
        signals: old.zip(new).map(|(old, new)| remarks(old, new, now)).unwrap_or_default(),
        diff: if old_text == new_text { Vec::new() } else { word_diff::edits(&old_text, &new_text) },
    }
}

fn remarks(old: &Prompt, new: &Prompt, view: &View) -> Vec<Remark> {
    let model = |prompt: &Prompt| view.masked(prompt.model.as_deref().unwrap_or("an unknown one"));
    let model_changed = format!("the model changed from {} to {}", model(old), model(new));
    let (was, is) = (&old.reading, &new.reading);
    let candidates = [
        (was.guard && !is.guard, "guard-removed", true, "the non-override clause was removed"),
        (!was.guard && is.guard, "guard-added", false, "a non-override clause was added"),
        (has_new_decision_rule(old, new), "new-decision-rule", false, "it has a new decision rule"),
        (was.high_risk && !is.high_risk, "risk-lowered", false, "it is no longer high-risk"),
        (old.model != new.model, "model-changed", false, &model_changed),
        (old.text.all() != new.text.all(), "reworded", false, "it was reworded"),
        (old.text.chars() < new.text.chars(), "grew", false, "it grew"),
    ];
    let holding = candidates.into_iter().filter(|(holds, ..)| *holds);
    holding.map(|(_, kind, hard, message)| Remark { kind, hard, message: message.to_owned() }).collect()
}

pub fn text(changes: &[Change]) -> String {
    changes.iter().map(change_as_text).collect()
}

fn change_as_text(change: &Change) -> String {
    let from = change.old_path.as_deref().map(|path| format!(" (from {})", visible(path))).unwrap_or_default();
    let heading = format!("{} {}{from}  {}", paint(BOLD, change.kind.name()), change.place, change.size());
    let mut lines = vec![heading.trim_end().to_owned()];
    let (hard, soft): (Vec<_>, Vec<_>) = change.signals.iter().partition(|remark| remark.hard);
    lines.extend(hard.iter().map(|remark| format!("{}: {}", paint(RED.bold(), "worse"), visible(&remark.message))));
    if !soft.is_empty() {
        lines.push(soft.iter().map(|remark| visible(&remark.message)).collect::<Vec<_>>().join("; "));
    }
    let marked = word_diff::abridged(&change.diff).map(|(op, text)| match op {
        Op::Equal => text,
        Op::Delete => paint(RED, format_args!("[-{text}-]")),
        Op::Insert => paint(GREEN, format_args!("{{+{text}+}}")),
    });
    lines.extend(marked.collect::<String>().lines().map(|line| format!("│ {line}")));
    lines.join("\n    ") + "\n\n"
}

/// The closing line. The findings of the `report` are the new ones.
pub fn summary(changes: &[Change], report: &Report, revision: &str, with_notes: bool) -> String {
    let kinds = [Kind::Added, Kind::Removed, Kind::Moved, Kind::Changed].into_iter();
    let counted = kinds.map(|kind| (changes.iter().filter(|change| change.kind == kind).count(), kind.name()));
    let counted: Vec<_> =
        counted.filter(|(n, _)| *n > 0).map(|(n, kind)| format!("{} {kind}", count(n, "prompt"))).collect();
    let hard_changes =
        |is: fn(Kind) -> bool| changes.iter().filter(|change| change.is_hard() && is(change.kind)).count();
    let worse = [
        (report.count(Severity::Error), "new error"),
        (report.count(Severity::Warning), "new warning"),
        (if with_notes { report.count(Severity::Note) } else { 0 }, "new note"),
        (hard_changes(|kind| kind != Kind::NewExecutor), "removed non-override clause"),
        (hard_changes(|kind| kind == Kind::NewExecutor), "new executor tool"),
    ];
    let worse = worse.into_iter().filter(|(number, _)| *number > 0);
    let worse: Vec<_> = worse.map(|(number, what)| count(number, what)).collect();
    format!(
        "Since {}: {}. {}.",
        visible(revision),
        if counted.is_empty() { "no prompt changed".to_owned() } else { counted.join(", ") },
        if worse.is_empty() { "Nothing got worse".to_owned() } else { format!("Worse: {}", worse.join(", ")) },
    )
}
