//! The `<script>` elements of HTML pages and of Vue, Svelte and Astro components.

use super::Script;
use crate::source::Literal;
use crate::syntax::Language;
use crate::syntax::front_matter::FrontMatter;
use crate::syntax::tags::Tag;

pub fn page(text: &str) -> Script {
    let mut script = Script::new(Language::JavaScript, true);
    add_elements(&mut script, text, 0);
    script
}

pub fn astro(text: &str) -> Script {
    let mut script = Script::new(Language::TypeScript, false);
    let front = FrontMatter::of(text);
    if let Some(code) = front.inside {
        script.push_cell(&Literal::verbatim(&text[code.clone()], code.start));
        script.server_part = Some(code.into());
    }
    let server_cells = script.cells.len();
    add_elements(&mut script, text, front.body);
    script.client = script.cells.len() > server_cells;
    script
}

fn add_elements(script: &mut Script, text: &str, mut at: usize) {
    while let Some(found) = text[at..].find('<') {
        at += found;
        if text[at..].starts_with("<!--") {
            at = text[at..].find("-->").map_or(text.len(), |end| at + end);
        } else if let Some(tag) = Tag::at(text, at, "script") {
            let content = tag.content(text);
            if let Some(language) = language(&tag) {
                if script.language == Language::JavaScript || language == Language::Tsx {
                    script.language = language;
                }
                script.push_cell(&Literal::verbatim(&text[content.clone()], content.start));
            }
            at = content.end;
        } else {
            at += 1;
        }
    }
}

/// `None` for an element that holds data or a template.
fn language(tag: &Tag) -> Option<Language> {
    let kind = tag.attribute("lang").or(tag.attribute("type")).unwrap_or_default().to_ascii_lowercase();
    match kind.split(';').next()?.rsplit('/').next()?.trim() {
        "" | "module" | "js" | "jsx" | "javascript" | "x-javascript" | "ecmascript" | "babel" => {
            Some(Language::JavaScript)
        }
        "ts" | "typescript" => Some(Language::TypeScript),
        "tsx" => Some(Language::Tsx),
        _ => None,
    }
}
