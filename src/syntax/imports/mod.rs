//! Which files an import leads to. No import leads out of the project.

mod index;
mod written;

use super::Language;
use crate::ir::{Expr, Id, Unit};
use crate::source::paths::{self, folder_of, folders_above, join};
use index::Base;

pub use index::Index;
pub use written::{folders_up, written_in};

/// What resolving an import needs to know of the project. Paths are root-relative.
pub trait Project {
    fn has_file(&self, path: &str) -> bool;
    fn index(&self) -> &Index;
    fn files_in(&self, folder: &str) -> Vec<String>;
    /// Whether the folder holds releases as an installer unpacks them.
    fn is_installed(&self, folder: &str) -> bool;
    fn document(&self, path: &str) -> Option<&Unit>;
    /// The manifests of this file name that have the word in them, nearest first.
    fn manifests_with(&self, name: &str, word: &str, from: &str) -> Vec<&str>;
}

pub fn resolve(project: &dyn Project, language: Language, from: &str, module: &str) -> Vec<String> {
    let file = match language {
        Language::Python => python(project, from, module),
        Language::JavaScript | Language::TypeScript | Language::Tsx => javascript(project, from, module),
        Language::Rust => rust(project, from, module),
        Language::Go => return go(project, from, module),
        Language::Java | Language::CSharp => project
            .index()
            .ending_with(&module.replace('.', "/"), from, |_| true)
            .iter()
            .find_map(|base| file_at(project, base, &[".java"])),
    };
    file.into_iter().collect()
}

const NODE_MANIFEST: &str = "package.json";
const CARGO_MANIFEST: &str = "Cargo.toml";

/// Whether a document may give a package the name that it is imported by.
pub fn is_manifest(path: &str) -> bool {
    [NODE_MANIFEST, CARGO_MANIFEST].contains(&paths::name_of(path))
}

/// Whether one absolute name may mean different modules to the files of one package.
pub fn is_searched_from_file(language: Language) -> bool {
    language == Language::Python
}

/// The folder of the package that a file of code belongs to. Outside any, that is the root.
pub fn package_of<'p>(project: &dyn Project, language: Language, path: &'p str) -> &'p str {
    let with = |names: &'static [&str]| {
        let has = move |folder: &str, name: &str| join(folder, name).is_some_and(|path| project.has_file(&path));
        folders_above(path).filter(move |folder| names.iter().any(|name| has(folder, name)))
    };
    let folder = match language {
        Language::Python => with(&["pyproject.toml", "setup.py"]).next().or_else(|| with(&["__init__.py"]).last()),
        Language::JavaScript | Language::TypeScript | Language::Tsx => with(&[NODE_MANIFEST]).next(),
        Language::Rust => with(&[CARGO_MANIFEST]).next(),
        Language::Go | Language::Java | Language::CSharp => None,
    };
    folder.unwrap_or_default()
}

fn file_at(project: &dyn Project, base: &str, endings: &[&str]) -> Option<String> {
    if !base.is_empty() && !paths::name_of(base).contains('.') && !project.index().may_have(paths::name_of(base)) {
        return None;
    }
    let mut path = String::new();
    let is_found = endings.iter().any(|ending| {
        path.clear();
        path.extend([base, if base.is_empty() { ending.trim_start_matches('/') } else { ending }]);
        project.has_file(&path)
    });
    is_found.then_some(path)
}

fn python(project: &dyn Project, from: &str, module: &str) -> Option<String> {
    const ENDINGS: &[&str] = &[".py", "/__init__.py", ".PY"];
    let name = module.trim_start_matches('.');
    let tail = name.replace('.', "/");
    if let Some(up) = (module.len() - name.len()).checked_sub(1) {
        return file_at(project, &join(folders_above(from).nth(up)?, &tail)?, ENDINGS);
    }
    // The search path may hold any folder that is no package, or that holds the importing file. A
    // release that is unpacked elsewhere is a dependency, like any that lies outside the project.
    let on_search_path = |base: &&str| {
        let folder = base[..base.len() - tail.len()].trim_end_matches('/');
        let mut apart = folders_above(base).take_while(|above| !paths::is_within(from, above));
        let is_package = || paths::name_of(folder) != "src" && file_at(project, folder, &["/__init__.py"]).is_some();
        paths::is_within(from, folder) || !(is_package() || apart.any(|above| project.is_installed(above)))
    };
    // Most namesakes of a top-level module lie inside other packages.
    let may_fit = |base: &Base| {
        let is_hidden = |folder: &str| !paths::is_within(from, folder) && paths::name_of(folder) != "src";
        base.is_python_module && !(base.is_in_python_package && !name.contains('.') && is_hidden(folder_of(&base.path)))
    };
    let bases = project.index().ending_with(&tail, from, may_fit).into_iter().filter(on_search_path);
    bases.filter_map(|base| file_at(project, base, ENDINGS)).find(|path| path != from)
}

fn javascript(project: &dyn Project, from: &str, module: &str) -> Option<String> {
    const ENDINGS: &[&str] = &[
        "",
        ".ts",
        ".tsx",
        ".js",
        ".jsx",
        ".mjs",
        ".cjs",
        ".mts",
        ".json",
        "/index.ts",
        "/index.tsx",
        "/index.js",
        "/index.jsx",
        "/index.mjs",
        ".TS",
        ".JS",
    ];
    let module = module.split('?').next().unwrap_or(module);
    // TypeScript sources are imported by the name of their output.
    let at = |base: &str| {
        file_at(project, base, ENDINGS).or_else(|| file_at(project, paths::without_extension(base), ENDINGS))
    };
    if module.starts_with('.') {
        return at(&join(folder_of(from), module)?);
    }
    if let Some(path) = aliased(project, from, module).iter().find_map(|base| at(base)) {
        return Some(path);
    }
    let name_length =
        module.split('/').take(if module.starts_with('@') { 2 } else { 1 }).map(|part| part.len() + 1).sum::<usize>()
            - 1;
    let (package, inner) = module.split_at(name_length);
    if let Some(folder) = package_folder(project, from, NODE_MANIFEST, &["name"], package) {
        let inner = inner.trim_start_matches("/dist");
        return ["src", "", "lib"].iter().find_map(|sources| at(&join(&folder, &format!("{sources}/{inner}"))?));
    }
    // An alias that a bundler's config sets, such as `@/` or `$lib/`, stands for some folder above.
    let tail = match module.split_once('/') {
        Some(("@" | "~" | "#" | "~~" | "@@", tail)) => tail,
        _ => module.trim_start_matches(['@', '~', '$', '#', '/']),
    };
    let bases = folders_above(from).flat_map(|folder| [join(folder, tail), join(folder, &format!("src/{tail}"))]);
    bases.flatten().filter(|_| tail != module || tail.contains('/')).find_map(|base| at(&base))
}

/// What `paths` and `baseUrl` of the nearest TypeScript configs make of a module's name.
fn aliased(project: &dyn Project, from: &str, module: &str) -> Vec<String> {
    const CONFIGS: &[&str] = &["tsconfig", "tsconfig.app", "tsconfig.base", "jsconfig"];
    let names = Vec::from_iter(CONFIGS.iter().filter(|name| project.index().may_have(name)));
    let mut bases = Vec::new();
    for (folder, name) in folders_above(from).flat_map(|folder| names.iter().map(move |name| (folder, name))) {
        let Some(config) = join(folder, name).and_then(|path| project.document(&(path + ".json"))) else { continue };
        let base_url = value_at(config, &["compilerOptions", "baseUrl"]).and_then(|id| config.text(id));
        let Some(base) = join(folder, base_url.unwrap_or(".")) else { continue };
        for alias in value_at(config, &["compilerOptions", "paths"]).map_or(&[][..], |id| config[id].entries()) {
            let pattern = alias.key.as_deref().unwrap_or_default();
            let matched = match pattern.split_once('*') {
                Some((head, tail)) => module.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail)),
                None => (pattern == module).then_some(""),
            };
            if let (Some(matched), Expr::List(targets)) = (matched, &config[alias.value]) {
                bases.extend(
                    targets.iter().filter_map(|&target| join(&base, &config.text(target)?.replace('*', matched))),
                );
            }
        }
        bases.extend(base_url.and_then(|_| join(&base, module)));
    }
    bases
}

fn value_at(document: &Unit, keys: &[&str]) -> Option<Id> {
    keys.iter().try_fold(document.content, |id, &key| {
        document[id].entries().iter().find(|entry| entry.key.as_deref() == Some(key)).map(|entry| entry.value)
    })
}

/// The folder of the project's own package of this name, by the `keys` of its manifest.
fn package_folder(project: &dyn Project, from: &str, manifest: &str, keys: &[&str], name: &str) -> Option<String> {
    let is_named = |path: &&str| {
        let declared = project.document(path).and_then(|manifest| manifest.text(value_at(manifest, keys)?));
        declared.is_some_and(|declared| declared == name || declared.replace('-', "_") == name)
    };
    let last_word = name.rsplit(['/', '-', '.']).next().unwrap_or(name);
    let mut manifests = project.manifests_with(manifest, last_word, from);
    // Code writes an underscore where a crate's manifest has a hyphen.
    manifests.extend(
        last_word.rsplit_once('_').into_iter().flat_map(|(_, word)| project.manifests_with(manifest, word, from)),
    );
    manifests.into_iter().find(is_named).map(|path| folder_of(path).to_owned())
}

fn rust(project: &dyn Project, from: &str, module: &str) -> Option<String> {
    const ENDINGS: &[&str] = &[".rs", "/mod.rs", "/lib.rs", "/main.rs"];
    if module == "self" {
        return Some(from.to_owned());
    }
    let is_folder_module = matches!(paths::stem_of(from), "mod" | "lib" | "main");
    let own = if is_folder_module { folder_of(from) } else { paths::without_extension(from) };
    let (first, rest) = module.split_once("::").unwrap_or((module, ""));
    let starts = match first {
        "crate" => {
            let mut folders = folders_above(from);
            vec![
                folders
                    .find(|folder| file_at(project, folder, &ENDINGS[2..]).is_some())
                    .unwrap_or(folder_of(from))
                    .to_owned(),
            ]
        }
        // The modules of a binary or an example lie beside it.
        "self" => vec![own.to_owned(), folder_of(from).to_owned()],
        "super" => vec![folder_of(own).to_owned()],
        _ => {
            let package = package_folder(project, from, CARGO_MANIFEST, &["package", "name"], first);
            let package =
                package.filter(|folder| paths::is_within(from, folder) || !is_from_registry(project, from, first));
            [join(own, first), package.and_then(|folder| join(&folder, "src"))].into_iter().flatten().collect()
        }
    };
    let rest = rest.replace("super", "..").replace("::", "/");
    starts.iter().find_map(|start| file_at(project, &join(start, &rest)?, ENDINGS))
}

/// Whether the nearest manifest takes a crate by its version alone, whatever copy of it the project holds.
fn is_from_registry(project: &dyn Project, from: &str, name: &str) -> bool {
    let manifests = || folders_above(from).filter_map(|folder| project.document(&join(folder, CARGO_MANIFEST)?));
    let is_patched = manifests().any(|manifest| value_at(manifest, &["patch"]).is_some());
    manifests().next().filter(|_| !is_patched).is_some_and(|manifest| {
        let dependency =
            [name, &name.replace('_', "-")].iter().find_map(|name| value_at(manifest, &["dependencies", name]));
        let is_local = |id: Id| {
            manifest[id].entries().iter().any(|entry| matches!(entry.key.as_deref(), Some("path" | "workspace")))
        };
        dependency.is_some_and(|id| !is_local(id))
    })
}

fn go(project: &dyn Project, from: &str, module: &str) -> Vec<String> {
    let tails = module.match_indices('/').map(|(slash, _)| &module[slash + 1..]);
    let packages =
        tails.flat_map(|tail| project.index().ending_with(tail, from, |_| true)).map(|folder| project.files_in(folder));
    let mut sources = packages
        .map(|files| files.into_iter().filter(|path| Language::of(path) == Some(Language::Go)).collect::<Vec<_>>());
    sources.find(|files| !files.is_empty()).unwrap_or_default()
}
