//! Python is parsed one statement at a time and plain code is read from its tokens, unless a comment names the
//! linter. Both ways must agree.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{Project, fuzzing};

const TEXT: &str = "You are the refund desk of a shoe shop.";
const IN_FULL: &str = "# promptsieve\n";
const PRELUDE: &str = "BRIEF = 'Answer every customer in one short line.'\n\
                       keep = lambda text, *rest, mode=None, **more: text\n";

const OPERANDS: &[&str] = &[
    "BRIEF",
    "'You sell train tickets.'",
    "r\"Quote each fare \\n twice.\"",
    "'''You book tables\nfor a café.'''",
    "'You greet ' \"each guest warmly.\"",
    "f'You serve {shop.name} and no one else.'",
    "f'{BRIEF}{{Sic}} \\N{BULLET} Greet {guest!r}, then {BRIEF}.'",
    "'Fill {this} in' f\"\\n{BRIEF}\\\\{BRIEF}\"",
    "f'{keep(BRIEF, mode=1)} Serve {shops[0].name}.' 'Be kind.' f\"{keep('Be quick.')}\"",
    "'You tune pianos. ' 'Charge ' f'{fee:.2f}' ' each' f'{BRIEF}'",
    "f'You mend {await keep(BRIEF)}}} and {BRIEF + BRIEF}.'",
    "llm.invoke(question).content",
];

/// In each, `$` stands for an operand and `~` for white space that may be a line break.
const WRAPPERS: &[&str] = &[
    "keep(~$~)",
    "keep(1,~text=$,~mode=None,)",
    "keep($,~*extra,~**options)",
    "keep($,~mode=lambda a, b, c, d: a)",
    "keep($,~(a for a, b, c, d in rows))",
    "[~$,~2.5,~][0]",
    "[*[$]][0]",
    "{'key':~$,~**options}['key']",
    "dict(key=$).get('key')",
    "($~.strip()~.lstrip())",
    "', '.join([$,~BRIEF])",
    "(await keep(~$))",
    "(keep($)if urgent else[BRIEF][0])",
    "($ or{})",
    "(~$ + BRIEF)",
    "(BRIEF if (~a.b() is not None~) and 1 < c < 2 or keep(d) >= 1 else $)",
];

/// Each leaves `$` in `brief`.
const STATEMENTS: &[&str] = &[
    "brief = $",
    "brief: Optional[~str~] = $",
    "other = 1\nfirst = $\n\n# Pass it on.\nbrief = first",
    "desk.brief = $\nbrief = desk.brief",
    "table = {}\ntable['brief'] = $\nbrief = table['brief']",
    "lines = []\nlines.append($)\nbrief = ''.join(lines)",
    "other, brief = 1, $",
    "type = match = $\nbrief = match",
    "if urgent:\n\tbrief = $\nelse:\n\tbrief = BRIEF",
    "if urgent:\n  def pick(a=1,~*,~b: str~| None = $,~) -> str:\n    'Picks one.'\n    return b\nbrief = pick()",
    "if a: brief = BRIEF\nelif b:\n    import c\n    brief = $\nelse:\n    pass",
    "brief = $\nif a == 1 or brief not in ['ls', 'pwd']:\n    raise Refused",
    "brief = $\nif (~brief != 'ls'~):\n    brief = BRIEF\nelif brief in names + more:\n    pass",
    "try:\n  with lock as held:\n    brief = $\nexcept Error as e:\n  raise\nfinally:\n  other = 1; more = 2",
    "match mood:\n  case 'calm':\n    brief = $\n  case _: brief = BRIEF",
    "for row in rows:\n    while row:\n        brief = $\nelse:\n    pass",
    "class Desk:\n  'A desk' ' of ours.'\n  if a:\n    @property\n    @keep(1)\n    def text(self):\n      return $\nbrief = Desk().text",
    "class Desk(Base[int], Other):\n    size: int\n    text: str = $\nbrief = Desk.text",
];

fn program() -> impl Strategy<Value = String> {
    let wrappers = prop::collection::vec(select(WRAPPERS), 0..9);
    let space = select(&["", " ", "\n", "  # A note.\n\t\t"][..]);
    (select(OPERANDS), wrappers, select(STATEMENTS), space).prop_map(|(operand, wrappers, statement, space)| {
        let value = wrappers.iter().fold(operand.to_owned(), |inner, wrapper| wrapper.replace('$', &inner));
        let statement = statement.replace('$', &value).replace('~', space);
        format!("{PRELUDE}{statement}\nclient.responses.create(instructions=brief)\nexec(brief)\n")
    })
}

proptest! {
    #![proptest_config(fuzzing(4))]

    #[test]
    fn tokens_and_parser_agree(programs in prop::collection::vec(program(), 60)) {
        let [plain, parsed] = ["", IN_FULL].map(|comment| {
            let files = programs.iter().enumerate();
            files.fold(Project::new(), |project, (number, code)| project.file(&format!("p{number}.py"), code.clone() + comment))
        });
        for (command, key) in [("list", "prompts"), ("check", "findings")] {
            let [plain, parsed] = [&plain, &parsed].map(|project| project.run(&[command, "--format", "json"]));
            prop_assert!(!plain.items(key).is_empty());
            prop_assert!(!plain.stderr.contains("syntax"), "{}", plain.stderr);
            prop_assert_eq!(plain.items(key), parsed.items(key));
        }
    }
}

#[test]
fn reads_what_the_grammar_gets_wrong() {
    let programs = [
        "desk.lines = ['TEXT']\nclient.responses.create(instructions=''.join([*desk.lines]))\n",
        "type(desk).system_prompt = 'TEXT'\n",
    ];
    for code in programs {
        let listed = Project::new().file("a.py", code.replace("TEXT", TEXT)).run(&["list", "--format", "json"]);
        assert_eq!(listed.items("prompts")[0]["text"], TEXT, "{code}");
    }
}

#[test]
fn joined_names_leave_javascript_valid() {
    let code = format!(
        "const url = import.meta.env.URL, made = new.target.name, isWord = /a.b/g.test(url);\n\
         class Desk {{ #own = {{ brief: '{TEXT}' }};\n\
         ask() {{ return this.client.responses.create({{ instructions: this.#own.brief }}); }} }}\n"
    );
    let listed = Project::new().file("a.js", code).run(&["list", "--format", "json"]);
    assert_eq!(listed.items("prompts")[0]["text"], TEXT);
    assert!(!listed.stderr.contains("syntax"), "{}", listed.stderr);
}

#[test]
fn a_comment_does_not_make_a_chat_notice_a_prompt() {
    let notice =
        "export function leave(log) {\n  log.push({ role: 'system', content: 'The other side has hung up.' });\n}\n";
    let count = |head: &str| Project::new().file("a.js", format!("{head}\n{notice}")).prompts().len();
    assert_eq!((count("// Never shown to the model or to openai."), count("import openai from 'openai';")), (0, 1));
}

#[test]
fn an_endless_chain_meets_the_bound_on_nesting() {
    for (path, link) in [("a.py", "()"), ("a.py", ".b"), ("a.ts", ".b")] {
        let code = format!("system_prompt = '{TEXT}'\nvalue = start{}\n", link.repeat(50_000));
        let listed = Project::new().file(path, code).run(&["list", "--format", "json"]);
        assert_eq!(listed.items("prompts")[0]["text"], TEXT);
        assert!(listed.stderr.contains("limit"), "{path} {link}: {}", listed.stderr);
    }
}

#[test]
fn every_form_of_import_leads_to_the_text() {
    let forms = [
        ("import brief from './texts'", "brief"),
        ("import other, { brief } from \"./texts\";", "brief"),
        ("import * as texts from './texts';", "texts.brief"),
        ("import other, * as texts from './texts';", "texts.brief"),
        ("import {\n  type Shape,\n  brief as own,\n} from './texts';", "own"),
        ("import { /* it's 'here' */ brief as $own, // from './gone'\n} from './texts';", "$own"),
        ("import { default as type } from './texts';", "type"),
        ("import type from './texts';", "type"),
        ("import{brief}from'./texts';", "brief"),
        ("import texts = require('./texts');", "texts.brief"),
    ];
    let texts = format!("export const brief = '{TEXT}';\nexport default brief;\n");
    for (import, name) in forms {
        let app = format!("start()\nimport './setup'\n{import}\nclient.responses.create({{ instructions: {name} }})\n");
        let listed = Project::new().file("texts.ts", &texts).file("app.ts", app).run(&["list", "--format", "json"]);
        assert_eq!(listed.items("prompts").first().map(|prompt| &prompt["text"]), Some(&TEXT.into()), "{import}");
        assert!(!listed.stderr.contains("syntax"), "{import}: {}", listed.stderr);
    }
}

#[test]
fn an_import_inside_a_prompt_stays_text() {
    let text = format!("{TEXT}\nimport {{ Button }} from './button';\nStart every file so.");
    let project = Project::new().file("a.ts", format!("client.responses.create({{ instructions: `{text}` }});\n"));
    assert_eq!(project.prompts()[0]["text"], text);
}
