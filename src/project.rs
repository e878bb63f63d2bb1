//! Finds the project root and the config that go with each named path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

use crate::config::{self, Config};
use crate::disk;
use crate::error::{Error, Result};
use crate::workspace::{Request, gitignore};

#[derive(Clone, Debug, Default)]
pub enum ConfigChoice {
    /// The nearest `promptsieve.toml` upward from the target, as far as the root.
    #[default]
    Nearest,
    File(PathBuf),
    Defaults,
}

/// One request for each pair of root and config among the targets.
///
/// All paths must be canonical (see [`disk::resolve`]). A target need not exist.
pub fn requests(targets: &[PathBuf], working_folder: &Path, choice: &ConfigChoice) -> Result<Vec<Request>> {
    let mut roots = Roots::new(working_folder);
    let mut groups: BTreeMap<(PathBuf, Option<PathBuf>), Vec<PathBuf>> = BTreeMap::new();
    for target in targets {
        let root = roots.of(target);
        let config_file = match choice {
            ConfigChoice::Nearest => nearest_config(target, &root)?,
            ConfigChoice::File(file) => Some(disk::join(working_folder, file)),
            ConfigChoice::Defaults => None,
        };
        groups.entry((root, config_file)).or_default().push(target.clone());
    }
    let request = |((root, config_file), mut targets): ((PathBuf, Option<PathBuf>), Vec<PathBuf>)| {
        targets.sort();
        targets.dedup();
        let config = load(config_file.as_deref(), &root)?;
        Ok(Request { root, targets, config, ..Request::default() })
    };
    groups.into_iter().map(request).collect()
}

fn load(file: Option<&Path>, root: &Path) -> Result<Config> {
    let mut config = file.map_or_else(|| Ok(Config::default()), Config::load)?;
    // A config that is kept outside the project, to be shared, speaks of paths from the root.
    let folder = file.and_then(Path::parent).map(disk::resolve).filter(|folder| folder.starts_with(root));
    config.folder = folder.unwrap_or_else(|| root.to_owned());
    if let Some(baseline) = &mut config.baseline {
        *baseline = within(root, &config.folder.join(&baseline))?;
    }
    Ok(config)
}

fn nearest_config(target: &Path, root: &Path) -> Result<Option<PathBuf>> {
    let file = target.ancestors().take_while(|folder| folder.starts_with(root)).find_map(config_in);
    file.map(|file| within(root, &file).map(|_| file)).transpose()
}

fn config_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(config::FILE_NAME)).filter(|file| file.symlink_metadata().is_ok())
}

/// The project is not trusted, so it may not point at files elsewhere.
fn within(root: &Path, path: &Path) -> Result<PathBuf> {
    let resolved = disk::resolve(path);
    if resolved.starts_with(root) {
        Ok(resolved)
    } else {
        Err(Error(format!("{} leads out of the project root, so it is not read", path.display())))
    }
}

struct Roots<'a> {
    working_folder: &'a Path,
    home: Option<PathBuf>,
    gitignores: FxHashMap<PathBuf, Gitignore>,
}

impl Roots<'_> {
    fn new(working_folder: &Path) -> Roots<'_> {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        Roots { working_folder, home, gitignores: FxHashMap::default() }
    }

    fn of(&mut self, target: &Path) -> PathBuf {
        let is_folder = target.is_dir();
        let repository = target.ancestors().find(|folder| folder.join(".git").exists());
        let root = repository
            .filter(|repository| Some(*repository) != self.home.as_deref())
            .filter(|repository| !self.ignores(repository, target, is_folder))
            .or_else(|| target.ancestors().find(|folder| config_in(folder).is_some()));
        let fallback = match target.parent() {
            _ if is_folder => target,
            Some(folder) if !target.starts_with(self.working_folder) => folder,
            _ => self.working_folder,
        };
        root.unwrap_or(fallback).to_owned()
    }

    /// Whether a `.gitignore` in the repository lists the target, or a folder on the way to it.
    fn ignores(&mut self, repository: &Path, target: &Path, is_folder: bool) -> bool {
        target.ancestors().take_while(|path| *path != repository).any(|path| {
            let mut folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(repository));
            let verdict = folders.find_map(|folder| {
                let gitignore =
                    self.gitignores.entry(folder.to_owned()).or_insert_with(|| gitignore::in_folder(folder));
                let matched = gitignore.matched(path, is_folder || path != target);
                (!matched.is_none()).then(|| matched.is_ignore())
            });
            verdict == Some(true)
        })
    }
}
