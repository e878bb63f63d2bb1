//! Which findings the config asks for: `select`, `ignore` and `per-file-ignores`.

use std::path::Path;

use crate::config::{Config, Listed, RuleSelector};
use crate::error::Result;
use crate::rules::Finding;
use crate::scan::{Scan, Suppressed};

pub fn selects(config: &Config, rule: &str) -> bool {
    let named = |selectors: &[RuleSelector]| selectors.iter().any(|one| *one != RuleSelector::All && one.matches(rule));
    let all = |selectors: &[RuleSelector]| selectors.contains(&RuleSelector::All);
    // A rule's own name counts for more than `ALL`, and `ignore` wins a tie.
    !named(&config.ignore) && (named(&config.select) || (all(&config.select) && !all(&config.ignore)))
}

/// Drops the findings of rules that are not selected. Those that `per-file-ignores` covers count as suppressed.
pub fn apply(scan: &mut Scan, root: &Path, config: &Config) -> Result<()> {
    scan.findings.retain(|finding| selects(config, finding.rule));
    scan.suppressed.retain(|suppressed| selects(config, suppressed.finding.rule));

    let mut ignores = Vec::new();
    for (pattern, rules) in &config.per_file_ignores {
        ignores.push((Listed::new(root, config, std::slice::from_ref(pattern))?, rules));
    }
    let ignored = |finding: &mut Finding| {
        let mut patterns = ignores.iter().filter(|(_, rules)| rules.iter().any(|rule| rule.matches(finding.rule)));
        patterns.any(|(pattern, _)| {
            finding.places.iter().chain([&finding.primary.location]).any(|place| pattern.contains(place.path()))
        })
    };
    let silenced = scan.findings.extract_if(.., ignored);
    scan.suppressed.extend(silenced.map(|finding| Suppressed { finding, reason: "per-file-ignores".to_owned() }));
    Ok(())
}
