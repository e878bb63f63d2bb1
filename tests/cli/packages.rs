//! Searches stay among the packages that import one another, and a named file is understood as in a whole scan.

use serde_json::Value;

use crate::samples::{RISKY, sending};
use crate::support::Project;

const PYTHON_WRAPPER: &str = "def ask(brief):\n    return client.messages.create(system=brief, messages=[])\n";

fn paths(items: &[Value]) -> Vec<&str> {
    items.iter().map(|item| item["path"].as_str().unwrap()).collect()
}

fn python(library: &str) -> Project {
    Project::new()
        .file(&format!("{library}/desk_kit/__init__.py"), "from .calls import ask\n")
        .file(&format!("{library}/desk_kit/calls.py"), PYTHON_WRAPPER)
        .file("apps/shop/pyproject.toml", "")
        .file("apps/shop/texts.py", format!("BRIEF = '{RISKY}'\n"))
        .file("apps/shop/main.py", "from desk_kit import ask\nfrom texts import BRIEF\nask(BRIEF)\n")
}

fn javascript() -> Project {
    Project::new()
        .file("packages/kit/package.json", r#"{"name": "@shop/desk-kit"}"#)
        .file("packages/kit/src/index.ts", "export const ask = (brief) => generateText({ system: brief });\n")
        .file("apps/shop/package.json", r#"{"name": "shop"}"#)
        .file("apps/shop/texts.ts", format!("export const BRIEF = '{RISKY}';\n"))
        .file(
            "apps/shop/main.ts",
            "import { ask } from '@shop/desk-kit';\nimport { BRIEF } from './texts';\nask(BRIEF);\n",
        )
}

fn rust(dependency: &str) -> Project {
    Project::new()
        .file("kit/Cargo.toml", "[package]\nname = \"desk-kit\"\n")
        .file(
            "kit/src/lib.rs",
            "pub fn ask(brief: &str) { send(json!([{\"role\": \"system\", \"content\": brief}])); }\n",
        )
        .file("shop/Cargo.toml", format!("[package]\nname = \"shop\"\n[dependencies]\ndesk-kit = {dependency}\n"))
        .file("shop/src/main.rs", format!("fn main() {{ desk_kit::ask(\"{RISKY}\"); }}\n"))
}

#[test]
fn a_text_is_followed_into_a_wrapper_of_another_package() {
    let cases = [
        (python("libs/kit"), "apps/shop/texts.py"),
        (javascript(), "apps/shop/texts.ts"),
        (rust("{ path = \"../kit\" }"), "shop/src/main.rs"),
    ];
    for (project, text) in cases {
        let whole = project.findings();
        assert_eq!(paths(&project.findings_of("high-risk-prompt")), [text]);
        assert_eq!(project.run(&["check", "--format", "json", text]).items("findings"), whole);
    }
}

#[test]
fn each_package_in_a_plain_folder_is_linked() {
    let main = format!("from src.features.billing import total\nfrom src.features.chat import ask\nask('{RISKY}')\n");
    let project = Project::new()
        .file("src/features/billing/__init__.py", "total = 0\n")
        .file("src/features/chat/__init__.py", PYTHON_WRAPPER)
        .file("main.py", main);
    assert_eq!(paths(&project.prompts()), ["main.py"]);
}

#[test]
fn scripts_side_by_side_each_import_their_own_package() {
    let project = Project::new();
    for lesson in ["first", "second"] {
        project.write(&format!("{lesson}/desk_kit/__init__.py"), PYTHON_WRAPPER);
        project.write(&format!("{lesson}/main.py"), format!("from desk_kit import ask\nask('{RISKY}')\n"));
    }
    assert_eq!(paths(&project.prompts()), ["first/main.py", "second/main.py"]);
}

#[test]
fn a_wrapper_is_reached_by_any_form_of_import() {
    let forms = [
        ("kit/__init__.py", "from kit \\\n    import ask"),
        ("kit/__init__.py", "import kit\nask = kit.ask"),
        ("kit/__init__.py", "from . import other, kit\nask = kit.ask"),
        ("plain/kit/__init__.py", "from plain import (\n    other,\n    kit,\n)\nask = kit.ask"),
        ("other/loose/calls.py", "from calls import ask"),
        ("src/kit/__init__.py", "from kit import ask"),
    ];
    for (wrapper, import) in forms {
        let project =
            Project::new().file("other/__init__.py", "").file("src/__init__.py", "").file(wrapper, PYTHON_WRAPPER);
        project.write("main.py", format!("{import}\nask('{RISKY}')\n"));
        assert_eq!(paths(&project.prompts()), ["main.py"], "{import}");
    }
}

#[test]
fn a_copy_of_a_dependency_is_not_taken_for_the_projects_own_package() {
    let installed = python("layer").file("layer/desk_kit-1.0.dist-info/METADATA", "");
    assert!(installed.prompts().is_empty());
    assert!(rust("\"1.0\"").prompts().is_empty());
}

#[test]
fn a_method_is_not_looked_up_in_a_package_that_nothing_imports() {
    let desk =
        "class Desk:\n    def answer_customer(self, brief):\n        return client.messages.create(system=brief)\n";
    let project = Project::new()
        .file("desks/__init__.py", desk)
        .file("shop/__init__.py", format!("def greet(desk):\n    desk.answer_customer('{RISKY}')\n"));
    assert!(project.prompts().is_empty());
    project.write("main.py", "import desks, shop\n");
    assert_eq!(paths(&project.prompts()), ["shop/__init__.py"]);
}

#[test]
fn a_skipped_file_among_the_named_ones_changes_nothing() {
    let project = python("libs/kit").file("apps/shop/test_main.py", "").file("logo.png", "");
    let named =
        ["check", "--format", "json", "--force-exclude", "apps/shop/texts.py", "apps/shop/test_main.py", "logo.png"];
    assert_eq!(project.run(&named).items("findings"), project.findings());
}

#[test]
fn a_named_document_is_understood_from_wherever_it_is_loaded() {
    let loaders = [
        ("web/app.py", "open(folder + '/' + 'desk' + '.md').read()"),
        ("api/app.py", "open(os.environ['TEXTS'] + '/Desk.md').read()"),
        ("api/app.py", "open(f'/srv/briefs/{name}.md').read()"),
        ("api/app.py", "open('/srv/httpd/briefs/desk.md').read()"),
        ("api/app.py", "open(os.path.join('..', 'web', 'briefs', name + '.md')).read()"),
        ("api/app.py", "open(yaml.safe_load(open('config.yaml'))['brief']).read()"),
    ];
    for (path, loader) in loaders {
        let project = Project::new().file("web/briefs/desk.md", RISKY).file("web/index.js", "");
        let config = if loader.contains("config") { "brief: ../web/briefs/desk.md" } else { "" };
        let project =
            project.file("api/config.yaml", config).file("api/pyproject.toml", "").file(path, sending(loader));
        let whole = project.findings();
        assert_eq!(paths(&whole), ["web/briefs/desk.md"; 2], "{loader}");
        assert_eq!(project.run(&["--format", "json", "web/briefs/desk.md"]).items("findings"), whole, "{loader}");
    }
}
