use super::evidence::{self, Evidence, Words};
use super::{Facts, Finding, Severity};
use crate::catalog::secrets::is_secret_name;
use crate::error::Result;
use crate::prompt::{Piece, Prompt};

const HELP: &str = "Anyone who can talk to the model can get it to repeat its prompt. Keep the credential in the code \
                    that runs the tool, out of the model's sight, and replace it if this prompt has ever been used.";

/// The strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Credential<'a> {
    /// With its kind.
    Written(&'static str),
    /// With the name of the setting.
    Filled(&'a str),
}

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    Ok(evidence::gather(facts.prompts, credentials).iter().map(finding).collect())
}

fn credentials(prompt: &Prompt) -> Vec<Words<'_, Credential<'_>>> {
    let written = prompt.text.credentials().into_iter();
    let written = written.map(|secret| Words::at(prompt, Credential::Written(secret.kind), &secret.range));
    let filled = prompt.text.segments().iter().filter_map(|segment| {
        let Piece::Hole(hole) = &segment.piece else { return None };
        let name = hole.settings.iter().find(|name| is_secret_name(name))?;
        Some(Words::at(prompt, Credential::Filled(name), &segment.range))
    });
    written.chain(filled).collect()
}

fn finding(evidence: &Evidence<Credential>) -> Finding {
    let message = match evidence.strongest() {
        Credential::Written(kind) => format!("{} holds {kind}", evidence.subject()),
        Credential::Filled(name) => format!("{} is filled from the secret `{name}`", evidence.subject()),
    };
    let label = |credential| match credential {
        Credential::Written(kind) => kind,
        Credential::Filled(_) => "filled from a secret",
    };
    evidence.finding_with_labels("secret-in-prompt", Severity::Error, label, message, HELP.to_owned())
}
