//! The inputs that a prompt file declares, against those that its templates use.

use rustc_hash::FxHashSet;

use super::template::{Syntax, variables};
use super::{Kind, PromptFile, body, dotprompt, general, prompty, texts};
use crate::ir::{Data, DataValue};
use crate::source::{Literal, Span};

pub struct Inputs<'a> {
    pub declared: Vec<&'a str>,
    templates: Vec<Literal>,
    syntax: Syntax,
}

impl<'a> Inputs<'a> {
    /// `None` if the file declares no inputs, or leaves some to be declared elsewhere.
    pub fn of(kind: Kind, settings: &'a Data) -> Option<Inputs<'a>> {
        let body = |comments| vec![body(&settings.location.source.text, comments, &mut PromptFile::default())];
        let (declared, templates, syntax) = match kind {
            Kind::Prompty => {
                let mut declared = names(settings.get("inputs").or(settings.get("inputSchema"))?)?;
                declared.extend(settings.get("sample").into_iter().flat_map(keys));
                let engine = settings.get("template").map(|template| template.location.text()).unwrap_or_default();
                let syntax = if engine.contains("mustache") { Syntax::Handlebars } else { Syntax::Jinja };
                (declared, body(prompty::COMMENTS), syntax)
            }
            Kind::Dotprompt => (schema_names(settings.get("input")?)?, body(dotprompt::COMMENTS), Syntax::Handlebars),
            Kind::SemanticKernel => {
                let mut declared = names(settings.get("input_variables")?)?;
                let syntax = match settings.text_at("template_format").unwrap_or("semantic-kernel") {
                    "semantic-kernel" => Syntax::Dollar,
                    "handlebars" => Syntax::Handlebars,
                    _ => Syntax::Jinja,
                };
                declared.extend((syntax == Syntax::Dollar).then_some("input"));
                (declared, texts(settings.get("template")?), syntax)
            }
            Kind::GitHubModels | Kind::General => {
                let syntax = if kind == Kind::General { Syntax::Placeholders } else { Syntax::Jinja };
                (general_names(settings)?, general::templates(settings), syntax)
            }
            Kind::Promptfoo => {
                let prompts = settings.get("prompts")?.one_or_many().iter();
                let templates = prompts.filter_map(|prompt| prompt.get("raw").unwrap_or(prompt).literal());
                (test_names(settings)?, templates.cloned().collect(), Syntax::Jinja)
            }
            _ => return None,
        };
        Some(Inputs { declared, templates, syntax })
    }

    /// The first use of each variable that is not declared.
    pub fn undeclared(&self) -> Vec<(&str, Span)> {
        let mut seen: FxHashSet<&str> = self.declared.iter().copied().collect();
        let uses = self.templates.iter().flat_map(|template| {
            let found = variables(template.text(), self.syntax).into_iter();
            found.map(|range| (&template.text()[range.clone()], template.source_span(range)))
        });
        uses.filter(|(name, _)| seen.insert(name)).collect()
    }
}

fn keys(map: &Data) -> impl Iterator<Item = &str> {
    map.members().iter().map(|member| member.key.as_str())
}

/// Inputs as the keys of a map, the `properties` of a schema, or a list of names or of `{name: …}`.
fn names(inputs: &Data) -> Option<Vec<&str>> {
    let inputs = inputs.get("properties").unwrap_or(inputs);
    let listed = inputs.items().iter().map(|input| input.text().or(input.text_at("name")));
    Some(listed.chain(keys(inputs).map(Some)).collect::<Option<Vec<_>>>()?).filter(|names| !names.is_empty())
}

/// Picoschema writes more after a name, as in `tags?(array)`, and `(*)` for any other.
fn schema_names(input: &Data) -> Option<Vec<&str>> {
    let written = names(input.get("schema")?).filter(|names| !names.contains(&"(*)") && !names.contains(&"$ref"))?;
    let plain = written.into_iter().filter_map(|name| name.split(['?', '(']).next());
    Some(plain.map(str::trim).chain(input.get("default").into_iter().flat_map(keys)).collect())
}

fn general_names(settings: &Data) -> Option<Vec<&str>> {
    let lists =
        ["inputs", "variables", "input_variables", "inputVariables", "input_schema", "inputSchema", "arguments"];
    let mut declared: Vec<&str> = lists.iter().filter_map(|key| names(settings.get(key)?)).flatten().collect();
    declared.extend(settings.get("input").and_then(schema_names).unwrap_or_default());
    if !settings.items_at("testData").is_empty() {
        // The command line fills `input` from its argument.
        declared.extend(settings.items_at("testData").iter().flat_map(keys).chain(["input"]));
    }
    Some(declared).filter(|declared| !declared.is_empty())
}

/// promptfoo's variables, if every test is written in the file and nothing adds to them.
fn test_names(settings: &Data) -> Option<Vec<&str>> {
    let adders = ["redteam", "scenarios", "extensions", "transformVars", "storeOutputAs", "$ref"];
    if adders.iter().any(|key| settings.location.text().contains(key)) {
        return None;
    }
    let is_map = |data: &Data| matches!(data.value, DataValue::Map { .. });
    let mut declared = Vec::new();
    for test in settings.get("tests")?.one_or_many().iter().chain(settings.get("defaultTest")) {
        if !is_map(test) || test.get("path").is_some() || !test.get("vars").is_none_or(is_map) {
            return None;
        }
        declared.extend(test.get("vars").into_iter().flat_map(keys));
    }
    (!declared.is_empty()).then(|| [declared, vec!["env", "_conversation"]].concat())
}
