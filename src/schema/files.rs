//! Which schema governs which file.

use super::Schema;
use crate::disk;
use crate::error::{Error, Result};
use crate::source::{Location, Source};
use crate::syntax::data::Document;
use crate::workspace::Workspace;

/// Loads a schema that the config names. If it is broken, the scan cannot do its job.
pub fn configured(workspace: &Workspace, written: &str) -> Result<std::sync::Arc<Schema>> {
    let request = &workspace.request;
    let file = disk::join(&request.config.folder, written);
    let loaded = if written.contains("://") {
        Err("is remote, and is never fetched: save a copy in the project".to_owned())
    } else if file.starts_with(&request.root) {
        Schema::load(&disk::relative(&request.root, &file), &|path| workspace.read(path))
    } else {
        Err("lies outside the project".to_owned())
    };
    loaded.map_err(|cause| Error(format!("the schema {written} {cause}")))
}

/// The schema that a file names for itself, by a `$schema` key or an editor's comment, unless that is remote.
pub fn local_reference(source: &std::sync::Arc<Source>, document: &Document) -> Option<(String, Location)> {
    let by_key = document.roots.first().and_then(|root| root.get("$schema"));
    let by_key = by_key.and_then(|value| Some((value.text()?, value.location.clone())));
    let by_comment = || {
        document.comments.iter().find_map(|&span| {
            let comment = source.text[span.range()].strip_prefix('#')?.trim_start();
            let setting = comment.strip_prefix("yaml-language-server:").map(str::trim_start);
            let path = setting.map_or(comment.strip_prefix(":schema "), |setting| setting.strip_prefix("$schema="))?;
            Some((path.trim(), source.at(span)))
        })
    };
    let (path, location) = by_key.or_else(by_comment)?;
    // A package's schema is there only once the package is installed.
    let is_local = !path.contains(':') && !path.starts_with("//") && !path.contains("node_modules/");
    is_local.then(|| (path.replace('\\', "/"), location))
}
