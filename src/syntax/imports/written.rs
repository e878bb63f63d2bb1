//! The modules that code imports, read off its text with no parser. Comments and strings may add some.

use std::borrow::Cow;

use memchr::memmem;

use crate::source::words;
use crate::syntax::Language;

/// Empty for a language whose files are all taken to be one package.
pub fn written_in(language: Language, code: &str) -> Vec<Cow<'_, str>> {
    let mut modules = match language {
        Language::Python => python(code),
        Language::JavaScript | Language::TypeScript | Language::Tsx => javascript(code),
        Language::Rust => rust(code),
        Language::Go | Language::Java | Language::CSharp => Vec::new(),
    };
    modules.sort_unstable();
    modules.dedup();
    modules
}

/// How many folders a module may lie above the importing file's. `None` unless its place is relative.
pub fn folders_up(language: Language, module: &str) -> Option<usize> {
    let further_dots = module.strip_prefix('.')?.bytes().take_while(|&byte| byte == b'.').count();
    Some(if language == Language::Python { further_dots } else { module.matches("..").count() })
}

fn python(code: &str) -> Vec<Cow<'_, str>> {
    let mut modules = Vec::new();
    let mut line_end = 0;
    for keyword in words::occurrences(code, "import") {
        if keyword.start < line_end {
            continue;
        }
        let rest = &code[keyword.end..];
        let line = &rest[..memchr::memchr2(b'\n', b';', rest.as_bytes()).unwrap_or(rest.len())];
        line_end = keyword.end + line.len();
        let before = code[..keyword.start].trim_end_matches([' ', '\t']);
        let before = before.strip_suffix("\\\n").map_or(before, str::trim_end);
        let ahead = before.trim_end_matches(is_in_name);
        if ahead.trim_end().ends_with("from") && ahead.len() < before.len() {
            let module = &before[ahead.len()..];
            modules.push(module.into());
            // A folder that is no package is imported for the packages inside it.
            if !module.trim_start_matches('.').contains('.') {
                let separator = if module.ends_with('.') { "" } else { "." };
                let list =
                    if line.trim_start().starts_with('(') { rest.split(')').next().unwrap_or(line) } else { line };
                line_end = line_end.max(keyword.end + list.len());
                modules.extend(list.split(',').map(|item| [module, separator, first_name(item)].concat().into()));
            }
        } else if before.is_empty() || before.ends_with(['\n', ':', ';']) {
            modules.extend(line.split(',').map(|item| first_name(item).into()));
        }
    }
    modules
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.')
}

fn first_name(item: &str) -> &str {
    let item = item.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '(' | '\\'));
    &item[..item.find(|c| !is_in_name(c)).unwrap_or(item.len())]
}

fn javascript(code: &str) -> Vec<Cow<'_, str>> {
    let keywords = ["from", "import", "require"].into_iter().flat_map(|keyword| words::occurrences(code, keyword));
    let quoted = |keyword: std::ops::Range<usize>| {
        let rest = code[keyword.end..].trim_start_matches([' ', '\t', '\n', '(']).strip_prefix(['"', '\'', '`'])?;
        let end = rest.bytes().position(|byte| matches!(byte, b'"' | b'\'' | b'`' | b'\n')).unwrap_or(rest.len());
        Some(rest[..end].into())
    };
    keywords.filter_map(quoted).collect()
}

/// The first name of each path, since a crate needs no `use`.
fn rust(code: &str) -> Vec<Cow<'_, str>> {
    let mut names: Vec<&str> = memmem::find_iter(code.as_bytes(), "::")
        .filter_map(|at| {
            let ahead = code[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            Some(&code[ahead.len()..at]).filter(|name| !ahead.ends_with("::") && name.starts_with(char::is_lowercase))
        })
        .collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(Cow::from).collect()
}
