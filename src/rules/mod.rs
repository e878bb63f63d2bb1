//! One small file per rule: prompts and flows in, findings out.

mod config_file;
mod evidence;
mod exposure;
mod finding;
mod flow;

pub mod client_side_prompt;
pub mod high_risk_prompt;
pub mod injected_instruction;
pub mod invalid_context;
pub mod invalid_prompt_config;
pub mod loose_context_schema;
pub mod missing_override_guard;
pub mod output_to_sink;
pub mod overpowered_tool;
pub mod prompt_as_boundary;
pub mod prompt_leak;
pub mod secret_in_prompt;
pub mod unenforced_secrecy;
pub mod unfenced_context;
pub mod unscanned_file;
pub mod untrusted_system_prompt;
pub mod unused_suppression;

use crate::analysis::{Flow, Tool};
use crate::catalog::lexicon::Lexicon;
use crate::config::Config;
use crate::error::Result;
use crate::ir::Data;
use crate::prompt::Prompt;
use crate::workspace::{Problem, Workspace};

pub use finding::{Finding, Label, Severity};

/// All that a rule may look at.
pub struct Facts<'a> {
    pub workspace: &'a Workspace,
    pub config: &'a Config,
    pub lexicon: &'a Lexicon,
    pub prompts: &'a [Prompt],
    /// In order of place.
    pub flows: &'a [Flow],
    pub tools: &'a [Tool],
    /// Context objects that code builds and hands to a model call.
    pub contexts: &'a [Data],
    /// The files and folders that may hold a prompt but could not be analysed.
    pub unscanned: &'a [(&'a str, &'a Problem)],
}

type Check = fn(&Facts) -> Result<Vec<Finding>>;

pub const CHECKS: &[Check] = &[
    client_side_prompt::check,
    high_risk_prompt::check,
    injected_instruction::check,
    invalid_context::check,
    invalid_prompt_config::check,
    loose_context_schema::check,
    missing_override_guard::check,
    output_to_sink::check,
    overpowered_tool::check,
    prompt_as_boundary::check,
    secret_in_prompt::check,
    unenforced_secrecy::check,
    unfenced_context::check,
    unscanned_file::check,
    untrusted_system_prompt::check,
];
