//! Fields, tables and objects that are made from one another must not keep a prompt from being found.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Project, fuzzing};

/// In these, `$` stands for an operand.
const OPERANDS: &[&str] = &["self.rows", "self.rows", "self.next", "key", "{}", "[]"];
const WRAPPERS: &[&str] = &[
    "$",
    "$.keys()",
    "$.items()",
    "$.rows",
    "$.next",
    "$[key]",
    "$.get(key, self.next)",
    "{**$, 'id': key}",
    "[*$, key]",
    "[row.save() for row in $]",
    "map(self.first, $).save()",
    "', '.join($)",
    "self.first($)",
    "$.second(key)",
    "Desk($)",
    "Desk($).rows",
];
const STATEMENTS: &[&str] =
    &["self.rows = $", "self.next = $", "self.rows[key] = $", "self.next.rows = $", "self.rows.append($)"];

fn value() -> impl Strategy<Value = String> {
    (select(OPERANDS), select(WRAPPERS), select(WRAPPERS))
        .prop_map(|(operand, inner, outer)| outer.replace('$', &inner.replace('$', operand)))
}

fn program() -> impl Strategy<Value = String> {
    let statement = (select(STATEMENTS), value()).prop_map(|(statement, value)| statement.replace('$', &value));
    (prop::array::uniform5(statement), prop::array::uniform3(value())).prop_map(|([a, b, c, d, e], [x, y, z])| {
        format!(
            "class Desk:\n def __init__(self, key):\n  {a}\n\
             \x20def first(self, key):\n  {b}\n  {c}\n  return {x}\n\
             \x20def second(self, key):\n  {d}\n  {e}\n  return {y}\n\
             \x20def ask(self, key):\n  client.responses.create(instructions='You keep the desk tidy. ' + {z})\n"
        )
    })
}

proptest! {
    #![proptest_config(fuzzing(3))]

    #[test]
    fn no_cycle_loses_a_prompt(programs in prop::collection::vec(program(), 200)) {
        let project = Project::new();
        for (number, code) in programs.iter().enumerate() {
            project.write(&format!("p{number}/setup.py"), "");
            project.write(&format!("p{number}/desk.py"), code);
        }
        let listed = project.run(&["list", "--format", "json"]);
        // A rare program has too many paths to follow them all.
        prop_assert!(listed.items("notices").len() <= programs.len() / 100, "{}", listed.stderr);
        prop_assert_eq!(listed.items("prompts").len(), programs.len());
    }
}
