//! The schemas under `rules/schemas`, one for each prompt format.

use std::sync::{Arc, LazyLock, OnceLock};

use super::check::{Manner, check};
use super::{Schema, Violation};
use crate::catalog;
use crate::ir::{Data, DataValue};
use crate::source::{Source, paths};
use crate::syntax::formats::Kind;

/// Compiled when a file first needs it.
type Slot = OnceLock<Arc<Schema>>;

static SCHEMAS: LazyLock<Vec<(&str, Slot)>> =
    LazyLock::new(|| catalog::files_in("schemas").map(|(name, _)| (name, OnceLock::new())).collect());

/// What a file's own tool would refuse or misread in its settings.
pub fn check_format(kind: Kind, settings: &Data) -> Vec<Violation> {
    let Some((name, schema)) = SCHEMAS.iter().find(|(name, _)| Some(*name) == schema_name(kind)) else {
        return Vec::new();
    };
    let schema = schema.get_or_init(|| {
        Schema::load(&format!("{name}.yaml"), &read).unwrap_or_else(|cause| panic!("the schema {name} {cause}"))
    });
    let mut settings = settings.clone();
    read_as_tool(kind, &mut settings);
    check(schema, &settings, Manner::Forgiving)
}

fn schema_name(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Prompty => Some("prompty"),
        Kind::Dotprompt => Some("dotprompt"),
        Kind::GitHubModels => Some("github-models"),
        Kind::Promptfoo => Some("promptfoo"),
        Kind::CrewAgents => Some("crewai-agents"),
        Kind::CrewTasks => Some("crewai-tasks"),
        Kind::CrewAgent => Some("crewai-agent"),
        Kind::Crew => Some("crewai-crew"),
        Kind::SemanticKernel => Some("semantic-kernel"),
        Kind::General => Some("prompt"),
        Kind::SemanticKernelText | Kind::Modelfile | Kind::Chat => None,
    }
}

fn read(path: &str) -> Result<Arc<Source>, String> {
    let file = catalog::files_in("schemas").find(|(name, _)| *name == paths::stem_of(path));
    file.map(|(_, text)| Source::new(path, text)).ok_or_else(|| "it is not built in".to_owned())
}

/// Leaves out keys with no value, and makes unknown what the tool fills in or converts as it loads.
fn read_as_tool(kind: Kind, data: &mut Data) {
    let is_reference = kind == Kind::Promptfoo && data.get("$ref").is_some();
    if is_reference || data.text().is_some_and(|text| is_converted(kind, text)) {
        data.value = DataValue::Unknown;
    }
    match &mut data.value {
        DataValue::List(items) => items.iter_mut().for_each(|item| read_as_tool(kind, item)),
        DataValue::Map { members, .. } => {
            members.retain(|member| !matches!(member.data.value, DataValue::Null));
            members.iter_mut().for_each(|member| read_as_tool(kind, &mut member.data));
        }
        _ => {}
    }
}

fn is_converted(kind: Kind, text: &str) -> bool {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let is_old_boolean = is_among(&["yes", "no", "on", "off"]);
    match kind {
        Kind::Prompty | Kind::SemanticKernel | Kind::General => text.starts_with("${") || is_old_boolean,
        Kind::Promptfoo => text.starts_with("file://") || text.starts_with("{{"),
        Kind::CrewAgents | Kind::CrewTasks | Kind::CrewAgent | Kind::Crew => {
            is_old_boolean || is_among(&["true", "false"]) || text.parse::<f64>().is_ok()
        }
        _ => false,
    }
}
