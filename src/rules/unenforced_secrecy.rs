use super::evidence::{Evidence, demanded, gather};
use super::{Facts, Finding, Severity};
use crate::catalog::lexicon::Topic;
use crate::error::Result;

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let unchecked = facts.prompts.iter().filter(|prompt| !prompt.output_checked);
    Ok(gather(unchecked, |prompt| demanded(prompt, &prompt.reading.secrecy)).iter().map(finding).collect())
}

fn finding(evidence: &Evidence<Topic>) -> Finding {
    let message =
        format!("{} {}, but no code checks the model's output", evidence.subject(), label(evidence.strongest()));
    let help = "Assume that the prompt will be read, and take out what must stay private. To catch a leak, compare each \
                reply with the prompt in code before it is sent.";
    evidence.finding_with_labels(
        "unenforced-secrecy",
        evidence.if_high_risk(Severity::Warning),
        label,
        message,
        help.into(),
    )
}

fn label(topic: Topic) -> &'static str {
    if topic == Topic::CoverUp { "asks to cover something up" } else { "asks not to be revealed" }
}
