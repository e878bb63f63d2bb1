//! Runs git's plumbing. The work tree and the index are not touched.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::disk;
use crate::error::{Error, Result};

/// Room for a listing of a million files. A few nested trees can name billions.
const MAX_OUTPUT_MEGABYTES: u64 = 256;
const FETCH_HISTORY: &str = "run `git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`";

/// A folder inside a git work tree.
pub struct Repository<'a> {
    pub(super) folder: &'a Path,
    pub(super) index: PathBuf,
}

impl Repository<'_> {
    pub fn open(folder: &Path) -> Result<Repository<'_>> {
        let index = Repository { folder, index: PathBuf::new() }.line(&["rev-parse", "--git-path", "index"])?;
        Ok(Repository { folder, index: folder.join(index) })
    }

    /// The id of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        self.line(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).map_err(|_| {
            let advice = match revision {
                _ if self.is_shallow() => format!("this is a shallow clone, so {FETCH_HISTORY}"),
                "HEAD" => "there is no commit yet".to_owned(),
                _ => {
                    "check the name, or fetch it (in GitHub Actions, give actions/checkout `fetch-depth: 0`)".to_owned()
                }
            };
            Error(format!("cannot find the revision `{revision}`: {advice}"))
        })
    }

    /// The commit at which `HEAD` branched from a revision.
    pub fn merge_base(&self, revision: &str) -> Result<String> {
        let failure = |cause: &str| Error(format!("cannot tell where HEAD branched from `{revision}`: {cause}"));
        // With part of the history, git can answer wrongly.
        if self.is_shallow() {
            return Err(failure(&format!("this is a shallow clone, so {FETCH_HISTORY}")));
        }
        self.line(&["merge-base", &self.commit(revision)?, "HEAD"]).map_err(|_| failure("they share no commit"))
    }

    fn is_shallow(&self) -> bool {
        self.line(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
    }

    fn line(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(args, "")?).trim().to_owned())
    }

    pub(super) fn output(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        self.run(args, input, |output| {
            let failure = |error| Error(format!("cannot read the output of git {}: {error}", args[0]));
            disk::read_at_most(output, MAX_OUTPUT_MEGABYTES).map_err(failure)
        })
    }

    pub(super) fn run<T>(
        &self,
        args: &[&str],
        input: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let cannot_run = |error| Error(format!("cannot run git, which `diff` needs: {error}"));
        let mut git = self.command().args(args).spawn().map_err(cannot_run)?;
        let (mut stdin, stdout) = git.stdin.take().zip(git.stdout.take()).expect("both are piped");
        // Each pipe has its own thread, so that none fills up while another is waited on.
        let (read, ended) = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            let ended = scope.spawn(|| git.wait_with_output());
            let read = read(&mut std::io::BufReader::with_capacity(1 << 16, stdout));
            (read, ended.join().expect("waiting does not panic"))
        });
        let (read, ended) = (read?, ended.map_err(cannot_run)?);
        if !ended.status.success() {
            let cause = String::from_utf8_lossy(&ended.stderr);
            return Err(Error(format!("git {} failed in {}: {}", args[0], self.folder.display(), cause.trim())));
        }
        Ok(read)
    }

    /// The repository's own config is not trusted. These settings leave it no way to run a program or to fetch.
    fn command(&self) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(self.folder).args(["--no-pager", "--no-replace-objects", "--no-optional-locks"]);
        git.args(["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]);
        // Unlike `protocol.allow`, this cannot be overridden for one protocol. It covers a git too old for the other.
        git.env("GIT_ALLOW_PROTOCOL", "none").env("GIT_NO_LAZY_FETCH", "1");
        // A hook sets these for the folder that it runs in, which may not be this one.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        git
    }
}
