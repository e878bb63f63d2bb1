use std::collections::BTreeMap;

use super::{Facts, Finding, Label, Severity};
use crate::catalog::secrets;
use crate::error::Result;
use crate::prompt::{Piece, Prompt};
use crate::source::Location;

const HELP: &str = "Anyone who can talk to the model can get it to repeat its prompt. Keep the credential in the code \
                    that runs the tool, out of the model's sight, and replace it if this prompt has ever been used.";

struct Exposure {
    label: Label,
    message: String,
    /// The credential, or the name that it is read from.
    identity: String,
}

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let mut findings: BTreeMap<Location, Finding> = BTreeMap::new();
    for prompt in facts.prompts {
        let mut exposures = exposures(prompt);
        // A fragment that several prompts share is reported once.
        exposures.retain(|exposure| match findings.get_mut(&exposure.label.location) {
            Some(shared) => {
                shared.places.extend(prompt.places(&exposure.label.location).into_iter().skip(1));
                false
            }
            None => true,
        });
        let identities: Vec<&str> = exposures.iter().map(|exposure| exposure.identity.as_str()).collect();
        let Some((first, others)) = exposures.split_first() else { continue };
        let finding = Finding {
            related: others.iter().map(|other| other.label.clone()).collect(),
            places: prompt.places(&first.label.location),
            identity: identities.join("\n"),
            ..Finding::new("secret-in-prompt", Severity::Error, first.label.clone(), &first.message, HELP)
        };
        findings.insert(first.label.location.clone(), finding);
    }
    Ok(findings.into_values().collect())
}

/// Credentials that are written out come first.
fn exposures(prompt: &Prompt) -> Vec<Exposure> {
    let text = prompt.text.all();
    let written = prompt.text.credentials().into_iter().map(|secret| Exposure {
        label: Label::new(prompt.text.locate(secret.range.clone()), secret.kind),
        message: format!("The system prompt holds {}", secret.kind),
        identity: text[secret.range].to_owned(),
    });
    let filled = prompt.text.segments().iter().filter_map(|segment| {
        let Piece::Hole(hole) = &segment.piece else { return None };
        let name = hole.settings.iter().find(|name| secrets::is_secret_name(name))?;
        Some(Exposure {
            label: Label::new(hole.location.clone(), format!("filled from `{name}`")),
            message: format!("The system prompt is filled from the secret `{name}`"),
            identity: name.clone(),
        })
    });
    written.chain(filled).collect()
}
