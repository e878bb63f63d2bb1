use super::{Finding, Label, Severity};
use crate::catalog::pages;
use crate::source::Location;

/// For a comment that names `rule` and silences no finding of it.
pub fn finding(comment: Location, rule: &str) -> Finding {
    let (message, help) = match pages::named(rule) {
        Ok(_) => (
            format!("This comment silences no {rule} finding"),
            "Remove it, or move it to the statement that it is meant for.",
        ),
        Err(_) => ("This comment names a rule that does not exist".into(), "Run `promptsieve rules` to see the names."),
    };
    let finding =
        Finding::new("unused-suppression", Severity::Note, Label::new(comment, "silences nothing"), message, help);
    Finding { identity: rule.to_owned(), ..finding }
}
