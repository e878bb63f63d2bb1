//! Finds a file's functions and methods by indentation alone, many times faster than parsing it.

use super::super::Deferred;
use super::lexical::LogicalLines;

/// The file's functions, and the methods of its classes.
pub fn functions(text: &str) -> Vec<Deferred> {
    let mut deferred: Vec<Deferred> = Vec::new();
    let mut kept = 0;
    // The class at the margin that we are in, with the indentation of its body once that is seen.
    let mut class: Option<(&str, Option<usize>)> = None;
    let mut decorators_start = None;
    let mut lines = LogicalLines::of(text).peekable();
    while let Some((start, indent)) = lines.next() {
        let line = &text[start + indent..];
        let first_in_class = indent > 0 && matches!(class, Some((_, None)));
        if indent == 0 {
            class = name_after("class", line).map(|name| (name, None));
        } else if class.as_mut().is_none_or(|(_, body)| *body.get_or_insert(indent) != indent) {
            continue;
        }
        if line.starts_with('@') {
            decorators_start.get_or_insert((start, first_in_class));
            continue;
        }
        let (start, first_in_class) = decorators_start.take().unwrap_or((start, first_in_class));
        let Some(name) = name_after("def", line.strip_prefix("async").map_or(line, str::trim_start)) else { continue };
        while lines.next_if(|&(_, inner)| inner > indent).is_some() {}
        let end = before_comments(text, start, lines.peek().map_or(text.len(), |&(next, _)| next));
        let start = before_comments(text, kept, start);
        kept = end;
        let class = class.filter(|_| indent > 0).map(|(class, _)| class.into());
        deferred.push(Deferred {
            name: name.into(),
            class,
            is_constructor: name == "__init__",
            span: (start..end).into(),
            stand_in: first_in_class.then(|| format!("{}pass\n", &text[line_start(text, line)..][..indent]).into()),
        });
    }
    deferred.shrink_to_fit();
    deferred
}

fn line_start(text: &str, tail: &str) -> usize {
    text[..text.len() - tail.len()].rfind('\n').map_or(0, |at| at + 1)
}

/// Moves `at` up over the comment lines just above it, which belong to what follows them.
fn before_comments(text: &str, floor: usize, mut at: usize) -> usize {
    while at > floor && at < text.len() {
        let above = line_start(text, &text[at - 1..]);
        let line = &text[above..at];
        // A quote may be the end of a string that this line is in.
        if above < floor || !line.trim_start().starts_with('#') || line.contains("\"\"\"") || line.contains("'''") {
            break;
        }
        at = above;
    }
    at
}

fn name_after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let name = line.strip_prefix(keyword)?.strip_prefix([' ', '\t'])?.trim_start();
    name.split(|c: char| !c.is_alphanumeric() && c != '_').next()
}
