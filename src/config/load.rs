use std::path::Path;

use super::Config;
use crate::disk;
use crate::error::{Error, Result, nearest};
use crate::source::Source;

const MAX_MEGABYTES: u64 = 1;

impl Config {
    /// Reads a config file. The caller sets [`Config::folder`].
    pub fn load(path: &Path) -> Result<Config> {
        let source = Source::new(path.display().to_string(), disk::read_text(path, MAX_MEGABYTES)?);
        toml::from_str(&source.text).map_err(|error| {
            let at = source.position(error.span().map_or(0, |span| span.start as u32));
            Error(format!("{}:{}:{}: {}", source.path, at.line, at.column, with_suggestion(error.message())))
        })
    }
}

/// Rewrites serde's "unknown field `a`, expected one of `b`, `c`" to name the nearest choice.
fn with_suggestion(message: &str) -> String {
    let message = message.replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    let Some((problem, choices)) = message.split_once(", expected ").filter(|_| message.starts_with("unknown")) else {
        return message;
    };
    let name = problem.split('`').nth(1).unwrap_or_default();
    match nearest(name, choices.split('`').skip(1).step_by(2)) {
        Some(choice) => format!("{problem}; did you mean `{choice}`?"),
        None => message,
    }
}
