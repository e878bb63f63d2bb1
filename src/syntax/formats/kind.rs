//! Which format a file is in.

use super::promptfoo::looks_like_chat;
use crate::ir::Data;
use crate::source::{Source, paths};
use crate::syntax::data::{Document, Format, plain_name};
use crate::syntax::front_matter::FrontMatter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Prompty,
    Dotprompt,
    GitHubModels,
    Promptfoo,
    /// A list of messages with `{{variables}}`, as promptfoo loads with `file://`.
    Chat,
    /// `agents.yaml`, which holds agents by name.
    CrewAgents,
    /// `tasks.yaml`.
    CrewTasks,
    /// `agents/<name>.jsonc`.
    CrewAgent,
    /// `crew.jsonc`.
    Crew,
    SemanticKernel,
    /// `skprompt.txt`, a template with no settings.
    SemanticKernelText,
    Modelfile,
    /// `*.prompt.json` and the like, which belong to no one tool.
    General,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Prompty => "Prompty",
            Kind::Dotprompt => "Dotprompt",
            Kind::GitHubModels => "GitHub Models",
            Kind::Promptfoo => "promptfoo",
            Kind::Chat => "chat template",
            Kind::CrewAgents | Kind::CrewTasks | Kind::CrewAgent | Kind::Crew => "CrewAI",
            Kind::SemanticKernel | Kind::SemanticKernelText => "Semantic Kernel",
            Kind::Modelfile => "Modelfile",
            Kind::General => "prompt config",
        }
    }

    pub fn of(source: &Source) -> Option<Kind> {
        let (text, format) = (source.text.as_str(), Format::of(&source.path));
        let by_content = || match format? {
            Format::Yaml | Format::Json if looks_like_chat(text) && text.contains("{{") => Some(Kind::Chat),
            Format::Yaml => yaml_kind(&source.path, text),
            Format::Json => json_kind(&source.path, text),
            _ => None,
        };
        match Kind::by_name(&source.path) {
            // Plain text is often saved as `.prompt` too.
            Some(Kind::Dotprompt) if FrontMatter::of(text).inside.is_none() && !text.contains("role ") => None,
            Some(Kind::General) if format == Some(Format::Yaml) && is_github_prompt(text) => Some(Kind::GitHubModels),
            Some(Kind::General) => by_content().filter(|kind| *kind == Kind::SemanticKernel).or(Some(Kind::General)),
            None => by_content(),
            named => named,
        }
    }

    /// Whether the file must be in this format, and does not merely share some words with it.
    /// A prompt is taken from a look-alike too, but its settings are not judged.
    pub fn is_certain(self, source: &Source, settings: &Document) -> bool {
        let name = plain_name(&source.path);
        let has_entry_with = |keys: &[&str]| {
            let mut entries = settings.roots.iter().flat_map(Data::members);
            settings.error.is_some() || entries.any(|entry| keys.iter().any(|key| entry.data.get(key).is_some()))
        };
        match self {
            Kind::CrewAgents => name.contains("agents") && has_entry_with(&["backstory", "goal"]),
            Kind::CrewTasks => has_entry_with(&["expected_output"]),
            Kind::CrewAgent => is_in_agents(&source.path) && name.ends_with(".jsonc"),
            Kind::Crew => name.ends_with(".jsonc"),
            // A file that is itself a template is not yet YAML.
            Kind::SemanticKernel | Kind::Promptfoo => settings.error.is_none() || !source.text.contains("{{-"),
            Kind::SemanticKernelText | Kind::Modelfile | Kind::Chat => false,
            Kind::Prompty | Kind::Dotprompt | Kind::GitHubModels | Kind::General => true,
        }
    }

    pub(super) fn by_name(path: &str) -> Option<Kind> {
        let name = plain_name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        match extension {
            "prompty" => Some(Kind::Prompty),
            "prompt" => Some(Kind::Dotprompt),
            "txt" if stem == "skprompt" => Some(Kind::SemanticKernelText),
            "json" | "jsonc" | "yaml" | "yml" if stem.contains("promptfooconfig") => Some(Kind::Promptfoo),
            "json" | "jsonc" | "yaml" | "yml" | "toml" if stem.ends_with(".prompt") => Some(Kind::General),
            "modelfile" => Some(Kind::Modelfile),
            "py" | "js" | "jsx" | "ts" | "tsx" | "go" | "rs" | "java" | "cs" | "md" | "mdx" | "json" | "html"
            | "vue" | "svelte" => None,
            _ => {
                let rest = name.strip_prefix("modelfile")?;
                (rest.is_empty() || rest.starts_with(['.', '-', '_'])).then_some(Kind::Modelfile)
            }
        }
    }
}

fn is_github_prompt(text: &str) -> bool {
    ["modelParameters:", "testData:", "evaluators:", "responseFormat:"].iter().any(|key| has_top_key(text, key))
}

fn yaml_kind(path: &str, text: &str) -> Option<Kind> {
    let name = plain_name(path);
    let agent_keys = ["role:", "goal:", "backstory:"].iter().filter(|key| text.contains(**key)).count();
    if is_semantic_kernel(text) {
        Some(Kind::SemanticKernel)
    } else if text.contains("promptfoo.dev/config-schema") || is_promptfoo_eval(text) {
        Some(Kind::Promptfoo)
    } else if agent_keys == 3 || (agent_keys == 2 && name.starts_with("agents.")) {
        Some(Kind::CrewAgents)
    } else {
        (name.starts_with("tasks.") && text.contains("expected_output:")).then_some(Kind::CrewTasks)
    }
}

fn is_promptfoo_eval(text: &str) -> bool {
    ["prompts:", "providers:", "tests:"].iter().all(|key| has_top_key(text, key))
}

/// LangChain's prompt files have a `template` too, and say so with `_type`.
fn is_semantic_kernel(text: &str) -> bool {
    let is_template = has_top_key(text, "template:")
        && !has_top_key(text, "_type:")
        && (["execution_settings:", "template_format:", "output_variable:"].iter().any(|key| has_top_key(text, key))
            || text.contains("<message role")
            || text.contains("{{$"));
    is_template || (has_top_key(text, "instructions:") && text.contains("type: chat_completion_agent"))
}

fn json_kind(path: &str, text: &str) -> Option<Kind> {
    if plain_name(path).starts_with("crew.json") && text.contains("\"agents\"") && text.contains("\"tasks\"") {
        Some(Kind::Crew)
    } else {
        let is_agent = text.contains("\"goal\"")
            && (text.contains("\"backstory\"") || (is_in_agents(path) && plain_name(path).ends_with(".jsonc")));
        is_agent.then_some(Kind::CrewAgent)
    }
}

fn is_in_agents(path: &str) -> bool {
    paths::name_of(paths::folder_of(path)).eq_ignore_ascii_case("agents")
}

fn has_top_key(text: &str, key: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), key).any(|at| at == 0 || text.as_bytes()[at - 1] == b'\n')
}
