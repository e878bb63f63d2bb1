//! What SDKs and libraries do, from `rules/sdks/` and from the project's config.

mod pattern;

use std::cell::LazyCell;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::source::words::{Uses, Word, Words};
use crate::syntax::Family;

pub use pattern::{Arg, Glob, Pattern, Step};

const ANCHOR_BUCKETS: usize = 8192;

/// Declares each role once: as a list of patterns in [`Model`], and as a [`Role`].
macro_rules! roles {
    ($($(#[doc = $doc:literal])+ $field:ident => $role:ident,)+) => {
        /// One SDK or library. Each list holds patterns such as `responses.create(instructions)`.
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct Model {
            /// The languages that the patterns apply to. All, if empty.
            pub languages: Vec<Family>,
            /// The patterns apply only in a file that has one of these words.
            pub needs: Vec<String>,
            $($(#[doc = $doc])+ pub $field: Vec<String>,)+
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Role {
            $($role,)+
        }

        impl Model {
            fn lists(&self) -> Vec<(Role, &[String])> {
                vec![$((Role::$role, &self.$field),)+]
            }
        }
    };
}

// The order counts: sinks begin at `Code`, what passes data on at `Check`, and operations on values at `Same`.
roles! {
    /// Calls whose named arguments take the system role, or decorators of a function whose result does.
    system => System,
    /// Base classes whose subclasses' docstrings take the system role.
    system_docs => SystemDoc,
    /// Calls whose named arguments take the user role.
    user => User,
    /// Calls whose named argument is the structured context.
    context => Context,
    /// Calls that return a model's output. Their arguments are sent to the model.
    output => Output,
    /// Fields that hold a model's output, for responses that no SDK has read.
    output_fields => OutputField,
    /// Calls that only a browser's entry point makes.
    browser => Browser,
    /// Calls that return retrieved, fetched or uploaded text.
    retrieval => Retrieval,
    /// Fields and calls that give request data, or annotations of a handler or of its parameter.
    request => Request,
    /// Types of a parameter that holds request data.
    request_types => RequestType,
    /// Decorators of a tool, or calls whose named argument is a tool's handler.
    tool => Tool,
    /// A base class and the method of it that handles a tool call.
    tool_methods => ToolMethod,
    /// Calls whose named argument is a tool's description.
    description => Description,
    /// Calls that evaluate their named argument as code.
    code => Code,
    /// Calls that run their named arguments as a command.
    shell => Shell,
    /// Calls that run their named argument as a query.
    query => Query,
    /// Calls that fetch the URL in their named argument.
    url => Url,
    /// Calls that open, change or remove the file at their named argument.
    path => Path,
    /// Calls that send mail to their named argument.
    mail => Mail,
    /// Calls that show their named argument as raw HTML.
    html => Html,
    /// Calls that send their named argument as a response, which is raw HTML if it is written with tags.
    response => Response,
    /// Calls whose result is safe, whatever went in.
    barrier => Barrier,
    /// Calls that escape or inspect a value: enough for any sink but code and shells.
    check => Check,
    /// Calls that ask a person before going on.
    approval => Approval,
    /// Calls that validate an object against a schema.
    validate => Validate,
    /// Calls whose result is made from their arguments.
    carry => Carry,
    /// General executors, and switches that open one.
    executor => Executor,
    /// Calls and switches that put an executor in a sandbox or behind an approval.
    safeguard => Safeguard,
    /// Calls that compare one text with another.
    compare => Compare,
    /// Calls that give their named argument back, in effect.
    same => Same,
    /// Calls that give any one of their named arguments.
    either => Either,
    /// Calls that strip white space from the ends of their named argument.
    trim => Trim,
    /// Calls that take the common indentation off their named argument.
    dedent => Dedent,
    /// Calls that fill `{}` placeholders of their named argument from the other arguments.
    fill_braces => FillBraces,
    /// Calls that fill `%s` placeholders of their named argument from the other arguments.
    fill_percent => FillPercent,
    /// Calls that fill named placeholders of their named argument from the other arguments.
    fill_named => FillNamed,
    /// Calls that replace text: the text, the old piece, the new piece.
    replace => Replace,
    /// Calls that join a list: the list, then the separator.
    join => Join,
    /// Calls that put their named arguments end to end.
    concat => Concat,
    /// Calls that join their named arguments into a path.
    join_path => JoinPath,
    /// Calls that make a list of their named arguments.
    list => List,
    /// Calls that apply a function to each item: the items, then the function.
    map => Map,
    /// Calls that give any one item of their named argument.
    element => Element,
    /// Calls that list the keys of their named argument.
    keys => Keys,
    /// Calls that list each key of their named argument with its value.
    pairs => Pairs,
    /// Calls that look up a key: the table, the key, then the default.
    lookup => Lookup,
    /// Calls that read a setting or an environment variable: the key, then the default.
    setting => Setting,
    /// Calls that read the file at their named argument.
    load => Load,
}

impl Role {
    /// Whether it gives model output or retrieved text.
    pub fn is_source(self) -> bool {
        matches!(self, Role::Output | Role::OutputField | Role::Retrieval)
    }

    /// Whether a search for prompts or flows starts at such a call. The sieve lets those through.
    pub fn starts_analysis(self) -> bool {
        use Role::*;
        matches!(
            self,
            System
                | SystemDoc
                | Context
                | Output
                | OutputField
                | Retrieval
                | Tool
                | ToolMethod
                | Description
                | Executor
        )
    }
}

#[derive(Debug)]
pub struct Entry {
    pub role: Role,
    pub pattern: Pattern,
    model: usize,
}

#[derive(Debug)]
struct Scope {
    languages: Vec<Family>,
    needs: Vec<Word>,
}

/// What decides which entries apply in a file.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// `None` for a file that is no code.
    pub family: Option<Family>,
    pub words: &'a Words,
}

#[derive(Debug, Default)]
pub struct Models {
    entries: Vec<Entry>,
    scopes: Vec<Scope>,
    by_last_name: FxHashMap<Word, Vec<usize>>,
    /// The last names of the entries that have a wildcard in one, each with its entry.
    open_ended: Vec<(Glob, usize)>,
    /// The last names of the entries that start an analysis.
    anchors: FxHashMap<Word, Vec<(Uses, usize)>>,
    /// Which buckets of words hold one of those. Every word of a project is asked about.
    anchor_buckets: Vec<bool>,
}

impl Models {
    /// The built-in models and the project's own. The error names a bad pattern.
    pub fn new(own: &Model) -> Result<Models, String> {
        let mut models = Models { anchor_buckets: vec![false; ANCHOR_BUCKETS], ..Models::default() };
        models.add(own)?;
        for (name, text) in super::files_in("sdks") {
            let file: FxHashMap<String, Model> = toml::from_str(text).map_err(|error| format!("{name}: {error}"))?;
            let mut tables: Vec<_> = file.iter().collect();
            tables.sort_by_key(|(table, _)| *table);
            tables.into_iter().try_for_each(|(_, model)| models.add(model))?;
        }
        Ok(models)
    }

    fn add(&mut self, model: &Model) -> Result<(), String> {
        let needs = model.needs.iter().map(|word| Word::of(word)).collect();
        self.scopes.push(Scope { languages: model.languages.clone(), needs });
        for (role, written) in
            model.lists().into_iter().flat_map(|(role, list)| list.iter().map(move |one| (role, one)))
        {
            let (index, pattern) = (self.entries.len(), Pattern::parse(written)?);
            if role == Role::System && pattern.args.is_empty() && !pattern.is_annotation {
                return Err(format!("the pattern `{written}` must name an argument, as in `{written}(0)`"));
            }
            let entry = Entry { role, pattern, model: self.scopes.len() - 1 };
            if entry.last_names().all(Glob::is_exact) {
                entry.last_names().for_each(|name| self.by_last_name.entry(name.word).or_default().push(index));
            } else if role.starts_analysis() {
                return Err(format!("the pattern `{written}` must end in a name with no `*`"));
            } else {
                self.open_ended.extend(entry.last_names().map(|name| (name.clone(), index)));
            }

            for word in entry.last_names().map(|name| name.word).filter(|_| role.starts_analysis()) {
                self.anchor_buckets[word.buckets(ANCHOR_BUCKETS)[0]] = true;
                self.anchors.entry(word).or_default().push((entry.last_use(), index));
            }
            self.entries.push(entry);
        }
        Ok(())
    }

    fn applies(&self, entry: &Entry, setting: Setting) -> bool {
        let Scope { languages, needs } = &self.scopes[entry.model];
        (languages.is_empty() || setting.family.is_some_and(|family| languages.contains(&family)))
            && (needs.is_empty() || needs.iter().any(|word| setting.words.contains(word)))
    }

    /// Whether any entry ends in exactly this name.
    pub fn knows(&self, name: &str) -> bool {
        self.by_last_name.contains_key(&Word::of(name))
    }

    pub fn knows_as(&self, name: &str, wanted: impl Fn(Role) -> bool) -> bool {
        self.by_last_name
            .get(&Word::of(name))
            .is_some_and(|entries| entries.iter().any(|&index| wanted(self.entries[index].role)))
    }

    /// The entries that match an access path: those that name its last step outright, then the rest.
    pub fn matching<'a>(&'a self, names: &[&str], setting: Setting, wanted: impl Fn(Role) -> bool) -> Vec<&'a Entry> {
        let Some(last) = names.last().map(|&last| Step::new(last)) else { return Vec::new() };
        let path = LazyCell::new(|| smallvec::SmallVec::<_, 8>::from_iter(names.iter().copied().map(Step::new)));
        let entries = self.ending_in(&last).filter(|entry| wanted(entry.role));
        entries.filter(|entry| entry.pattern.matches(&path) && self.applies(entry, setting)).collect()
    }

    /// Whether an entry may match a path with this last name.
    pub fn may_end_in(&self, last: &str, wanted: impl Fn(Role) -> bool) -> bool {
        self.ending_in(&Step::new(last)).any(|entry| wanted(entry.role))
    }

    fn ending_in<'m>(&'m self, last: &Step) -> impl Iterator<Item = &'m Entry> {
        let exact = self.by_last_name.get(&last.word).into_iter().flatten();
        let (open, mut latest) = (self.open_ended.iter().filter(|(name, _)| name.matches(last)), None);
        exact
            .chain(open.map(|(_, index)| index).filter(move |&index| latest.replace(index) != Some(index)))
            .map(|&index| &self.entries[index])
    }

    /// The entries that start an analysis and that end in this word, so used.
    pub fn anchors_at(&self, word: Word, uses: Uses) -> impl Iterator<Item = &Entry> {
        let anchors = self.anchors.get(&word).into_iter().flatten();
        anchors.filter(move |&&(needed, _)| uses.include(needed)).map(|&(_, index)| &self.entries[index])
    }

    #[inline]
    pub fn is_anchor(&self, word: Word) -> bool {
        self.anchor_buckets[word.buckets(ANCHOR_BUCKETS)[0]] && self.anchors.contains_key(&word)
    }

    /// Whether a file may have a call with the role.
    pub fn may_have(&self, role: Role, setting: Setting) -> bool {
        let is_named = |name: &Glob| !name.is_exact() || setting.words.contains(&name.word);
        let mut entries = self.entries.iter().filter(|entry| entry.role == role);
        entries.any(|entry| entry.last_names().any(is_named) && self.may_match_in(entry, setting, |_| true))
    }

    /// Whether a file has all that an entry needs. `has_piece` looks for part of a name.
    pub fn may_match_in(&self, entry: &Entry, setting: Setting, mut has_piece: impl FnMut(&str) -> bool) -> bool {
        let uses = if matches!(entry.role, Role::ToolMethod) { Uses::BASE_CLASS } else { Uses::ANY };
        let mut before_last = entry.pattern.segments.iter().rev().skip(1);
        self.applies(entry, setting)
            && entry.has_keywords(setting.words)
            && before_last.all(|segment| {
                segment.names.iter().any(|name| name.is_exact() && setting.words.has(name.word, uses))
                    || segment.names.iter().any(|name| !name.is_exact() && has_piece(&name.folded))
            })
    }
}

impl Entry {
    /// Whether it describes a common method, such as `strip`, that no class of the project is behind.
    pub fn is_builtin_operation(&self) -> bool {
        self.role >= Role::Code && self.last_names().all(Glob::is_exact)
    }

    /// The names of which one stands before the last, and whether it must stand right before it.
    pub fn receivers(&self) -> Option<(&[Glob], bool)> {
        let segment = self.pattern.segments.iter().rev().nth(1)?;
        (self.role != Role::ToolMethod).then_some((&segment.names[..], !segment.gap))
    }

    /// Whether only a method call fits: a wildcard stands for an object, never for a module.
    pub fn needs_receiver(&self) -> bool {
        let before_last = self.pattern.segments.iter().rev().skip(1);
        self.role.starts_analysis()
            && self.role != Role::ToolMethod
            && !self.pattern.is_annotation
            && before_last.flat_map(|segment| &segment.names).any(|name| !name.is_exact())
    }

    fn last_names(&self) -> impl Iterator<Item = &Glob> {
        self.pattern.segments.last().into_iter().flat_map(|segment| &segment.names)
    }

    /// How the text must use the pattern's last name.
    fn last_use(&self) -> Uses {
        match self.role {
            Role::OutputField => Uses::ANY,
            Role::SystemDoc => Uses::BASE_CLASS,
            Role::ToolMethod => Uses::DEFINED,
            _ if self.needs_receiver() => Uses::CALLED_ON,
            _ => Uses::CALLED,
        }
    }

    /// Whether text with these words may pass the arguments that the pattern names.
    pub fn has_keywords(&self, words: &Words) -> bool {
        let is_present = |arg: &Arg| match arg {
            Arg::Keyword(keys) => keys.iter().all(|key| words.contains(key)),
            _ => true,
        };
        let Pattern { args, conditions, .. } = &self.pattern;
        (args.is_empty() || args.iter().any(is_present))
            && conditions.iter().all(|(keys, _)| keys.iter().all(|key| words.contains(key)))
    }
}
