//! The command line. One file per command; `console`, `project` and `findings` hold what they share.

mod check;
mod console;
mod diff;
mod findings;
mod init;
mod leaks;
mod list;
mod options;
mod rules;
mod scanning;
mod vet;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::Write;
use std::num::NonZero;
use std::panic;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{Error, Result};
use console::Console;

/// Evaluation recurses, within its own bounds.
const STACK_BYTES: usize = 64 << 20;
/// More threads than this only contend for the disk.
const MAX_THREADS: usize = 12;
/// Stacks and allocators reserve far more address space than they use, and `ulimit -v` counts it all.
const ADDRESS_SPACE_PER_THREAD: usize = 512 << 20;
const COULD_NOT_RUN: u8 = 2;

/// Finds the system prompts in a codebase, and says what a leak would give away.
#[derive(Parser)]
#[command(name = "promptsieve", version, args_override_self = true, max_term_width = 100)]
#[command(after_help = "With no command, `check` runs.\nExit codes: 0 passed, 1 findings, 2 could not do the job.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Args,
    #[command(flatten)]
    console: Console,
    /// How many threads to use [default: the number of cores, up to 12]
    #[arg(long, short = 'j', global = true, value_name = "N", help_heading = "Global options")]
    threads: Option<NonZero<u8>>,
}

#[derive(Subcommand)]
enum Command {
    /// Report findings (the default)
    Check(check::Args),
    /// List every system prompt, with its length, signals and risk
    List(list::Args),
    /// Show what changed in the prompts since a git revision, and fail if it got worse
    Diff(diff::Args),
    /// Find the project's prompts in transcripts, logs or built bundles
    Leaks(leaks::Args),
    /// Check outside content for injected instructions
    Vet(vet::Args),
    /// List the rules
    Rules(rules::ListArgs),
    /// Print a rule's page
    Explain(rules::ExplainArgs),
    /// Write a starter promptsieve.toml
    Init(init::Args),
    /// Run the language server, on stdin and stdout
    Lsp {
        /// Some editors pass this to every server
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a shell completion script
    Completions { shell: clap_complete::Shell },
}

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed = 0,
    Failed = 1,
}

impl Command {
    fn run(self, console: &Console) -> Result<Outcome> {
        match self {
            Command::Check(args) => check::run(args, console),
            Command::List(args) => list::run(args, console),
            Command::Diff(args) => diff::run(args, console),
            Command::Leaks(args) => leaks::run(args, console),
            Command::Vet(args) => vet::run(args, console),
            Command::Rules(args) => rules::list(args, console),
            Command::Explain(args) => rules::explain(args, console),
            Command::Init(args) => init::run(args, console),
            Command::Lsp { .. } => Ok(if crate::lsp::serve()? { Outcome::Passed } else { Outcome::Failed }),
            Command::Completions { shell } => completions(shell, console),
        }
    }
}

pub fn run() -> ExitCode {
    let Cli { command, check, console, threads } = parse();
    let command = command.unwrap_or(Command::Check(check));
    hide_panic_messages();
    exit_code(&console, || {
        start_threads(threads)?;
        // A scope runs on one of the pool's threads, so all the work has their large stack.
        rayon::scope(|_| command.run(&console))
    })
}

fn exit_code(console: &Console, job: impl FnOnce() -> Result<Outcome>) -> ExitCode {
    let ended = panic::catch_unwind(panic::AssertUnwindSafe(job));
    match ended.unwrap_or_else(|_| Err(Error("stopped by an internal error".to_owned()))) {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            console.error(&error);
            ExitCode::from(COULD_NOT_RUN)
        }
    }
}

fn parse() -> Cli {
    let mut definition = Cli::command();
    let matches = definition.get_matches_mut();
    if let Some(command) = matches.subcommand_name() {
        let given = |arg: &&clap::Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        let local = |arg: &&clap::Arg| !arg.is_global_set() && matches.try_contains_id(arg.get_id().as_str()).is_ok();
        if let Some(misplaced) = definition.get_arguments().filter(local).find(given) {
            let message = format!("put `{misplaced}` after `{command}`");
            Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
        }
    }
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn start_threads(wanted: Option<NonZero<u8>>) -> Result<()> {
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let most =
        address_space_limit().map_or(MAX_THREADS, |bytes| (bytes / ADDRESS_SPACE_PER_THREAD).clamp(1, MAX_THREADS));
    let threads = wanted.map_or_else(cores, |wanted| wanted.get().into()).min(most);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    pool.build_global().map_err(|error| Error(format!("cannot start {threads} threads: {error}; try --threads 1")))
}

fn address_space_limit() -> Option<usize> {
    let limits = std::fs::read_to_string("/proc/self/limits").ok()?;
    limits.split_once("Max address space")?.1.split_whitespace().next()?.parse().ok()
}

/// The message of a panic may quote scanned text, secrets included, and CI jobs often set `RUST_BACKTRACE`.
fn hide_panic_messages() {
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let trace = Backtrace::capture();
        let trace = if trace.status() == BacktraceStatus::Captured { trace.to_string() } else { String::new() };
        _ = write!(std::io::stderr(), "internal error at {place}. This is a bug.\n{trace}");
    }));
}

fn completions(shell: clap_complete::Shell, console: &Console) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "promptsieve", &mut script);
    console.print_data(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Passed)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No input is known to panic, so the test runs itself again as a process that does.
    #[test]
    fn a_panic_on_any_thread_gives_exit_code_2_and_quotes_nothing() {
        const SCANNED: &str = "PANIC_WITH_TEXT";
        if let Ok(text) = std::env::var(SCANNED) {
            hide_panic_messages();
            let console = Cli::parse_from(["promptsieve"]).console;
            let job = || rayon::join(|| Ok(Outcome::Passed), || panic!("{text}")).0;
            return assert_eq!(exit_code(&console, job), ExitCode::from(2));
        }
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.args(["a_panic_on_any_thread", "--nocapture"]).env(SCANNED, "qz-secret").env("RUST_BACKTRACE", "1");
        let output = again.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && stderr.contains("stopped by an internal error"), "{stderr}");
        assert!(stderr.contains("internal error at src") && !stderr.contains("qz-secret"), "{stderr}");
    }
}
