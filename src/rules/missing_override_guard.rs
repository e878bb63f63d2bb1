use super::evidence::{Evidence, gather, one_each};
use super::exposure::{Exposure, exposure};
use super::{Facts, Finding, Severity};
use crate::error::Result;
use crate::prompt::Prompt;

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let lacks_clause = |prompt: &&Prompt| {
        prompt.text.chars() > facts.config.max_prompt_chars && prompt.reading.understood && !prompt.reading.guard
    };
    let groups = one_each(gather(facts.prompts.iter().filter(lacks_clause), exposure));
    Ok(groups.iter().map(|evidence| finding(evidence, facts)).collect())
}

fn finding(evidence: &Evidence<Exposure>, facts: &Facts) -> Finding {
    let (label, consequence) = match evidence.strongest() {
        Exposure::Opening => ("no non-override clause in this prompt", ""),
        _ => (
            "nothing says that this cannot be overridden",
            ", so nothing tells the model to keep its rules when asked to drop them",
        ),
    };
    let message = format!("{} has no non-override clause{consequence}", evidence.subject());
    let help = format!(
        "Add a clause to every form of the prompt, such as: \"{}\" A clause lowers the odds of an override and is no \
         security boundary, so enforce what matters in code.",
        facts.lexicon.guard_clause(evidence.prompts[0].text.all()),
    );
    evidence.finding("missing-override-guard", evidence.if_high_risk(Severity::Warning), label, message, help)
}
