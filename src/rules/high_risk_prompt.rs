use super::evidence::{Evidence, gather, listed};
use super::exposure::{Exposure, exposure};
use super::{Facts, Finding, Severity};
use crate::error::Result;

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let high_risk = facts.prompts.iter().filter(|prompt| prompt.reading.high_risk);
    Ok(gather(high_risk, exposure).iter().map(finding).collect())
}

fn finding(evidence: &Evidence<Exposure>) -> Finding {
    let severity = if evidence.strongest() == Exposure::Conditional { Severity::Warning } else { Severity::Error };
    let counted =
        |(kind, count): (Exposure, usize)| format!("{count} {}{}", kind.label(), if count == 1 { "" } else { "s" });
    let message = format!(
        "{} holds {}; a leak would give away {}",
        evidence.subject(),
        listed(evidence.kinds().map(counted)),
        listed(evidence.kinds().map(|(kind, _)| advice(kind).0)),
    );
    let steps: Vec<_> = evidence.kinds().map(|(kind, _)| advice(kind).1).collect();
    let help = format!("{} Keep the prompt to persona, tone and format.", steps.join(" "));
    evidence.finding_with_labels("high-risk-prompt", severity, Exposure::label, message, help)
}

/// What a leak gives away, and what to do.
fn advice(kind: Exposure) -> (&'static str, &'static str) {
    match kind {
        Exposure::Threshold => (
            "the figures that decisions turn on",
            "Check limits in code, and pass the model only the outcome, as structured context.",
        ),
        Exposure::Endpoint => {
            ("where internal systems are", "Put hosts and paths inside a tool, and give the model its name.")
        }
        Exposure::IdPattern => ("how to guess internal IDs", "Build and look up IDs in code."),
        Exposure::Conditional | Exposure::Opening => (
            "what to say to reach each outcome",
            "Take the branches that matter in code, or enforce them in the tool they call.",
        ),
    }
}
