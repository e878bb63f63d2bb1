//! Compiles a schema from the project's files. Nothing is fetched, and nothing is read outside the root.

use std::sync::{Arc, Mutex};

use jsonschema::{PatternOptions, Retrieve, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::documents::{Documents, id_of};
use super::effort::affordable;
use super::instance::{Place, to_json};
use super::{Loaded, Schema};
use crate::ir::{Data, DataValue};
use crate::source::{Source, paths};
use crate::syntax::data::{self, Format};

/// The address that stands for the project root. A `$ref` that climbs out of the root loses it.
const ROOT: &str = "file:///promptsieve-root/";
const PATH_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

const MAX_FILES: usize = 200;
const MAX_BACKTRACKING_STEPS: usize = 100_000;
const MAX_REFERENCES: usize = 5000;

type Read<'a> = &'a dyn Fn(&str) -> Result<Arc<Source>, String>;

/// Hands the compiler the files that have been read, and notes the one that it lacks.
#[derive(Clone, Default)]
struct Shelf(Arc<Mutex<(FilesByAddress, Option<String>)>>);

type FilesByAddress = FxHashMap<String, Value>;

impl Shelf {
    fn with<T>(&self, action: impl FnOnce(&mut FilesByAddress, &mut Option<String>) -> T) -> T {
        let (files, wanted) = &mut *self.0.lock().expect("no holder of the lock panics");
        action(files, wanted)
    }
}

impl Retrieve for Shelf {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn std::error::Error + Send + Sync>> {
        self.with(|files, wanted| {
            files.get(uri.as_str()).cloned().ok_or_else(|| {
                *wanted = Some(uri.as_str().to_owned());
                "not read yet".into()
            })
        })
    }
}

impl Schema {
    /// The error says what is wrong with the schema, and follows its name in a sentence.
    pub fn load(path: &str, read: Read) -> Loaded {
        let mut documents = Documents(vec![read_document(path, read)?]);
        let root = to_json(documents.root());
        let scalar = Data { location: documents.root().location.clone(), value: DataValue::Null };
        let shelf = Shelf::default();
        let options = jsonschema::options()
            .with_base_uri(format!("{ROOT}{}", utf8_percent_encode(path, PATH_ESCAPES)))
            .with_retriever(shelf.clone())
            .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(MAX_BACKTRACKING_STEPS))
            .should_validate_formats(true);
        while documents.0.len() <= MAX_FILES {
            if documents.0.iter().map(count_references).sum::<usize>() > MAX_REFERENCES {
                return Err(format!("has more than {MAX_REFERENCES} references"));
            }
            if affordable(&documents, &scalar).is_err() {
                return Err("has a `$ref` that expands too far to be checked".to_owned());
            }
            let built = options.build(&root);
            match (built, shelf.with(|_, wanted| wanted.take())) {
                (Ok(validator), _) => return Ok(Arc::new(Schema { validator, documents })),
                (Err(_), Some(address)) => {
                    let document = referenced(&documents, &address, read)?;
                    shelf.with(|files, _| files.insert(address, to_json(&document)));
                    documents.0.push(document);
                }
                (Err(error), None) => {
                    let place = Place::of(documents.root(), error.instance_path().as_str());
                    let line = place.filter(|place| !place.name.is_empty()).map(|place| place.data.location.line());
                    let line = line.map(|line| format!(" on line {line}")).unwrap_or_default();
                    return Err(format!("is not a valid JSON Schema{line}: {error}"));
                }
            }
        }
        Err(format!("refers to more than {MAX_FILES} files"))
    }
}

fn read_document(path: &str, read: Read) -> Result<Data, String> {
    let source = read(path).map_err(|cause| format!("cannot be read: {cause}"))?;
    let document = data::parse(Format::of(path).unwrap_or(Format::Json), &source);
    match document.error {
        Some(error) => Err(format!("does not parse on line {}: {}", source.line_of(error.span.start), error.message)),
        None => document.roots.into_iter().next().ok_or_else(|| "is empty".to_owned()),
    }
}

fn referenced(documents: &Documents, address: &str, read: Read) -> Result<Data, String> {
    let decoded = percent_decode_str(address).decode_utf8_lossy();
    let outside = || "has a `$ref` that leads outside the project".to_owned();
    if let Some(path) = decoded.strip_prefix(ROOT) {
        let path = paths::join("", path).ok_or_else(outside)?;
        return read_document(&path, read).map_err(|cause| format!("has a `$ref` to {path}, which {cause}"));
    }
    if decoded.starts_with("file:") {
        return Err(outside());
    }
    // Under an `$id` on the web, a relative `$ref` looks remote but means the file beside the schema.
    let beside = documents.0.iter().find_map(|document| {
        let folder = paths::folder_of(id_of(document)?);
        let path = paths::join(paths::folder_of(document.location.path()), decoded.strip_prefix(folder)?)?;
        read_document(&path, read).ok()
    });
    beside.ok_or_else(|| format!("refers to the remote {address}, which is never fetched: save a copy in the project"))
}

fn count_references(data: &Data) -> usize {
    usize::from(data.get("$ref").is_some()) + data.children().map(count_references).sum::<usize>()
}
