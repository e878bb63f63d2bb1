//! Reads the notation that phrases are written in. `docs/lexicon.md` describes it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::phrase::{Choice, Item};
use super::tokens::{Spelling, Variants, tokenize};

const MAX_DEPTH: usize = 24;

const GAPS: [(&str, Item); 3] = [
    ("...", Item::Gap { bytes: usize::MAX, crosses_clauses: true }),
    ("..", Item::Gap { bytes: 60, crosses_clauses: true }),
    ("~", Item::Gap { bytes: 24, crosses_clauses: false }),
];

pub struct Parser<'a> {
    lists: &'a BTreeMap<String, String>,
    variants: &'a Variants,
    named: FxHashMap<&'a str, Item>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(lists: &'a BTreeMap<String, String>, variants: &'a Variants) -> Parser<'a> {
        let built_in = [
            ("number", Item::Stem(Spelling::NUMBER)),
            ("hole", Item::Stem(Spelling::HOLE)),
            ("tag", Item::Stem(Spelling::TAG)),
            ("word", Item::AnyWord),
            ("end", Item::ClauseEnd),
        ];
        Parser { lists, variants, named: built_in.into_iter().collect(), depth: 0 }
    }

    /// The alternatives of a whole phrase.
    pub fn phrase(&mut self, mut rest: &'a str) -> Result<Vec<Vec<Item>>, String> {
        let alternatives = self.alternatives(&mut rest)?;
        if rest.is_empty() { Ok(alternatives) } else { Err("a `)` has no `(`".into()) }
    }

    fn alternatives(&mut self, rest: &mut &'a str) -> Result<Vec<Vec<Item>>, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("a list refers to itself, or groups nest over {MAX_DEPTH} deep"));
        }
        let mut alternatives = vec![self.sequence(rest)?];
        while eat(rest, "|") {
            alternatives.push(self.sequence(rest)?);
        }
        self.depth -= 1;
        Ok(alternatives)
    }

    fn sequence(&mut self, rest: &mut &'a str) -> Result<Vec<Item>, String> {
        let mut items = Vec::with_capacity(2);
        loop {
            *rest = rest.trim_start();
            if rest.is_empty() || rest.starts_with(['|', ')']) {
                let can_be_empty = items.iter().all(|item| matches!(item, Item::Optional(_)));
                return if can_be_empty { Err("an alternative is empty or wholly optional".into()) } else { Ok(items) };
            }
            let first = items.len();
            let (negated, near) = (eat(rest, "!"), eat(rest, "&"));
            self.atom(rest, &mut items)?;
            let wrap = match () {
                () if negated && near => |item| Item::Not(Box::new(Item::Near(item))),
                () if negated => Item::Not,
                () if near => Item::Near,
                () if eat(rest, "?") => Item::Optional,
                () if eat(rest, "+") => Item::Repeated,
                () => continue,
            };
            let mut atom = items.split_off(first);
            let single = if atom.len() == 1 { atom.remove(0) } else { choice(vec![atom]) };
            items.push(wrap(Box::new(single)));
        }
    }

    fn atom(&mut self, rest: &mut &'a str, items: &mut Vec<Item>) -> Result<(), String> {
        if eat(rest, "(") {
            items.push(choice(self.alternatives(rest)?));
            if !eat(rest, ")") {
                return Err("a `(` has no `)`".into());
            }
        } else if eat(rest, "@") {
            let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(rest.len());
            let name = &rest[..end];
            *rest = &rest[end..];
            items.push(self.list(name)?);
        } else if eat(rest, "^") {
            items.push(Item::ClauseStart);
        } else if let Some(gap) = GAPS.iter().find_map(|(mark, gap)| eat(rest, mark).then(|| gap.clone())) {
            items.push(gap);
        } else {
            self.words(rest, items)?;
        }
        Ok(())
    }

    fn list(&mut self, name: &'a str) -> Result<Item, String> {
        if let Some(item) = self.named.get(name) {
            return Ok(item.clone());
        }
        let phrase = self.lists.get(name).ok_or_else(|| format!("there is no list `@{name}`"))?;
        let item = choice(self.phrase(phrase)?);
        self.named.insert(name, item.clone());
        Ok(item)
    }

    fn words(&self, rest: &mut &'a str, items: &mut Vec<Item>) -> Result<(), String> {
        let mut escaped = false;
        let ends_words = |c: char| {
            let ends = !escaped && (c.is_whitespace() || matches!(c, '(' | ')' | '|' | '?' | '+' | '*' | '@' | '~'));
            escaped = !escaped && c == '\\';
            ends
        };
        let (words, after) = rest.split_at(rest.find(ends_words).unwrap_or(rest.len()));
        *rest = after;
        let before = items.len();
        items.extend(tokenize(words, self.variants).map(|token| Item::Exact(token.spelling)));
        match &mut items[before..] {
            [] => return Err("a `!`, `&`, `?`, `+` or `*` has no word to apply to".into()),
            [.., last] => {
                if let Item::Exact(spelling) = *last
                    && eat(rest, "*")
                {
                    *last = Item::Stem(spelling);
                }
            }
        }
        Ok(())
    }
}

fn choice(alternatives: Vec<Vec<Item>>) -> Item {
    Item::Choice(Arc::new(Choice::new(alternatives)))
}

fn eat(rest: &mut &str, mark: &str) -> bool {
    rest.strip_prefix(mark).map(|after| *rest = after).is_some()
}
