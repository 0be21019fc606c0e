//! The shape of the source: which file may import which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each imports only from those before it.
const LAYERS: [&str; 12] =
    ["physics", "files", "assets", "world", "script", "lint", "content", "sim", "platform", "tools", "window", "cli"];
/// The first so many are the engine.
const ENGINE: usize = 8;

/// Likewise, inside `tools/`.
const TOOLS: [&str; 5] = ["search", "live", "editing", "tuning", "desk"];

/// A module's path, such as `["script", "host"]`.
type Module = Vec<String>;

/// The code of each file under `src/` that is in a layer, without comments or unit tests.
fn sources() -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut folders = vec![root.clone()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if folder != root && path.extension().is_some_and(|end| end == "rs") {
                let inside = path.strip_prefix(&root).unwrap().with_extension("");
                let module = inside.iter().map(|part| part.to_string_lossy().into_owned()).filter(|part| part != "mod");
                let text = fs::read_to_string(&path).unwrap();
                let code =
                    text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
                found.insert(module.collect(), code.collect::<Vec<_>>().join("\n"));
            }
        }
    }
    found
}

/// Every path in `code`, with `a::{b, c}` spelt out as `a::b` and `a::c`.
fn paths(code: &str) -> Vec<Module> {
    let spaced = code.replace("::{", " ( ").replace("::", " : ").replace('}', " ) ").replace('{', " ( ");
    let words =
        spaced.split(|next: char| !next.is_alphanumeric() && !"_:()".contains(next)).filter(|word| !word.is_empty());
    let (mut found, mut prefixes, mut path) = (Vec::new(), vec![Module::new()], Module::new());
    let mut continues = false;
    for word in words {
        match word {
            ":" => {}
            "(" => prefixes
                .push(Some(path.clone()).filter(|path| path.len() > 1 || path == &["super"]).unwrap_or_default()),
            ")" => prefixes.truncate(prefixes.len().max(2) - 1),
            _ => {
                if !continues {
                    path = prefixes.last().unwrap().clone();
                }
                path.push(word.to_owned());
                found.push(path.clone());
            }
        }
        continues = word == ":";
    }
    found
}

/// The files that each file names in a `use`, or by a path from `crate`.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let imports_of = |(module, code): (&Module, &String)| {
        let statements = code.split(';').filter_map(|statement| {
            let used = statement
                .split_once("use ")
                .filter(|(before, _)| before.is_empty() || before.ends_with(char::is_whitespace));
            used.map(|(_, tree)| tree).or(statement.find("crate::").map(|at| &statement[at..]))
        });
        let mut all: Vec<Module> = statements.flat_map(paths).collect();
        let longer = all.clone();
        all.retain(|path| !longer.iter().any(|other| other.len() > path.len() && other.starts_with(path)));
        let file_of = |path: Module| {
            let mut full = module.clone();
            for part in path {
                match part.as_str() {
                    "crate" => full.clear(),
                    "super" => _ = full.pop(),
                    "self" => {}
                    _ => full.push(part),
                }
            }
            (1..=full.len()).rev().map(|length| full[..length].to_vec()).find(|file| sources.contains_key(file))
        };
        (module.clone(), all.into_iter().filter_map(file_of).filter(|file| file != module).collect())
    };
    sources.iter().map(imports_of).collect()
}

fn layer_of(module: &Module) -> usize {
    LAYERS.iter().position(|layer| *layer == module[0]).unwrap_or_else(|| panic!("{module:?} is in no layer"))
}

#[test]
fn a_layer_imports_only_from_those_before_it() {
    let imports = imports();
    let named = |path: &str| path.split('/').map(str::to_owned).collect::<Module>();
    assert!(imports[&named("script/host")].is_superset(&[named("script/budget"), named("world")].into()));
    for (file, imported) in &imports {
        let later: Vec<_> = imported.iter().filter(|other| layer_of(other) > layer_of(file)).collect();
        assert!(later.is_empty(), "{file:?} imports {later:?}");
    }
}

#[test]
fn so_does_each_part_of_the_tools() {
    let place = |module: &Module| match &module[..] {
        [layer, part, ..] if layer == "tools" => {
            Some(TOOLS.iter().position(|other| other == part).expect("it is not listed"))
        }
        // This is the file that exports them all.
        [layer] if layer == "tools" => Some(TOOLS.len()),
        _ => None,
    };
    for (file, imported) in imports().iter().filter(|(file, _)| file[0] == "tools") {
        let later: Vec<_> = imported.iter().filter(|other| place(other) > place(file)).collect();
        assert!(later.is_empty(), "{file:?} imports {later:?}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle_but_those_of_physics() {
    let mut left = imports();
    left.retain(|file, _| file[0] != "physics");
    loop {
        let before = left.clone();
        let is_imported = |file: &Module| before.values().any(|imported| imported.contains(file));
        left.retain(|file, imported| is_imported(file) && imported.iter().any(|other| before.contains_key(other)));
        if left.len() == before.len() {
            break;
        }
    }
    assert!(left.is_empty(), "these are in a circle: {:?}", left.keys());
}

#[test]
fn each_layer_keeps_away_from_what_is_not_its_job() {
    for (file, code) in sources() {
        let mut foreign = Vec::new();
        if layer_of(&file) < ENGINE {
            foreign.extend([
                "Instant",
                "SystemTime",
                "std::fs",
                "std::thread",
                "std::env",
                "std::process",
                "catch_unwind",
            ]);
        }
        if file[0] != "window" {
            foreign.push("macroquad");
        }
        if file.starts_with(&["window".to_owned(), "overlays".to_owned()])
            && !["stage", "workbench"].contains(&file.last().unwrap().as_str())
        {
            foreign.extend(["&mut Session", "&mut Desk"]);
        }
        if ["physics", "files", "assets"].contains(&file[0].as_str()) {
            foreign.push("rhai::");
        }
        if !file.starts_with(&["script".to_owned(), "internals".to_owned()]) {
            foreign.extend(["Expr::", "Stmt::", "ASTNode", "EvalContext", "GlobalRuntimeState", "RhaiFunc"]);
        }
        foreign.retain(|word| code.contains(word));
        assert!(foreign.is_empty(), "{file:?} uses {foreign:?}");
    }
}
