//! Lists the files of a project.
//!
//! The recursion is our own, over the `ignore` crate's matchers, because skips are judged from each
//! named folder, are counted by reason, and must not read an ignore file through a link.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Request, SkipReason, Skipped, gitignore, read, skips};
use crate::error::{Error, Result};
use crate::source::paths;
use crate::syntax::Kind;

pub enum Found {
    File {
        path: String,
        disk: PathBuf,
        kind: Kind,
    },
    /// A folder that holds an unpacked release beside its metadata.
    Installed(String),
    Skipped(Skipped),
    Unreadable {
        path: String,
        cause: String,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Type {
    File,
    Folder,
    Link,
    Special,
}

/// The ignore files that apply in a folder, innermost first.
struct Ignores<'a> {
    matcher: Gitignore,
    outer: Option<&'a Ignores<'a>>,
}

struct Walk<'a> {
    request: &'a Request,
    targets: &'a FxHashSet<String>,
    above_targets: FxHashSet<&'a str>,
    excluded: Gitignore,
    /// For each folder, the entries that buffers add to it.
    buffered: FxHashMap<&'a str, BTreeMap<&'a str, Type>>,
}

pub fn walk(request: &Request, targets: &FxHashSet<String>) -> Result<Vec<Found>> {
    let base = if request.config.folder.starts_with(&request.root) { &request.config.folder } else { &request.root };
    let mut excluded = GitignoreBuilder::new(base);
    let invalid = |error: ignore::Error| Error(format!("invalid `exclude` pattern: {error}"));
    for pattern in &request.config.exclude {
        excluded.add_line(None, pattern).map_err(invalid)?;
    }
    let mut buffered: FxHashMap<&str, BTreeMap<&str, Type>> = FxHashMap::default();
    for path in request.buffers.iter().map(|(path, _)| path).chain(&request.listed) {
        let folders =
            paths::folders_above(path).filter(|folder| !folder.is_empty()).map(|folder| (folder, Type::Folder));
        for (entry, kind) in folders.chain([(path.as_str(), Type::File)]) {
            buffered.entry(paths::folder_of(entry)).or_default().insert(paths::name_of(entry), kind);
        }
    }
    let above_targets = targets.iter().flat_map(|target| paths::folders_above(target)).collect();
    let walk = Walk { request, targets, above_targets, excluded: excluded.build().map_err(invalid)?, buffered };
    Ok(walk.folder("", &request.root, None, None))
}

impl Walk<'_> {
    /// `blocked` is why the folder is skipped, if it is entered only to reach a named path.
    fn folder(&self, path: &str, disk: &Path, outer: Option<&Ignores>, blocked: Option<SkipReason>) -> Vec<Found> {
        let entries = match self.entries(path, disk) {
            Ok(entries) => entries,
            Err(error) => return vec![Found::Unreadable { path: path.to_owned(), cause: read::cause_of(&error) }],
        };
        let has = |wanted: &str| entries.iter().any(|(name, _, kind)| name == wanted && *kind == Type::File);
        let is_environment = has("pyvenv.cfg") && !self.targets.contains(path) && !self.above_targets.contains(path);
        if is_environment {
            return skipped(format!("{path}/"), SkipReason::Dependency);
        }
        let own = has(gitignore::FILE_NAME).then(|| Ignores { matcher: self.ignore_file(path, disk), outer });
        let ignores = own.as_ref().or(outer);
        let visit = |(name, disk, kind): (String, PathBuf, Type)| {
            let path = if path.is_empty() { name } else { format!("{path}/{name}") };
            self.entry(path, disk, kind, ignores, blocked)
        };
        let (folders, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|(_, _, kind)| *kind == Type::Folder);
        let mut found: Vec<Found> = files.into_iter().flat_map(visit).collect();
        let is_installed = folders.iter().any(|(name, ..)| name.ends_with(".dist-info"));
        found.extend(is_installed.then(|| Found::Installed(path.to_owned())));
        found.par_extend(folders.into_par_iter().flat_map_iter(visit));
        found
    }

    fn entries(&self, path: &str, disk: &Path) -> std::io::Result<Vec<(String, PathBuf, Type)>> {
        let buffered = self.buffered.get(path);
        let mut entries: Vec<_> =
            buffered.into_iter().flatten().map(|(&name, &kind)| (name.to_owned(), disk.join(name), kind)).collect();
        if self.request.buffers_only || (buffered.is_some() && !disk.exists()) {
            return Ok(entries);
        }
        for entry in fs::read_dir(disk)? {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_file() => Type::File,
                kind if kind.is_dir() => Type::Folder,
                kind if kind.is_symlink() => Type::Link,
                _ => Type::Special,
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            if name != ".git" && !buffered.is_some_and(|buffered| buffered.contains_key(name.as_str())) {
                entries.push((name, entry.path(), kind));
            }
        }
        Ok(entries)
    }

    fn ignore_file(&self, folder: &str, disk: &Path) -> Gitignore {
        let path = paths::join(folder, gitignore::FILE_NAME).unwrap_or_default();
        let buffer = self.request.buffers.iter().find(|(buffered, _)| *buffered == path);
        buffer.map_or_else(|| gitignore::in_folder(disk), |(_, bytes)| gitignore::parse(disk, bytes))
    }

    fn entry(
        &self,
        path: String,
        disk: PathBuf,
        kind: Type,
        ignores: Option<&Ignores>,
        blocked: Option<SkipReason>,
    ) -> Vec<Found> {
        let is_named = self.targets.contains(&path);
        let leads_to_named = self.above_targets.contains(path.as_str());
        let scanned_as = Kind::of(&path).filter(|_| kind != Type::Folder);
        let is_of_interest = kind != Type::File || scanned_as.is_some() || skips::is_unsupported_language(&path);
        if !is_named && !leads_to_named && (blocked.is_some() || !is_of_interest) {
            return Vec::new();
        }
        let reason = blocked.or_else(|| self.reason_to_skip(&path, &disk, kind == Type::Folder, ignores));
        let is_forced_in = is_named && !self.request.config.force_exclude;
        match (kind, reason, scanned_as) {
            (Type::Folder, Some(_), _) if is_forced_in => self.folder(&path, &disk, None, None),
            (Type::Folder, Some(reason), _) if leads_to_named => {
                let mut found = self.folder(&path, &disk, None, Some(reason));
                found.extend(skipped(format!("{path}/"), reason));
                found
            }
            (Type::Folder, Some(reason), _) => skipped(format!("{path}/"), reason),
            (Type::Folder, None, _) => self.folder(&path, &disk, ignores, None),
            (_, Some(reason), _) if !is_forced_in => skipped(path, reason),
            (Type::Link, ..) => skipped(path, SkipReason::Link),
            (Type::Special, ..) => skipped(path, SkipReason::Special),
            (Type::File, _, Some(kind)) => vec![Found::File { path, disk, kind }],
            _ if skips::is_unsupported_language(&path) => skipped(path, SkipReason::UnsupportedLanguage),
            _ => skipped(path, SkipReason::UnsupportedType),
        }
    }

    fn reason_to_skip(
        &self,
        path: &str,
        disk: &Path,
        is_folder: bool,
        ignores: Option<&Ignores>,
    ) -> Option<SkipReason> {
        if disk.starts_with(self.excluded.path()) && self.excluded.matched(disk, is_folder).is_ignore() {
            return Some(SkipReason::Excluded);
        }
        let mut matches = std::iter::successors(ignores, |ignores| ignores.outer)
            .map(|ignores| ignores.matcher.matched(disk, is_folder));
        if matches!(matches.find(|found| !found.is_none()), Some(Match::Ignore(_))) {
            return Some(SkipReason::IgnoredByGit);
        }
        let include_tests = self.request.config.include_tests;
        if is_folder { skips::of_folder(path, include_tests) } else { skips::of_file(path, include_tests) }
    }
}

fn skipped(path: String, reason: SkipReason) -> Vec<Found> {
    vec![Found::Skipped(Skipped { path, reason })]
}
