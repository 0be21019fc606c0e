//! `--licenses` has a notice for each library that is linked. `.ci/licenses/generate` brings it up to date.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::docs::read;
use crate::support::{assert_mentions, pixelstep};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

fn notices() -> String {
    pixelstep(Path::new(CHECKOUT), &["--licenses"]).stdout.replace("\r\n", "\n")
}

/// The first two words of a line.
fn name_and_version(line: &str) -> Option<(String, String)> {
    let mut words = line.split_whitespace();
    Some((words.next()?.to_owned(), words.next()?.trim_start_matches('v').to_owned()))
}

fn libraries_with_a_notice() -> BTreeSet<(String, String)> {
    let notices = notices();
    let lists = notices.split(", for:\n").skip(1).flat_map(|rest| rest.lines().take_while(|line| !line.is_empty()));
    lists.filter(|line| !line.starts_with("    by ")).filter_map(name_and_version).collect()
}

#[track_caller]
fn assert_all_have_a_notice(choice: &[&str]) {
    let tree = ["tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none"];
    let output = Command::new(env!("CARGO")).current_dir(CHECKOUT).args(tree).args(choice).output().unwrap();
    let linked: BTreeSet<_> = String::from_utf8_lossy(&output.stdout).lines().filter_map(name_and_version).collect();
    assert!(linked.iter().any(|(name, _)| name == "rhai"), "{}", String::from_utf8_lossy(&output.stderr));
    let missing = &linked - &libraries_with_a_notice();
    assert!(missing.is_empty(), "run .ci/licenses/generate, for {missing:?}");
}

#[test]
fn each_library_of_this_build_has_a_notice() {
    assert_all_have_a_notice(&["--offline"]);
}

#[test]
#[ignore = "downloads the libraries of other systems"]
fn so_has_each_of_any_other_build() {
    let settings = read(".ci/licenses/about.toml");
    let targets = settings.split("targets = [").nth(1).unwrap().split(']').next().unwrap();
    for target in targets.split('"').skip(1).step_by(2) {
        assert_all_have_a_notice(&["--all-features", "--target", target]);
    }
}

#[test]
fn each_notice_is_for_a_version_in_the_lock_file() {
    let lock = read("Cargo.lock");
    for (name, version) in libraries_with_a_notice() {
        let entry = format!("name = \"{name}\"\nversion = \"{version}\"\n");
        assert!(lock.contains(&entry), "run .ci/licenses/generate, for {name} {version}");
    }
    assert_mentions(&notices(), &[read("LICENSE").trim(), "Mozilla Public License Version 2.0"]);
}
