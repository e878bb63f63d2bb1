//! What a context schema lets through.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::documents::{Documents, id_of};
use super::instance::{heading, joined};
use crate::catalog::secrets;
use crate::ir::{Data, DataValue};
use crate::source::{Location, words};

/// Formats that limit a string's length by themselves.
const SHORT_FORMATS: &[&str] = &["date", "time", "date-time", "duration", "uuid", "ipv4", "ipv6"];
/// What a pattern has in place of the hidden characters, or for a digest.
const MASKS: &[&str] =
    &["\\*", "[*", "*]", "•", "●", "＊", "x{", "X{", "#{", "xxx", "XXX", "REDACTED", "redacted", "{64}"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looseness {
    UnknownKeys,
    AnyValue,
    UnboundedNumber,
    UnboundedString,
    UnboundedList,
    Credential,
    PersonalData,
    NoVersion,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PersonalNames {
    endings: Vec<String>,
    masked: Vec<String>,
}

static PERSONAL: LazyLock<PersonalNames> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rules/personal-data.toml")).expect("the built-in data is valid")
});

/// Each looseness, with its place in the schema and the name of its field.
pub fn review(documents: &Documents) -> Vec<(Location, Looseness, String)> {
    let mut reviewer = Reviewer { documents, visited: FxHashSet::default(), found: Vec::new() };
    let root = Field { name: String::new(), key: "", location: heading(documents.root()) };
    reviewer.visit(documents.root(), &[], &root);
    if !has_version(documents) {
        reviewer.found.push((root.location, Looseness::NoVersion, root.name));
    }
    let mut seen = FxHashSet::default();
    reviewer.found.retain(|(location, looseness, _)| seen.insert((location.clone(), *looseness as u8)));
    reviewer.found
}

struct Field<'a> {
    name: String,
    /// The last key in the name.
    key: &'a str,
    location: Location,
}

/// Subschemas that a value must satisfy together.
struct Demands<'a>(Vec<&'a Data>);

impl<'a> Demands<'a> {
    fn all(&self, keyword: &str) -> Vec<&'a Data> {
        self.0.iter().filter_map(|schema| schema.get(keyword)).collect()
    }

    fn has(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| !self.all(keyword).is_empty())
    }

    fn texts(&self, keyword: &str) -> impl Iterator<Item = &'a str> {
        self.all(keyword).into_iter().flat_map(Data::one_or_many).filter_map(Data::text)
    }
}

struct Reviewer<'a> {
    documents: &'a Documents,
    visited: FxHashSet<*const Data>,
    found: Vec<(Location, Looseness, String)>,
}

impl<'a> Reviewer<'a> {
    fn visit(&mut self, schema: &'a Data, inherited: &[&'a Data], field: &Field<'a>) {
        if !self.visited.insert(schema) {
            return;
        }
        let own = Demands(self.documents.expand(schema, &["allOf"]));
        let demands = Demands([&own.0, inherited].concat());
        if demands.has(&["const", "enum"]) || demands.0.iter().any(|schema| is_false(schema)) {
            return;
        }
        let alternatives: Vec<_> = ["anyOf", "oneOf"].iter().flat_map(|keyword| own.all(keyword)).collect();
        if !alternatives.is_empty() {
            return alternatives.into_iter().flat_map(Data::items).for_each(|one| self.visit(one, &demands.0, field));
        }
        let mut types: Vec<&str> = demands.texts("type").collect();
        if types.is_empty() && demands.has(&["properties"]) {
            types.push("object");
        }
        let is_scalar = |name: &&str| ["string", "number", "integer"].contains(name);
        let exposed =
            (types.is_empty() || types.iter().any(is_scalar)).then(|| exposure(field.key, &demands)).flatten();
        let mut loose = exposed.or(types.is_empty().then_some(Looseness::AnyValue));
        for name in types {
            let found = match name {
                "object" => self.visit_object(&demands, field),
                "array" => self.visit_list(&demands, field),
                "string" => (!is_short(&demands)).then_some(Looseness::UnboundedString),
                "number" | "integer" => (!is_in_range(&demands)).then_some(Looseness::UnboundedNumber),
                _ => None,
            };
            loose = loose.or(found);
        }
        self.found.extend(loose.map(|loose| (field.location.clone(), loose, field.name.clone())));
    }

    fn visit_object(&mut self, demands: &Demands<'a>, field: &Field<'a>) -> Option<Looseness> {
        let declared = [demands.all("properties"), demands.all("patternProperties")].concat();
        for member in declared.iter().flat_map(|properties| properties.members()) {
            let twins = declared.iter().take_while(|_| declared.len() > 1).filter_map(|other| other.get(&member.key));
            let twins: Vec<_> = twins.flat_map(|twin| self.documents.expand(twin, &["allOf"])).collect();
            let location = member.key_location.clone();
            self.visit(
                &member.data,
                &twins,
                &Field { name: joined(&field.name, &member.key), key: &member.key, location },
            );
        }
        let others = [demands.all("additionalProperties"), demands.all("unevaluatedProperties")].concat();
        if others.iter().any(|schema| is_false(schema)) {
            return None;
        }
        // A map of bounded size, whose values have a schema, is closed enough.
        let Some(values) = others.iter().find(|schema| !schema.members().is_empty()) else {
            return Some(Looseness::UnknownKeys);
        };
        self.visit(values, &[], &Field { name: joined(&field.name, "*"), key: field.key, location: heading(values) });
        (!demands.has(&["maxProperties", "propertyNames"])).then_some(Looseness::UnknownKeys)
    }

    fn visit_list(&mut self, demands: &Demands<'a>, field: &Field<'a>) -> Option<Looseness> {
        let items = [demands.all("items"), demands.all("prefixItems")].concat();
        for schema in items.iter().flat_map(|items| items.one_or_many()) {
            self.visit(
                schema,
                &[],
                &Field { name: format!("{}[]", field.name), key: field.key, location: heading(schema) },
            );
        }
        let is_tuple = items.iter().chain(&demands.all("additionalItems")).any(|schema| is_false(schema));
        let is_set = demands.has(&["uniqueItems"]) && items.iter().any(|schema| schema.get("enum").is_some());
        if items.is_empty() {
            return Some(Looseness::AnyValue);
        }
        (!is_tuple && !is_set && !demands.has(&["maxItems"])).then_some(Looseness::UnboundedList)
    }
}

fn is_false(schema: &Data) -> bool {
    matches!(schema.value, DataValue::Bool(false))
}

fn is_in_range(demands: &Demands) -> bool {
    demands.has(&["minimum", "exclusiveMinimum"]) && demands.has(&["maximum", "exclusiveMaximum"])
}

/// Whether a string cannot carry free text of any length.
fn is_short(demands: &Demands) -> bool {
    let is_tight = |pattern: &str| {
        let open_runs = pattern.replace("\\.", "");
        pattern.starts_with('^') && pattern.ends_with('$') && !open_runs.contains(".*") && !open_runs.contains(".+")
    };
    demands.has(&["maxLength"])
        || demands.texts("format").any(|format| SHORT_FORMATS.contains(&format))
        || demands.texts("pattern").any(is_tight)
}

fn exposure(key: &str, demands: &Demands) -> Option<Looseness> {
    let words = format!(" {}", words::split(key).join(" "));
    let ends_in = |ending: &String| {
        let ending = if ending.is_ascii() { format!(" {ending}") } else { ending.clone() };
        [words.as_str(), words.trim_end_matches('s')].iter().any(|words| words.ends_with(&ending))
    };
    let says_masked = PERSONAL.masked.iter().any(|word| words.contains(word.as_str()));
    if demands.texts("pattern").any(|pattern| says_masked || MASKS.iter().any(|mask| pattern.contains(mask))) {
        None
    } else if secrets::is_secret_name(key) {
        Some(Looseness::Credential)
    } else {
        let is_email = demands.texts("format").any(|format| format.ends_with("email"));
        (is_email || PERSONAL.endings.iter().any(ends_in)).then_some(Looseness::PersonalData)
    }
}

/// A version as a keyword, as a field of the context, or in the `$id`.
fn has_version(documents: &Documents) -> bool {
    let root = documents.root();
    let is_version = |key: &str| {
        let words = words::split(key);
        let is_filler = |word: &String| ["x", "schema", "context", "ctx", "api", "format"].contains(&word.as_str());
        words.iter().filter(|word| !is_filler(word)).eq(["version"].iter()) || key.contains("版本")
    };
    let is_numbered = |part: &str| part.strip_prefix('v').unwrap_or(part).parse::<u32>().is_ok();
    root.members().iter().map(|member| member.key.as_str()).chain(documents.known_keys(root)).any(is_version)
        || id_of(root).is_some_and(|id| id.split(['/', '.', '-', '_', ':', '@']).any(is_numbered))
}
