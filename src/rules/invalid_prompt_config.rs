use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::config_file::{Reporter, has_settings};
use super::{Facts, Finding};
use crate::config::Listed;
use crate::error::Result;
use crate::ir::Data;
use crate::schema::{self, Loaded, Schema, Violation, did_you_mean};
use crate::source::words::Word;
use crate::source::{Location, Source, paths};
use crate::syntax::data::{Document, trailing_comma};
use crate::syntax::formats::{self, Inputs, Kind};
use crate::workspace::{File, Workspace};

const REPORTER: Reporter = Reporter { rule: "invalid-prompt-config" };

/// Keys that make any config file with its own `$schema` a prompt config.
const MODEL_KEYS: &[&str] = &["messages", "prompt", "prompts", "temperature", "model"];

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let workspace = facts.workspace;
    let mut checker = Checker {
        workspace,
        configured: Vec::new(),
        prompt_paths: facts.prompts.iter().flat_map(|prompt| &prompt.parts).map(|part| part.location.path()).collect(),
        loaded: Mutex::default(),
    };
    for entry in &facts.config.schemas {
        checker.configured.push((
            Listed::new(&workspace.request.root, facts.config, &entry.files)?,
            schema::configured(workspace, &entry.schema)?,
        ));
    }
    Ok(Vec::from_iter(workspace.target_files())
        .into_par_iter()
        .flat_map_iter(|(_, file)| checker.check_file(file))
        .collect())
}

struct Checker<'a> {
    workspace: &'a Workspace,
    configured: Vec<(Listed<'a>, Arc<Schema>)>,
    prompt_paths: FxHashSet<&'a str>,
    /// The schemas that files name for themselves, each compiled once.
    loaded: Mutex<FxHashMap<String, Arc<OnceLock<Loaded>>>>,
}

impl Checker<'_> {
    fn check_file(&self, file: &File) -> Vec<Finding> {
        let path = file.path.as_str();
        let governs = |(files, schema): &&(Listed, Arc<Schema>)| files.contains(path) && !schema.is_written_in(path);
        let mut schemas: Vec<_> = self.configured.iter().filter(governs).map(|(_, schema)| schema.clone()).collect();
        let may_be_config =
            file.kind.language().is_none() && (file.is_anchored || file.words.contains(&Word::of("schema")));
        if !(may_be_config || !schemas.is_empty() || self.prompt_paths.contains(path)) {
            return Vec::new();
        }
        let source = match self.workspace.read(path) {
            Ok(source) if has_settings(&source) => source,
            Err(cause) if !schemas.is_empty() && !file.may_hold_prompt() => return vec![REPORTER.unread(path, &cause)],
            _ => return Vec::new(),
        };
        let kind = Kind::of(&source);
        if kind.is_none() && schemas.is_empty() && !source.text.contains("$schema") && !source.text.contains("#:schema")
        {
            return Vec::new();
        }
        let mut document = formats::settings(&source);
        let kind = kind.filter(|kind| kind.is_certain(&source, &document));
        let mut findings = Vec::new();
        if (kind.is_some() || self.is_prompt_config(path, &document))
            && let Some((written, location)) = schema::local_reference(&source, &document)
        {
            match self.load_beside(&source, &written) {
                Ok(schema) => schemas.push(schema),
                Err(cause) => findings.push(broken_reference(location, &cause)),
            }
        }
        if kind.is_none() && schemas.is_empty() {
            return findings;
        }
        if kind.is_some() {
            document.error = document.error.or_else(|| trailing_comma(&source));
        }
        findings.extend(REPORTER.check_document(&source, &document, |root| check_root(root, kind, &schemas)));
        findings
    }

    fn is_prompt_config(&self, path: &str, document: &Document) -> bool {
        self.prompt_paths.contains(path)
            || path.to_lowercase().contains("prompt")
            || document.roots.iter().any(|root| MODEL_KEYS.iter().any(|key| root.get(key).is_some()))
    }

    fn load_beside(&self, source: &Source, written: &str) -> Loaded {
        let path = paths::join(paths::folder_of(&source.path), written).filter(|_| !written.starts_with('/'));
        let path = path.ok_or("lies outside the project")?;
        let slot = self.loaded.lock().expect("no holder of the lock panics").entry(path.clone()).or_default().clone();
        slot.get_or_init(|| Schema::load(&path, &|path| self.workspace.read(path))).clone()
    }
}

fn check_root(root: &Data, kind: Option<Kind>, schemas: &[Arc<Schema>]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = schemas.iter().flat_map(|schema| REPORTER.check_schema(schema, root)).collect();
    let Some(kind) = kind else { return findings };
    // A project that has a schema for its own files has said what they may hold.
    if kind != Kind::General || schemas.is_empty() {
        let help =
            format!("Correct it to fit the {} format. A wrong setting is refused or ignored at run time.", kind.name());
        let taken: FxHashSet<Location> = findings.iter().map(|finding| finding.primary.location.clone()).collect();
        let new = schema::check_format(kind, root).into_iter().filter(|violation| !taken.contains(&violation.location));
        findings.extend(new.map(|violation| REPORTER.finding(violation, &help)));
    }
    if let Some(inputs) = Inputs::of(kind, root) {
        findings.extend(inputs.undeclared().into_iter().take(schema::MAX_VIOLATIONS).map(|(name, span)| {
            let hint = did_you_mean(name, inputs.declared.iter().copied());
            let message = format!("The template uses `{name}`, which is not among its inputs{hint}");
            let violation = Violation { location: root.location.source.at(span), message, label: "undeclared" };
            REPORTER
                .finding(violation, "Declare the input or correct the name, or the model may get a gap in its place.")
        }));
    }
    findings
}

fn broken_reference(location: Location, cause: &str) -> Finding {
    let message = format!("The schema that this file names {cause}");
    let help = "Name a valid JSON Schema inside the project, by its path from this file.";
    REPORTER.finding(Violation { location, message, label: "unusable schema" }, help)
}
