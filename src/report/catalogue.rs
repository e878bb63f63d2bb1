//! The list of rules.

use super::style::{self, BOLD, paint};
use crate::catalog::pages::{self, Page};

pub fn text() -> String {
    let width = pages::all().iter().map(|page| page.id.len()).max().unwrap_or(0);
    let line = |page: &Page| {
        let severity = paint(style::of(page.severity), format_args!("{:7}", page.severity.name()));
        format!("{}  {severity}  {}\n", paint(BOLD, format_args!("{:width$}", page.id)), page.summary)
    };
    pages::all().iter().map(line).collect::<String>() + "\n"
}

/// The text of `docs/rules.md`.
pub fn markdown() -> String {
    let mut text = "<!-- Made from rules/pages/ by `promptsieve rules --format markdown -o docs/rules.md`. -->\n\n\
        # Rules\n\n| Rule | Severity, at most | Summary |\n|---|---|---|\n"
        .to_owned();
    for Page { id, severity, summary, .. } in pages::all() {
        text += &format!("| [`{id}`](#{id}) | {} | {} |\n", severity.name(), summary.replace('|', "\\|"));
    }
    for page in pages::all() {
        text += &format!("\n## {}\n\n", page.id);
        let mut in_code = false;
        for line in page.body.lines() {
            in_code ^= line.starts_with("```");
            let deeper = if !in_code && line.starts_with('#') { "#" } else { "" };
            text += &format!("{deeper}{line}\n");
        }
    }
    text
}
