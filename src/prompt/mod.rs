//! A prompt as literal segments and holes, each mapped back to its source.

pub mod fences;
mod owners;
pub mod placeholders;
mod reading;
mod secrets;
mod text;

use crate::source::Location;

pub use owners::Owners;
pub use reading::{Demand, Reading, Signal, SignalKind};
pub use secrets::Masker;
pub use text::{Form, Hole, MAX_RESOLVED_BYTES, Piece, PromptText, Segment};

#[derive(Clone, Debug)]
pub struct Prompt {
    pub text: PromptText,
    /// Each literal or file in the prompt, in reading order. Never empty.
    pub parts: Vec<Part>,
    /// Which of the parts holds the main text.
    pub main: usize,
    /// Where it takes the system role. Empty if only its name says that it is a system prompt.
    pub uses: Vec<Location>,
    /// Why it counts as a system prompt, in a few words.
    pub why: String,
    /// The model that is named beside its use, if that is a fixed text.
    pub model: Option<String>,
    /// It ships to a browser; this is what shows that it does.
    pub client: Option<Location>,
    /// Some code compares text with this prompt, as a check of the model's output would.
    pub output_checked: bool,
    pub reading: Reading,
}

/// One literal or file in a prompt.
#[derive(Clone, Debug)]
pub struct Part {
    pub location: Location,
    pub chars: usize,
    /// Where the text is loaded or passed on, short of any wrapper that prompts share.
    pub passed_at: Vec<Location>,
}

impl Prompt {
    /// Where the main text is written.
    pub fn location(&self) -> &Location {
        &self.parts[self.main].location
    }

    /// The places of a finding about the words at `location`: they, and where they are passed on.
    pub fn places(&self, location: &Location) -> Vec<Location> {
        let part = self.parts.iter().find(|part| part.location.contains(location));
        let passed_at = &part.unwrap_or(&self.parts[self.main]).passed_at;
        std::iter::once(location).chain(passed_at).cloned().collect()
    }
}
