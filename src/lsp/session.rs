//! The documents that the editor has open, and the projects that they lie in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::Project;
use super::protocol::{path_of, uri_of};
use crate::error::Error;
use crate::project::{self, ConfigChoice};
use crate::source::Location;
use crate::workspace::{Progress, Request, Workspace};
use crate::{config, disk};

pub struct Document {
    /// As the editor spells it, which may be through a link.
    pub uri: String,
    pub version: Option<i64>,
    pub text: String,
}

#[derive(Default)]
pub struct Session {
    /// By canonical path.
    pub documents: BTreeMap<PathBuf, Document>,
    pub projects: Vec<Project>,
    /// The documents that have no project, because their config cannot be read.
    pub failures: Vec<(PathBuf, Error)>,
    folders: BTreeSet<PathBuf>,
    /// Documents or configs have come or gone since the projects were worked out.
    needs_grouping: bool,
    has_news: bool,
}

impl Session {
    pub fn edit(&mut self, uri: String, version: Option<i64>, text: String) {
        let is_read = |path: &PathBuf| Workspace::reads(&path.to_string_lossy().replace('\\', "/")) && !path.is_dir();
        let Some(path) = path_of(&uri).filter(is_read) else { return };
        self.projects.iter_mut().for_each(|project| project.edit(&path, Some(&text)));
        self.needs_grouping |= self.documents.insert(path, Document { uri, version, text }).is_none();
        self.has_news = true;
    }

    pub fn close(&mut self, uri: &str) {
        let Some((path, _)) = self.documents.extract_if(.., |_, document| document.uri == uri).next() else { return };
        self.projects.iter_mut().for_each(|project| project.edit(&path, None));
        (self.needs_grouping, self.has_news) = (true, true);
    }

    pub fn changed_on_disk(&mut self, uri: &str) {
        let Some(path) = path_of(uri) else { return };
        if [config::FILE_NAME, ".gitignore", ".git"].iter().any(|name| path.ends_with(name)) {
            return self.forget();
        }
        let is_open = self.documents.contains_key(&path);
        for project in &mut self.projects {
            self.has_news |= project.changed_on_disk(&path, is_open);
        }
    }

    pub fn change_folders(
        &mut self,
        added: impl IntoIterator<Item = PathBuf>,
        removed: impl IntoIterator<Item = PathBuf>,
    ) {
        removed.into_iter().for_each(|folder| _ = self.folders.remove(&folder));
        self.folders.extend(added);
        self.forget();
    }

    /// Drops all that was read from disk.
    pub fn forget(&mut self) {
        self.projects.clear();
        (self.needs_grouping, self.has_news) = (true, true);
    }

    /// Brings every project's scan up to date. Returns whether anything has happened since the last call.
    pub fn refresh(&mut self) -> bool {
        if std::mem::take(&mut self.needs_grouping) {
            self.group();
        }
        self.projects.iter_mut().for_each(|project| project.refresh(&self.documents));
        std::mem::take(&mut self.has_news)
    }

    /// Finishes the scans that were done only in part.
    pub fn settle(&mut self, progress: &Arc<Progress>) {
        self.projects.iter_mut().for_each(|project| self.has_news |= project.settle(&self.documents, progress));
    }

    /// Gives each root and config one project, whose named paths are its open documents.
    fn group(&mut self) {
        let mut requests: BTreeMap<(PathBuf, PathBuf), Request> = BTreeMap::new();
        self.failures.clear();
        for path in self.documents.keys() {
            // The editor's folder plays the part of the working directory.
            let folder = self.folders.iter().rfind(|folder| path.starts_with(folder)).map(PathBuf::as_path);
            let folder = folder.or(path.parent()).unwrap_or(path);
            match project::requests(std::slice::from_ref(path), folder, &ConfigChoice::Nearest) {
                Ok(found) => found.into_iter().for_each(|request| {
                    let same = requests.entry((request.root.clone(), request.config.folder.clone()));
                    same.and_modify(|same| same.targets.push(path.clone())).or_insert(request);
                }),
                Err(error) => self.failures.push((path.clone(), error)),
            }
        }
        let mut known = std::mem::take(&mut self.projects);
        for request in requests.into_values() {
            let same = known.iter().position(|project| project.request.targets == request.targets);
            self.projects.push(same.map_or_else(|| Project::new(request), |index| known.swap_remove(index)));
        }
    }

    /// The project that reports on an open document, and the document's path from its root.
    pub fn project_of(&self, uri: &str) -> Option<(&Project, String)> {
        let path = path_of(uri)?;
        let project = self.projects.iter().find(|project| project.request.targets.contains(&path))?;
        Some((project, disk::relative(&project.request.root, &path)))
    }

    pub fn document_at(&self, root: &Path, location: &Location) -> Option<&Document> {
        self.documents.get(&disk::join(root, location.path()))
    }

    pub fn uri_at(&self, root: &Path, location: &Location) -> String {
        let open = self.document_at(root, location).map(|document| document.uri.clone());
        open.unwrap_or_else(|| uri_of(&disk::join(root, location.path())))
    }
}
