//! However a call is written, the sieve lets it through, and the shortcuts of the Python parser read it.

use crate::support::Project;

const TEXT: &str = "You are the refund desk of a shoe shop.";

fn assert_counts(cases: &[(&str, &str)], command: &str, key: &str) {
    for (path, code) in cases {
        let project =
            Project::new().file(path, code.replace("TEXT", TEXT)).file("texts.py", format!("BRIEF = '{TEXT}'\n"));
        let sieved = project.run(&[command, "--format", "json"]);
        assert_eq!(sieved.items(key).len(), 1, "{code}");
        assert_eq!(sieved.stdout, project.run(&[command, "--format", "json", "--no-sieve"]).stdout, "{code}");
    }
}

#[test]
fn finds_a_prompt_however_the_call_is_reached() {
    let cases = [
        ("a.py", "def f():\n    (client.responses  # The newer API.\n        .create(instructions='TEXT'))\n"),
        ("a.py", "def f():\n    client.responses \\\n        .create (instructions='TEXT')\n"),
        ("a.py", "def f():\n    clients['responses'].create(instructions='TEXT')\n"),
        ("a.py", "def f():\n    Agent[Deps, str](instructions='TEXT')\n"),
        ("a.py", "from sdk import responses as api\ndef f():\n    api.create(instructions='TEXT')\n"),
        ("a.py", "from sdk.responses import create as send\ndef f():\n    send(instructions='TEXT')\n"),
        ("a.py", "def f():\n    print(f\"The reply: {client.responses.create(instructions='TEXT')}, in full\")\n"),
        ("a.py", "async def f():\n    await asyncio.to_thread(client.responses.create, instructions='TEXT')\n"),
        ("a.py", "def f():\n    tag = f\"{join(\"a b\", \"# c\")} d\"; client.responses.create(instructions='TEXT')\n"),
        ("a.py", "from sdk.responses import create\ndef f():\n    # Ask once.\n    create(instructions='TEXT')\n"),
        ("a.ts", "client.responses!?.create({ instructions: 'TEXT' });"),
        ("a.ts", "client.responses // The newer API.\n  .create({ instructions: 'TEXT' });"),
        ("a.ts", "const page = `\n// ${await client.responses.create({ instructions: 'TEXT' })}\n`;"),
        ("a.js", "const api = require('sdk/responses');\napi.create({ instructions: 'TEXT' });"),
        ("a.rs", "fn f() { client.responses().await?.create(json!({\"instructions\": \"TEXT\"})); }"),
    ];
    assert_counts(&cases, "list", "prompts");
}

#[test]
fn finds_model_output_however_it_is_read() {
    let cases = [
        ("a.py", "def f(reply):\n    exec(reply['choices'][0]['message']['content'])\n"),
        ("a.py", "def f(reply):\n    exec(reply.choices[pick(reply, 'best')].message.content)\n"),
        ("a.py", "import os\ndef f(text):\n    desk = ChatLLM()\n    os.system(desk.invoke(text))\n"),
        ("a.py", "from desk import Other\ndef f(text):\n    desk = ChatLLM()\n    exec(desk.invoke(text))\n"),
        ("a.js", "function f(reply) { const { message } = reply.choices[0]; eval(message.content); }"),
        ("a.js", "function f({ choices: [{ message }] }) { eval(message.content); }"),
    ];
    assert_counts(&cases, "check", "findings");
}

#[test]
fn reads_imports_and_annotations_in_any_layout() {
    let send = "client.responses.create(instructions=brief)\n";
    let layouts = [
        "from texts import (\n    OTHER,\n    BRIEF as brief,\n)\n",
        "from texts import (OTHER,  # Not this, nor that.\n    BRIEF as brief)\n",
        "from texts import OTHER, \\\n    BRIEF as brief\n",
        "from.texts import(BRIEF as brief)\n",
        "from texts import*\nbrief = BRIEF\n",
        "import os, texts as t; brief = t.BRIEF\n",
        "try: from texts import BRIEF as brief\nexcept ImportError: pass\n",
        "from texts import BRIEF\nbrief: Optional[List[str]] = BRIEF\n",
        "from texts import BRIEF\ndef pick(a: Dict[str, Any], b: Tuple[int, ...] = BRIEF) -> Optional[str]:\n    return b\nbrief = pick({})\n",
    ];
    let programs = layouts.map(|layout| format!("{layout}{send}"));
    assert_counts(&programs.each_ref().map(|code| ("a.py", code.as_str())), "list", "prompts");
}

#[test]
fn sees_each_way_that_a_method_writes_to_a_field() {
    let writes = [
        "self.brief = 'TEXT'",
        "self.brief: str = 'TEXT'",
        "self.brief += 'TEXT'",
        "self.brief.append('TEXT')",
        "self.brief, self.other = 'TEXT', 1",
        "self.other, self.brief = 1, 'TEXT'",
    ];
    let class = |write| {
        format!(
            "class Desk:\n    def set(self):\n        {write}\n    def ask(self):\n        client.responses.create(instructions=self.brief)\n"
        )
    };
    let programs = writes.map(class);
    assert_counts(&programs.each_ref().map(|code| ("a.py", code.as_str())), "list", "prompts");
}
