//! The options that say what to scan, and how they are merged into the config.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::CommandFactory;

use super::{Cli, Console};
use crate::config::{Config, FailOn, RuleSelector};
use crate::error::{Error, Result, nearest};
use crate::project::{self, ConfigChoice};
use crate::report::View;
use crate::scan::Scan;
use crate::workspace::{Request, Workspace};
use crate::{disk, selection};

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
    if has_path && path.starts_with(config_folder) {
        format!("/{}", disk::relative(config_folder, &path))
    } else {
        pattern.to_owned()
    }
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

/// Runs [`crate::scan::check`] or [`crate::scan::inventory`], and keeps the findings that the config selects.
pub fn scan(request: &Request, job: fn(&Workspace) -> Result<Scan>, console: &Console) -> Result<Scan> {
    // Freeing the parsed files would hold up the report, so it waits for another scan, which seldom comes.
    static LAST: Mutex<Option<Workspace>> = Mutex::new(None);
    let mut scan = console.with_progress(&request.progress, || {
        let keep = |workspace| *LAST.lock().unwrap_or_else(PoisonError::into_inner) = workspace;
        keep(None);
        let workspace = Workspace::open(request.clone())?;
        let scan = job(&workspace);
        keep(Some(workspace));
        scan
    })?;
    selection::apply(&mut scan, &request.root, &request.config)?;
    Ok(scan)
}

pub fn strictest_fail_on(requests: &[Request]) -> FailOn {
    requests.iter().map(|request| request.config.fail_on).min().unwrap_or_default()
}

/// The view of a scan from the working directory.
pub fn view(request: &Request, scan: &Scan) -> Result<View> {
    Ok(View::new(&request.root, &working_folder()?, &scan.prompts))
}
