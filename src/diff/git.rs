//! Reads a revision with git's plumbing. The work tree and the index are not touched.

use std::io::{Read, Write};
use std::path::{Component, Path};
use std::process::{Command, Stdio};

use crate::disk;
use crate::error::{Error, Result};
use crate::workspace::MAX_FILE_MEGABYTES;

const MAX_FILE_BYTES: usize = (MAX_FILE_MEGABYTES as usize) << 20;
const FETCH_HISTORY: &str = "run `git fetch --unshallow`, or in GitHub Actions give actions/checkout `fetch-depth: 0`";

/// A regular file in a revision.
struct Blob {
    /// Relative to the repository's folder.
    path: String,
    size: usize,
    id: String,
}

/// A folder inside a git work tree.
pub struct Repository<'a> {
    folder: &'a Path,
}

impl Repository<'_> {
    pub fn open(folder: &Path) -> Result<Repository<'_>> {
        let repository = Repository { folder };
        repository.output(&["rev-parse", "--git-dir"], "")?;
        Ok(repository)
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

    /// The wanted files of a commit, with those of its checked-out submodules.
    pub fn files(&self, commit: &str, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<(String, Vec<u8>)>> {
        let mut files = Vec::new();
        let mut blobs = Vec::new();
        for entry in self.output(&["ls-tree", "-r", "-l", "-z", commit], "")?.split(|&byte| byte == 0) {
            let entry = String::from_utf8_lossy(entry);
            let Some((header, path)) = entry.split_once('\t') else { continue };
            let [mode, _, id, size] = header.split_whitespace().collect::<Vec<_>>()[..] else { continue };
            if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
                continue;
            }
            if mode == "160000" {
                let inside = |name: &str| format!("{path}/{name}");
                let folder = self.folder.join(path);
                if folder.join(".git").exists() && disk::resolve(&folder) == folder {
                    let submodule = Repository { folder: &folder };
                    let nested = submodule.files(id, &|name| wanted(&inside(name)))?;
                    files.extend(nested.into_iter().map(|(name, content)| (inside(&name), content)));
                }
            } else if mode.starts_with("100") && wanted(path) {
                match size.parse().map_err(|_| missing(path))? {
                    // Zeros cost nothing until they are read, and the workspace refuses them by their size.
                    size if size > MAX_FILE_BYTES => files.push((path.to_owned(), vec![0; MAX_FILE_BYTES + 1])),
                    size => blobs.push(Blob { path: path.to_owned(), size, id: id.to_owned() }),
                }
            }
        }
        files.extend(self.contents(blobs)?);
        Ok(files)
    }

    fn contents(&self, blobs: Vec<Blob>) -> Result<Vec<(String, Vec<u8>)>> {
        let ids: String = blobs.iter().map(|blob| format!("{}\n", blob.id)).collect();
        self.run(&["cat-file", "--batch", "--buffer"], &ids, |output| {
            let read = |Blob { path, size, id }| {
                let header = format!("{id} blob {size}\n");
                let mut record = vec![0; header.len() + size + 1];
                if output.read_exact(&mut record).is_err() || !record.starts_with(header.as_bytes()) {
                    return Err(missing(&path));
                }
                record.pop();
                record.drain(..header.len());
                Ok((path, record))
            };
            blobs.into_iter().map(read).collect()
        })
    }

    fn is_shallow(&self) -> bool {
        self.line(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
    }

    fn line(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(args, "")?).trim().to_owned())
    }

    fn output(&self, args: &[&str], input: &str) -> Result<Vec<u8>> {
        self.run(args, input, |output| {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes).map_err(|error| Error(format!("cannot read from git: {error}")))?;
            Ok(bytes)
        })
    }

    fn run<T>(&self, args: &[&str], input: &str, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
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

fn missing(path: &str) -> Error {
    Error(format!("git does not have the old text of {path}. Nothing is fetched, so clone without `--filter`"))
}
