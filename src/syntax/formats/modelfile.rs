//! Ollama's Modelfile. Quotes are only stripped: there are no escapes.

use std::ops::Range;

use super::{PromptFile, trimmed};
use crate::source::Literal;
use crate::syntax::front_matter::lines;

/// What opens and closes the system turn in the chat templates of the common model families.
const SYSTEM_TURNS: &[(&str, &str)] = &[
    ("<|im_start|>system", "<|im_end|>"),
    ("<|start_header_id|>system<|end_header_id|>", "<|eot_id|>"),
    ("<<SYS>>", "<</SYS>>"),
    ("<|system|>", "<"),
];

pub fn read(text: &str, file: &mut PromptFile) {
    let whole = Literal::verbatim(text, 0);
    let mut at = 0;
    while let Some((start, command)) = word(text, at) {
        if command.starts_with('#') {
            at = text[start..].find('\n').map_or(text.len(), |end| start + end);
            file.comments.push((start..at).into());
            continue;
        }
        at = start + command.len();
        let mut command = command.to_ascii_lowercase();
        if (command == "message" || command == "parameter")
            && let Some((start, name)) = word(text, at)
        {
            at = start + name.len();
            command = format!("{command} {name}");
        }
        let (value, end) = value(text, at);
        match command.as_str() {
            "system" | "message system" => file.add([trimmed(&whole, value)]),
            "template" => file.add(system_turn(text, value).map(|turn| trimmed(&whole, turn))),
            _ => {}
        }
        at = end;
    }
}

fn word(text: &str, at: usize) -> Option<(usize, &str)> {
    let rest = text[at..].trim_start();
    Some((text.len() - rest.len(), rest.split_whitespace().next()?))
}

/// The value and where it ends. One in quotes runs to the first line that ends in them.
fn value(text: &str, at: usize) -> (Range<usize>, usize) {
    let rest = text[at..].trim_start_matches([' ', '\t']);
    let quote = ["\"\"\"", "\""].into_iter().find(|quote| rest.starts_with(quote)).unwrap_or_default();
    let start = text.len() - rest.len() + quote.len();
    let mut ends = lines(text, start).filter_map(|(at, line)| Some(at + line.trim_end().strip_suffix(quote)?.len()));
    ends.next().map_or((start..text.len(), text.len()), |end| (start..end, end + quote.len()))
}

/// Words written into a template's system turn. The tool-calling text that comes with a model is not the project's.
fn system_turn(text: &str, template: Range<usize>) -> Option<Range<usize>> {
    let written = Some(&text[template.clone()]).filter(|written| !written.contains(".Tools"))?;
    let (start, close) =
        SYSTEM_TURNS.iter().find_map(|(open, close)| Some((written.find(open)? + open.len(), close)))?;
    let end = start + written[start..].find(close)?;
    let mut outside_actions = written[start..end].split("{{").map(|part| part.rsplit("}}").next().unwrap_or(part));
    outside_actions.any(|part| part.contains(char::is_alphabetic)).then(|| template.start + start..template.start + end)
}
