//! `promptsieve init`.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Console, Outcome};
use crate::config::FILE_NAME;
use crate::error::{Error, Result};
use crate::report::escape::visible;

const CONFIG: &str = include_str!("starters/config.toml");
const CONTEXT_SECTION: &str = include_str!("starters/context.toml");
const CONTEXT_SCHEMA: &str = include_str!("starters/context.schema.json");
const CONTEXT_SCHEMA_NAME: &str = "context.schema.json";

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write to [default: .]
    folder: Option<PathBuf>,
    /// Also write a strict starter schema for the context that is passed to models
    #[arg(long, alias = "context-schema")]
    context: bool,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let folder = args.folder.unwrap_or_default();
    let config = folder.join(FILE_NAME);
    let keeps_config = args.context && config.symlink_metadata().is_ok();
    if args.context {
        create(&folder.join(CONTEXT_SCHEMA_NAME), CONTEXT_SCHEMA, console)?;
    }
    if keeps_config {
        console.inform(&format!("{FILE_NAME} is left as it is. To use the schema, add:\n\n{CONTEXT_SECTION}"));
    } else {
        create(&config, &starter_config(args.context), console)?;
    }
    Ok(Outcome::Passed)
}

fn starter_config(with_context: bool) -> String {
    let mark = if with_context { "" } else { "# " };
    let section: String = CONTEXT_SECTION.lines().map(|line| format!("{mark}{line}\n")).collect();
    format!("{CONFIG}\n# Check the structured context that is passed to models, in files and in code.\n{section}")
}

fn create(path: &Path, content: &str, console: &Console) -> Result<()> {
    let failed = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::AlreadyExists => Error(format!("{} already exists, and is left as it is", path.display())),
        _ => Error(format!("cannot write {}: {error}", path.display())),
    };
    let mut file = OpenOptions::new().write(true).create_new(true).open(path).map_err(failed)?;
    file.write_all(content.as_bytes()).inspect_err(|_| _ = fs::remove_file(path)).map_err(failed)?;
    console.inform(&format!("Wrote {}", visible(&path.to_string_lossy())));
    Ok(())
}
