use rayon::prelude::*;

use super::config_file::{Reporter, has_settings};
use super::{Facts, Finding, Severity, flow};
use crate::analysis::Sink;
use crate::config::Listed;
use crate::error::Result;
use crate::ir::Data;
use crate::schema::{self, Violation, compact_size, heading};
use crate::syntax::formats;

const REPORTER: Reporter = Reporter { rule: "invalid-context" };

const COPIED: &str =
    "A request's data is copied into the context object with no validation, so a user can set its rules and flags";
const COPIED_HELP: &str =
    "Build the object in code from the fields that you need, or validate the request against the context schema first.";

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let copied = facts.flows.iter().filter(|flow| flow.sink == Sink::Context);
    let mut findings = flow::findings(copied, REPORTER.rule, Severity::Error, |_| (COPIED.into(), COPIED_HELP));
    findings.extend(against_schema(facts)?);
    Ok(findings)
}

fn against_schema(facts: &Facts) -> Result<Vec<Finding>> {
    let (workspace, Some(settings)) = (facts.workspace, &facts.config.context) else { return Ok(Vec::new()) };
    let schema = schema::configured(workspace, &settings.schema)?;
    let check_context = |context: &Data| {
        let mut findings = REPORTER.check_schema(&schema, context);
        findings.extend(settings.max_bytes.and_then(|budget| over_budget(context, budget)));
        findings
    };

    let files = Listed::new(&workspace.request.root, facts.config, &settings.files)?;
    let is_context = |path: &&str| files.contains(path) && !schema.is_written_in(path);
    let paths: Vec<&str> = workspace.target_files().map(|(_, file)| file.path.as_str()).filter(is_context).collect();
    let in_files = paths.par_iter().flat_map_iter(|path| match workspace.read(path) {
        Ok(source) if has_settings(&source) => {
            REPORTER.check_document(&source, &formats::settings(&source), check_context)
        }
        Ok(_) => Vec::new(),
        Err(cause) => vec![REPORTER.unread(path, &cause)],
    });
    let mut findings: Vec<Finding> = in_files.collect();

    for context in facts.contexts {
        findings.extend(check_context(context).into_iter().map(|mut finding| {
            finding.places.push(heading(context));
            finding
        }));
    }
    Ok(findings)
}

fn over_budget(context: &Data, budget: usize) -> Option<Finding> {
    let size = Some(compact_size(context)).filter(|&size| size > budget)?;
    let message = format!("The context takes {size} bytes, over the `max-bytes` budget of {budget}");
    let violation = Violation { location: heading(context), message, label: "too large" };
    let help = "Send only what the model needs for this turn, and let it ask a tool for the rest.";
    Some(Finding { identity: "max-bytes".to_owned(), ..REPORTER.finding(violation, help) })
}
