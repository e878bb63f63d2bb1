use super::{Facts, Finding, Label, Severity};
use crate::error::Result;
use crate::schema::{self, Looseness};

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let Some(settings) = &facts.config.context else { return Ok(Vec::new()) };
    let review = schema::configured(facts.workspace, &settings.schema)?.review();
    let findings = review.into_iter().map(|(location, looseness, field)| {
        let subject = if field.is_empty() { "The context schema".to_owned() } else { format!("`{field}`") };
        let (label, problem, help) = wording(looseness);
        let message = format!("{subject} {problem}");
        let label = Label::new(location, label);
        Finding {
            identity: message.clone(),
            ..Finding::new("loose-context-schema", Severity::Warning, label, message, help)
        }
    });
    Ok(findings.collect())
}

/// The label, the end of the message, and the help.
fn wording(looseness: Looseness) -> (&'static str, &'static str, &'static str) {
    match looseness {
        Looseness::UnknownKeys => (
            "open object",
            "admits unknown keys",
            "Set `additionalProperties` to false, so that no field reaches the model without review.",
        ),
        Looseness::AnyValue => {
            ("no type", "admits values of any type", "Give it a `type` with bounds, and give a list its `items`.")
        }
        Looseness::UnboundedNumber => (
            "unbounded",
            "is a number that lacks a lower or an upper bound",
            "Set `minimum` and `maximum`, so that a wrong value is refused before the model acts on it.",
        ),
        Looseness::UnboundedString => (
            "unbounded",
            "is a string with no bound on its length",
            "Use an `enum`, an anchored `pattern` or `maxLength`. Free text can carry instructions to the model.",
        ),
        Looseness::UnboundedList => ("unbounded", "is a list with no bound on its length", "Set `maxItems`."),
        Looseness::Credential => (
            "sensitive",
            "is named like a credential and has no masking pattern",
            "Take it out: context that reaches the model can leak. Let the tool's code attach the credential.",
        ),
        Looseness::PersonalData => (
            "sensitive",
            "is named like personal data and has no masking pattern",
            "Context that reaches the model can leak. Leave the field out, or require a masked form with a \
             `pattern` such as `^\\*{4}[0-9]{4}$`.",
        ),
        Looseness::NoVersion => (
            "no version",
            "has no version",
            "Add a required `version` field with a `const`, so that a sender with an old shape is refused.",
        ),
    }
}
