//! Builds small projects in temporary folders and runs the binary in them.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A project that is its own root, removed when dropped.
pub struct Project {
    _folder: TempDir,
    root: PathBuf,
}

impl Project {
    pub fn new() -> Project {
        let project = Project::without_git();
        fs::create_dir(project.path(".git")).unwrap();
        project
    }

    pub fn without_git() -> Project {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("project");
        fs::create_dir(&root).unwrap();
        Project { root, _folder: folder }
    }

    /// A real git repository on the branch `main`, with one empty commit.
    pub fn repository() -> Project {
        let project = Project::without_git();
        project.git(&["init", "--initial-branch", "main"]);
        project.commit();
        project
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) {
        let mut git = Command::new("git");
        git.current_dir(&self.root).args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(args);
        // Neither the developer's settings nor those of a hook that runs the tests may reach it.
        git.env("GIT_CONFIG_GLOBAL", self.path("../no-config")).env("GIT_CONFIG_NOSYSTEM", "1");
        Run::of(git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE")).exits(0);
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Change"]);
    }

    /// Adds a file, for chaining after `new`.
    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Project {
        self.write(path, content);
        self
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// The binary, ready to run in the root. Pass it to [`Run::of`] after changing it.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_promptsieve"));
        command.args(args).current_dir(&self.root);
        for name in ["NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// On Linux, runs with 2 GB of address space and a minute of processor time.
    pub fn run_capped(&self, args: &[&str]) -> Run {
        if !cfg!(target_os = "linux") {
            return self.run(args);
        }
        let script = "ulimit -v 2000000 && ulimit -t 60 && exec \"$@\"";
        let mut shell = Command::new("sh");
        Run::of(shell.args(["-c", script, "sh", env!("CARGO_BIN_EXE_promptsieve")]).args(args).current_dir(&self.root))
    }

    /// Runs with a folder of the project as the working directory.
    pub fn run_in(&self, folder: &str, args: &[&str]) -> Run {
        Run::of(self.command(args).current_dir(self.path(folder)))
    }

    pub fn run_with_stdin(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        Run::of(self.command(args).stdin(file))
    }

    /// The `findings` of `check --format json`, notes included.
    pub fn findings(&self) -> Vec<Value> {
        self.run(&["check", "--format", "json"]).items("findings")
    }

    pub fn findings_of(&self, rule: &str) -> Vec<Value> {
        self.findings().into_iter().filter(|finding| finding["rule"] == rule).collect()
    }

    /// The `prompts` of `list --format json`.
    pub fn prompts(&self) -> Vec<Value> {
        self.run(&["list", "--format", "json"]).items("prompts")
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    /// -1 if a signal ended the process.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(json) => json,
            Err(error) => panic!("not JSON ({error}): {self:#?}"),
        }
    }

    /// A list at the top of the JSON output.
    #[track_caller]
    pub fn items(&self, key: &str) -> Vec<Value> {
        match self.json()[key].take() {
            Value::Array(items) => items,
            _ => panic!("no list `{key}` in {}", self.stdout),
        }
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// As [`seeded`], unless `FUZZ_CASES` and `FUZZ_SEED` ask for a longer run or for other cases.
pub fn fuzzing(cases: u32) -> proptest::test_runner::Config {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u32>().unwrap());
    let rng_seed = proptest::test_runner::RngSeed::Fixed(setting("FUZZ_SEED").unwrap_or(1).into());
    proptest::test_runner::Config {
        rng_seed,
        max_shrink_iters: 2_000,
        max_shrink_time: 30_000,
        ..seeded(setting("FUZZ_CASES").unwrap_or(cases))
    }
}

/// Every file in a folder, at any depth, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// A path in promptsieve's own source tree.
pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text in UTF-16, with no byte order mark but its own.
pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// The characters of a line between the columns of a JSON finding.
pub fn underlined(line: &str, finding: &Value) -> String {
    let column = |key: &str| finding[key].as_u64().unwrap() as usize - 1;
    line.chars().take(column("end_column")).skip(column("column")).collect()
}
