//! Every byte that the command line writes: reports to stdout or a file, progress and problems to stderr.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

use crate::catalog::secrets::mask;
use crate::disk;
use crate::error::{Error, Result};
use crate::report::Coverage;
use crate::report::escape::{visible, visible_lines, without_log_commands};
use crate::report::style::{RED, YELLOW, count, paint};
use crate::workspace::Progress;

const PROGRESS_DELAY: Duration = Duration::from_millis(500);
const PROGRESS_TICK: Duration = Duration::from_millis(100);
const MAX_NOTICES: usize = 5;

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct Console {
    /// Write the report to a file instead of stdout
    #[arg(long, short, global = true, value_name = "FILE")]
    output_file: Option<PathBuf>,
    /// When to use colour. `auto` respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
    /// Print the report and errors, but no summary, notices or progress
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Name every skipped path and print every notice
    #[arg(long, short, global = true, conflicts_with = "quiet")]
    verbose: bool,
}

impl Console {
    /// Writes a report that a program reads, exactly as given.
    pub fn print_data(&self, data: &str) -> Result<()> {
        if let Some(file) = &self.output_file {
            return disk::write(file, data);
        }
        let mut stdout = io::stdout().lock();
        match stdout.write_all(data.as_bytes()).and_then(|()| stdout.flush()) {
            // A reader that has seen enough is no failure, and changes no exit code.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error(format!("cannot write to stdout: {error}")))
            }
            _ => Ok(()),
        }
    }

    /// Writes a report that a person reads. Scanned text in it must already be [`visible`].
    pub fn print_text(&self, text: &str) -> Result<()> {
        let by_default =
            if self.output_file.is_some() { ColorChoice::Never } else { AutoStream::choice(&io::stdout()) };
        self.print_data(&self.finish(text, by_default))
    }

    /// As [`Self::print_text`], with closing lines that stay in sight when the report goes to a file.
    pub fn print_with_summary(&self, text: &str, summary: &str) -> Result<()> {
        if self.quiet {
            return self.print_text(text);
        }
        self.print_text(&format!("{text}{summary}\n"))?;
        if self.output_file.is_some() {
            self.inform(summary);
        }
        Ok(())
    }

    pub fn inform(&self, text: &str) {
        if !self.quiet {
            self.to_stderr(text);
        }
    }

    pub fn warn(&self, text: &str) {
        self.inform(&format!("{}: {text}", paint(YELLOW.bold(), "warning")));
    }

    pub fn error(&self, error: &Error) {
        self.to_stderr(&format!("{}: {}", paint(RED.bold(), "error"), visible_lines(&mask(&error.0))));
    }

    /// Tells of what was not scanned, or only in part.
    pub fn tell_gaps(&self, coverage: &Coverage) {
        let shown = if self.verbose { usize::MAX } else { MAX_NOTICES };
        for notice in coverage.notices.iter().take(shown) {
            self.inform(&format!("notice: {}: {}", notice.place, visible(&notice.message)));
        }
        if let unshown @ 1.. = coverage.notices.len().saturating_sub(shown) {
            self.inform(&format!("--verbose prints {}.", count(unshown, "more notice")));
        }
        for skipped in coverage.skipped.iter().filter(|_| self.verbose) {
            self.inform(&format!("skipped: {} ({})", visible(&skipped.path), skipped.reason.name()));
        }
        if coverage.files == 0 {
            self.warn("no file was scanned");
        }
    }

    /// Does the work, with a progress bar on a terminal if it takes a while.
    pub fn with_progress<T>(&self, progress: &Progress, work: impl FnOnce() -> T) -> T {
        if self.quiet || !io::stderr().is_terminal() {
            return work();
        }
        std::thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            let still_working_after = move |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            scope.spawn(move || {
                if !still_working_after(PROGRESS_DELAY) {
                    return;
                }
                let style = ProgressStyle::with_template("Scanning {wide_bar} {pos}/{len}");
                let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
                loop {
                    bar.update(|state| {
                        state.set_len(progress.total.load(Relaxed) as u64);
                        state.set_pos(progress.done.load(Relaxed) as u64);
                    });
                    if !still_working_after(PROGRESS_TICK) {
                        return bar.finish_and_clear();
                    }
                }
            });
            work()
        })
    }

    fn to_stderr(&self, text: &str) {
        let text = self.finish(text, AutoStream::choice(&io::stderr()));
        // There is nowhere left to report a failure.
        _ = writeln!(io::stderr(), "{text}");
    }

    fn finish(&self, text: &str, by_default: ColorChoice) -> String {
        let coloured = match self.color {
            clap::ColorChoice::Auto => by_default != ColorChoice::Never,
            choice => choice == clap::ColorChoice::Always,
        };
        if !coloured {
            return without_log_commands(&anstream::adapter::strip_str(text).to_string());
        }
        // On Windows this switches the console's colour support on.
        _ = AutoStream::always(io::stdout());
        without_log_commands(text)
    }
}
