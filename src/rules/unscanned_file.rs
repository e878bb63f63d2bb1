use super::{Facts, Finding, Label, Severity};
use crate::error::Result;
use crate::source::Location;
use crate::workspace::Problem;

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let finding = |&(path, problem): &(&str, &Problem)| {
        let label = Label::new(Location::of_file(path), problem.reason.name());
        let message = format!("This was not scanned, because {}", problem.cause);
        let help = "It may hold a prompt. Make it a readable UTF-8 file within the size limit, or add it to `exclude` in promptsieve.toml.";
        Finding {
            identity: problem.reason.name().to_owned(),
            ..Finding::new("unscanned-file", Severity::Warning, label, message, help)
        }
    };
    Ok(facts.unscanned.iter().map(finding).collect())
}
