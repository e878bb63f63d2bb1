//! Tells Zed how to start the language server.

use zed_extension_api::{self as zed, Command, LanguageServerId, Result, Worktree};

struct Promptsieve;

impl zed::Extension for Promptsieve {
    fn new() -> Self {
        Promptsieve
    }

    fn language_server_command(&mut self, _: &LanguageServerId, worktree: &Worktree) -> Result<Command> {
        let command = worktree.which("promptsieve").ok_or("promptsieve is not on PATH")?;
        Ok(Command { command, args: vec!["lsp".to_owned()], env: worktree.shell_env() })
    }
}

zed::register_extension!(Promptsieve);
