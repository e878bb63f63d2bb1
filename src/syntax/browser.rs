//! The conventions by which JavaScript projects tell browser code from server code.

use std::sync::Arc;

use super::tags::Tag;
use super::{Module, Part, data};
use crate::ir::{Data, DataValue, Expr, Id, Unit};
use crate::source::words::{Word, Words};
use crate::source::{Location, Source, Span, paths};

pub enum Side {
    /// With what shows it.
    Browser(Span),
    Server,
}

const SERVER_MODULES: &[&str] =
    &["server-only", "next/server", "next/headers", "express", "fs", "child_process", "electron"];

/// Where a file runs, if the file itself says.
pub fn side_of(module: &Module) -> Option<Side> {
    let (unit, path) = (&module.top, &module.source.path);
    let directive = |wanted: &str| unit.directives.iter().find(|&&id| unit.text(id) == Some(wanted));
    if module.client {
        return Some(Side::Browser(module.source.line_span(1)));
    }
    if let Some(&directive) = directive("use client") {
        return Some(Side::Browser(unit.span(directive)));
    }
    let imports_server =
        importing_parts(module).flat_map(|part| &module.unit(part).nodes).any(|node| match &node.expr {
            Expr::Import(name) => {
                (SERVER_MODULES.contains(&&**name) || name.starts_with("node:")) && !unit.type_imports.contains(name)
            }
            _ => false,
        });
    let stem = paths::stem_of(path);
    (directive("use server").is_some() || imports_server || stem.ends_with(".server") || stem == "+server")
        .then_some(Side::Server)
}

/// The parts of a file that may import a module.
pub fn importing_parts(module: &Module) -> impl Iterator<Item = Part> {
    ["import", "require"].into_iter().flat_map(|keyword| module.parts_with(keyword))
}

/// Whether a node is in a stretch of a browser's file that stays on the server.
pub fn is_server_code(module: &Module, unit: &Unit, id: Id) -> bool {
    module.server_part.is_some_and(|part| part.contains(unit.span(id)))
}

/// A hint, for the order in which files are tried.
pub fn looks_like_browser_code(words: &Words) -> bool {
    ["use", "client"].iter().all(|word| words.contains(&Word::of(word)))
}

/// The words that an import of this file must have in it.
pub fn imported_as(path: &str) -> impl Iterator<Item = &str> {
    let name =
        if paths::stem_of(path) == "index" { paths::name_of(paths::folder_of(path)) } else { paths::stem_of(path) };
    name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

pub fn may_load_scripts(path: &str) -> bool {
    matches!(paths::extension_of(path).as_str(), "html" | "htm") || paths::name_of(path) == "manifest.json"
}

/// The scripts that a page or an extension's manifest names, each as the paths that it may mean.
pub fn scripts_loaded_by(source: &Arc<Source>) -> Vec<(Vec<String>, Location)> {
    let mut named: Vec<(String, Location)> = Vec::new();
    if source.text.contains("\"manifest_version\"") {
        data::parse(data::Format::Json, source).roots.iter().for_each(|root| texts_in(root, &mut named));
    }
    for (at, _) in source.text.match_indices('<') {
        let address = Tag::at(&source.text, at, "script").and_then(|tag| tag.attribute("src"));
        named.extend(address.map(|address| (address.to_owned(), source.at(at..at + "<script".len()))));
    }
    let candidates = |address: &str| {
        let address = address.split(['?', '#']).next().unwrap_or(address);
        // An absolute address starts at a folder that is served, which may be any above the page.
        let folders = paths::folders_above(&source.path).take(if address.starts_with('/') { usize::MAX } else { 1 });
        folders.filter_map(|folder| paths::join(folder, address)).collect()
    };
    named.into_iter().map(|(address, location)| (candidates(&address), location)).collect()
}

fn texts_in(data: &Data, texts: &mut Vec<(String, Location)>) {
    match &data.value {
        DataValue::Text(literal) => texts.push((literal.text().to_owned(), data.location.clone())),
        _ => data.children().for_each(|child| texts_in(child, texts)),
    }
}
