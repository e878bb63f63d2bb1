//! Import statements, which are read from their text because the parser is not shown most of them.

use super::super::lower::Lower;
use crate::ir::Id;
use crate::source::Span;

pub fn lower(l: &mut Lower, span: Span) -> Id {
    let lines = l.source(span).lines().map(|line| line.split('#').next().unwrap_or(line));
    let pieces = lines.flat_map(|line| line.split([' ', '\t', '(', ')', '\\']));
    let tokens = pieces.flat_map(|piece| piece.split_inclusive([',', '*'])).flat_map(|token| {
        let name = token.trim_end_matches([',', '*']);
        [name, &token[name.len()..]]
    });
    let tokens: Vec<&str> = tokens.filter(|token| !token.is_empty()).collect();
    let Some(keyword) = tokens.iter().position(|token| token.trim_start_matches('.') == "import") else {
        return Id::NOTHING;
    };
    // The dots of a relative import may touch either keyword.
    let from = (keyword > 0).then(|| tokens[..=keyword].concat());
    let from = from.as_deref().and_then(|from| from.strip_prefix("from")?.strip_suffix("import"));
    for item in tokens[keyword + 1..].split(|&token| token == ",") {
        let (name, alias) = match (item, from) {
            (["*"], Some(module)) => {
                let module = l.import(module, None, span);
                l.unit.wildcards.push(module);
                continue;
            }
            (&[name, "as", alias], _) => (name, alias),
            (&[name], _) => name.split('.').next().map_or((name, name), |first| (first, first)),
            _ => continue,
        };
        let value = l.import(from.unwrap_or(name), from.map(|_| name), span);
        l.declare(alias, value, span);
    }
    Id::NOTHING
}
