//! The options that say what to scan, and how they are merged into the config.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::Cli;
use crate::config::{Config, RuleSelector};
use crate::disk;
use crate::error::{Error, Result, nearest};
use crate::inputs::{self, Input};
use crate::project::{self, ConfigChoice};
use crate::workspace::Request;

const MAX_STDIN_MEGABYTES: u64 = 64;

/// The canonical working directory.
pub fn working_folder() -> Result<PathBuf> {
    Path::new(".").canonicalize().map_err(|error| Error(format!("cannot read the working directory: {error}")))
}

/// The paths to scan, and the settings for them.
#[derive(clap::Args)]
pub struct Targets {
    /// Files and folders to report on [default: .]
    paths: Vec<PathBuf>,
    /// Read one file's text from stdin, as if it had this path
    #[arg(long, value_name = "PATH", help_heading = "File selection")]
    stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Targets {
    pub fn requests(&self) -> Result<Vec<Request>> {
        let is_stdin = |path: &PathBuf| path.as_os_str() == "-";
        let Some(name) = &self.stdin_filename else {
            if self.paths.iter().any(is_stdin) {
                return Err(Error("reading stdin needs --stdin-filename, which tells the language".to_owned()));
            }
            return self.settings.requests(&self.paths);
        };
        if !self.paths.iter().all(|path| is_stdin(path) || path == name) {
            return Err(Error("--stdin-filename cannot be combined with other paths".to_owned()));
        }
        let target = disk::resolve(&working_folder()?.join(name));
        if target.is_dir() {
            return Err(Error(format!("--stdin-filename names a folder: {}", name.display())));
        }
        let mut requests = self.settings.requests_for(std::slice::from_ref(&target))?;
        let request = &mut requests[0];
        let content = disk::read_at_most(std::io::stdin(), MAX_STDIN_MEGABYTES);
        let content = content.map_err(|error| Error(format!("cannot read stdin: {error}")))?;
        request.buffers.push((disk::relative(&request.root, &target), content));
        Ok(requests)
    }
}

/// Which config to use, and what to change in it.
#[derive(clap::Args)]
pub struct Settings {
    /// Use this config file instead of the nearest promptsieve.toml
    #[arg(long, value_name = "FILE", help_heading = "Configuration")]
    config: Option<PathBuf>,
    /// Use no config file
    #[arg(long, conflicts_with = "config", help_heading = "Configuration")]
    isolated: bool,
    /// The longest prompt that counts as thin [default: 120]
    #[arg(long, value_name = "N", help_heading = "Configuration")]
    max_prompt_chars: Option<usize>,
    /// Also leave out these files and folders, given as .gitignore patterns
    #[arg(
        long,
        alias = "extend-exclude",
        value_name = "PATTERN",
        value_delimiter = ',',
        help_heading = "File selection"
    )]
    exclude: Vec<String>,
    /// Apply excludes and default skips to named files too
    #[arg(long, help_heading = "File selection")]
    force_exclude: bool,
    /// Scan tests too
    #[arg(long, help_heading = "File selection")]
    include_tests: bool,
    /// Parse every file
    #[arg(long, hide = true)]
    no_sieve: bool,
}

impl Settings {
    /// One request for each project that the paths lie in. With no path, the one for the working directory.
    pub fn requests(&self, paths: &[PathBuf]) -> Result<Vec<Request>> {
        let targets = if paths.is_empty() {
            Ok(vec![working_folder()?])
        } else {
            paths.iter().map(|path| existing(path)).collect()
        };
        self.requests_for(&targets?)
    }

    fn requests_for(&self, targets: &[PathBuf]) -> Result<Vec<Request>> {
        let working_folder = working_folder()?;
        let choice = match &self.config {
            Some(file) => ConfigChoice::File(file.clone()),
            None if self.isolated => ConfigChoice::Defaults,
            None => ConfigChoice::Nearest,
        };
        let mut requests = project::requests(targets, &working_folder, &choice)?;
        for Request { config, no_sieve, .. } in &mut requests {
            config.max_prompt_chars = self.max_prompt_chars.unwrap_or(config.max_prompt_chars);
            config.force_exclude |= self.force_exclude;
            config.include_tests |= self.include_tests;
            config.exclude.extend(self.exclude.iter().map(|pattern| rebased(pattern, &working_folder, &config.folder)));
            *no_sieve = self.no_sieve;
        }
        Ok(requests)
    }
}

fn existing(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| {
        let name = path.to_string_lossy();
        let cli = Cli::command();
        let command = nearest(&name, cli.get_subcommands().map(clap::Command::get_name));
        let hint = command.filter(|command| strsim::damerau_levenshtein(command, &name) <= 2);
        let hint = hint.map(|command| format!("; did you mean the command `{command}`?")).unwrap_or_default();
        Error(format!("cannot read {name}: {error}{hint}"))
    })
}

/// A pattern with a path in it is typed from the working directory, but matched from the config's folder.
fn rebased(pattern: &str, working_folder: &Path, config_folder: &Path) -> String {
    let path = disk::join(working_folder, pattern);
    let has_path = pattern.trim_end_matches('/').contains('/') && !pattern.starts_with(['!', '*']);
    if !has_path || !path.starts_with(config_folder) {
        return pattern.to_owned();
    }
    // The working directory is no pattern, though it may have a name such as `[id]`.
    let shared =
        working_folder.ancestors().find(|folder| path.starts_with(folder) && folder.starts_with(config_folder));
    let shared = shared.unwrap_or(config_folder);
    let escaped = |c: char| "\\*?[]{}".contains(c).then_some('\\').into_iter().chain([c]);
    let literal: String = disk::relative(config_folder, shared).chars().flat_map(escaped).collect();
    let rebased = format!("{literal}/{}", disk::relative(shared, &path));
    format!("/{}{}", rebased.trim_matches('/'), if pattern.ends_with('/') { "/" } else { "" })
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rule selection")]
pub struct Rules {
    /// Report only these rules, whatever the config selects or ignores
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    pub select: Vec<RuleSelector>,
    /// Leave out these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<RuleSelector>,
}

impl Rules {
    pub fn merge_into(&self, config: &mut Config) {
        if !self.select.is_empty() {
            config.select.clone_from(&self.select);
            config.ignore.clear();
        }
        config.ignore.extend_from_slice(&self.ignore);
    }
}

/// The inputs of `vet` and `leaks`.
#[derive(clap::Args)]
pub struct Inputs {
    /// Files and folders, or - for stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The path to show for stdin
    #[arg(long, value_name = "PATH", default_value = "-", hide_default_value = true)]
    stdin_filename: PathBuf,
}

impl Inputs {
    pub fn list(&self, root: &Path) -> Result<Vec<Input>> {
        inputs::list(&self.files, &self.stdin_filename, root, &working_folder()?)
    }
}
