//! The files of a schema as they are written, and the way from one subschema to another.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use crate::ir::Data;
use crate::source::paths;

/// The keywords whose subschemas judge the same value as the schema that holds them.
pub const IN_PLACE: &[&str] = &["allOf", "anyOf", "oneOf", "then", "else"];

/// The root's file comes first.
pub struct Documents(pub Vec<Data>);

impl Documents {
    pub fn root(&self) -> &Data {
        &self.0[0]
    }

    pub fn file(&self, path: &str) -> Option<&Data> {
        self.0.iter().find(|document| document.location.path() == path)
    }

    /// What a subschema's `$ref` names.
    pub fn target(&self, schema: &Data) -> Option<&Data> {
        let reference = ["$ref", "$dynamicRef", "$recursiveRef"].iter().find_map(|keyword| schema.text_at(keyword))?;
        let reference = percent_decode_str(reference).decode_utf8_lossy();
        let (address, fragment) = reference.split_once('#').unwrap_or((&reference, ""));
        let path = schema.location.path();
        let resource = if address.is_empty() {
            self.file(path)?
        } else {
            let by_path = paths::join(paths::folder_of(path), address).and_then(|path| self.file(&path));
            let has_id = |schema: &Data| id_of(schema).is_some_and(|id| id.trim_end_matches('#').ends_with(address));
            by_path.or_else(|| self.0.iter().find_map(|document| find(document, &has_id)))?
        };
        if fragment.is_empty() || fragment.starts_with('/') {
            return steps(fragment).try_fold(resource, |schema, step| child(schema, &step));
        }
        let old_style = |schema: &Data| id_of(schema)?.strip_prefix('#').map(|anchor| anchor == fragment);
        let is_anchor =
            |schema: &Data| schema.text_at("$anchor").or(schema.text_at("$dynamicAnchor")) == Some(fragment);
        find(resource, &|schema| is_anchor(schema) || old_style(schema) == Some(true))
    }

    /// Every value on a validator's way to a keyword, from the root on.
    pub fn trail(&self, evaluation_path: &str) -> Vec<(String, &Data)> {
        let mut trail = Vec::new();
        let mut at = self.root();
        for step in steps(evaluation_path) {
            let next = if matches!(step.as_str(), "$ref" | "$dynamicRef" | "$recursiveRef") {
                self.target(at)
            } else {
                child(at, &step)
            };
            trail.push((step, at));
            let Some(next) = next else { break };
            at = next;
        }
        trail
    }

    /// The schema and all that it takes in through `$ref` and the given keywords.
    pub fn expand<'a>(&'a self, schema: &'a Data, keywords: &[&str]) -> Vec<&'a Data> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![schema], FxHashSet::default());
        while let Some(schema) = pending.pop() {
            if seen.insert(std::ptr::from_ref(schema)) {
                found.push(schema);
                pending.extend(self.target(schema));
                pending.extend(keywords.iter().filter_map(|keyword| schema.get(keyword)).flat_map(Data::one_or_many));
            }
        }
        found
    }

    /// The keys that a schema names for its object.
    pub fn known_keys<'a>(&'a self, schema: &'a Data) -> Vec<&'a str> {
        let properties = self.expand(schema, IN_PLACE).into_iter().filter_map(|schema| schema.get("properties"));
        properties.flat_map(Data::members).map(|member| member.key.as_str()).collect()
    }
}

pub fn id_of(schema: &Data) -> Option<&str> {
    schema.text_at("$id").or(schema.text_at("id"))
}

/// The steps of a JSON Pointer.
pub fn steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"))
}

fn child<'a>(data: &'a Data, step: &str) -> Option<&'a Data> {
    data.get(step).or_else(|| data.items().get(step.parse::<usize>().ok()?))
}

/// The first value, at any depth, that passes the test.
pub fn find<'a>(data: &'a Data, test: &dyn Fn(&Data) -> bool) -> Option<&'a Data> {
    if test(data) { Some(data) } else { data.children().find_map(|child| find(child, test)) }
}
