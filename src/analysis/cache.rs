//! Answers that depend on nothing but the project, so that any thread may work them out first.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::files::Settings;
use super::flows::{Goal, Summary};
use super::node::{Class, ClassKey, Node, NodeKey};
use super::usages::Targets;
use crate::catalog::models::Entry;
use crate::ir::{Id, Name};
use crate::source::words::Word;
use crate::source::{Location, Span};
use crate::syntax::Part;
use crate::workspace::FileId;

pub struct Cache<K, V, const LOCKS: usize = 1>([Mutex<FxHashMap<K, V>>; LOCKS]);

/// One that every thread is busy with.
pub type SharedCache<K, V> = Cache<K, V, 16>;

impl<K, V, const LOCKS: usize> Default for Cache<K, V, LOCKS> {
    fn default() -> Self {
        Cache(std::array::from_fn(|_| Mutex::default()))
    }
}

impl<K: Eq + Hash, V: Clone, const LOCKS: usize> Cache<K, V, LOCKS> {
    pub fn get<T: Into<V>>(&self, key: K, work_out: impl FnOnce() -> T) -> V {
        let shard = &self.0[(FxBuildHasher.hash_one(&key) >> 32) as usize % LOCKS];
        let lock = || shard.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(&key) {
            return known.clone();
        }
        let answer = work_out().into();
        lock().insert(key, answer.clone());
        answer
    }
}

pub type Nodes<'a> = Arc<[Node<'a>]>;
pub type Classes<'a> = Arc<[Class<'a>]>;
pub type Entries<'a> = smallvec::SmallVec<&'a Entry, 2>;
type SummaryKey = (Part, Vec<Id>, Goal, usize);

/// The answers about one file. Threads seldom work in the same file, so they seldom meet at a lock.
#[derive(Default)]
pub struct Answers<'a> {
    pub imports: Cache<Name, Arc<[FileId]>>,
    pub assignments: Cache<Name, Nodes<'a>>,
    pub may_set: Cache<&'a str, bool>,
    pub stores_by_class: Cache<Name, Arc<FxHashMap<&'a str, Vec<Node<'a>>>>>,
    pub classes_by_base: Cache<(), Arc<FxHashMap<&'a str, Vec<Class<'a>>>>>,
    pub documents: Cache<Word, Vec<FileId>>,
    pub foreign_classes: Cache<Word, bool>,
    pub browser_entry: Cache<(), Option<Location>>,
    pub settings: Cache<(), Arc<Settings<'a>>>,
    pub calls: Cache<Name, Nodes<'a>>,
    pub bindings: Cache<Part, Arc<[(Span, &'a str)]>>,
    pub has_comparison: Cache<Part, bool>,
    pub user_literals: Cache<Part, Arc<FxHashSet<NodeKey>>>,
    pub notable_calls: Cache<Part, Arc<[(Node<'a>, &'a Entry)]>>,
    pub summaries: Cache<SummaryKey, Arc<Summary>>,
    pub entries: Cache<(Part, Id), Entries<'a>>,
    pub tables: Cache<(Part, Id), Arc<FxHashMap<Word, Id>>>,
    pub callers: Cache<(Part, Id), Nodes<'a>>,
    pub targets: Cache<(Part, Id), Arc<Targets<'a>>>,
    // These go by a class, and by the name of its member.
    pub lineages: Cache<ClassKey, Classes<'a>>,
    pub constructors: Cache<ClassKey, Nodes<'a>>,
    pub constructions: Cache<ClassKey, Nodes<'a>>,
    pub subclasses: Cache<(ClassKey, &'a str), Classes<'a>>,
    pub stores: Cache<(ClassKey, Name), Nodes<'a>>,
}
