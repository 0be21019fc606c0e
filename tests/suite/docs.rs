//! The manual: the tutorial works as written, the reference is current, and links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use pixelstep::internals::script::api::reference_page;

use crate::sample_game::sample;
use crate::support::{Run, Scene, assert_mentions, pixelstep, render};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn read(page: impl AsRef<Path>) -> String {
    let path = root().join(page);
    fs::read_to_string(&path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display())).replace("\r\n", "\n")
}

/// A block of a page that the reader follows, and the comment before it: "verb path" or "verb `anchor` in path".
#[derive(Clone)]
pub struct Step {
    verb: String,
    anchor: String,
    path: String,
    block: String,
}

fn tutorial_steps() -> Vec<Step> {
    steps_of(&read("docs/tutorial.md"))
}

pub fn steps_of(page: &str) -> Vec<Step> {
    let pieces: Vec<&str> = page.split("\n```").collect();
    let step = |[before, fenced]: &[&str; 2]| {
        let (language, block) = fenced.split_once('\n').unwrap();
        if language == "sh" {
            return None;
        }
        let comment = before.lines().last().and_then(|line| line.strip_prefix("<!-- ")?.strip_suffix(" -->"));
        let comment = comment.unwrap_or_else(|| panic!("no comment says what to do with:\n{block}"));
        Some(Step {
            verb: comment.split(' ').next()?.to_owned(),
            anchor: comment.split('`').nth(1).unwrap_or_default().to_owned(),
            path: comment.rsplit(' ').next()?.to_owned(),
            block: block.to_owned(),
        })
    };
    pieces.as_chunks().0.iter().filter_map(step).collect()
}

impl Step {
    fn is_kept(&self) -> bool {
        !["mistake", "message"].contains(&self.verb.as_str())
    }

    pub fn applied_to(&self, mut scene: Scene) -> Scene {
        let Step { verb, anchor, path, block } = self;
        let old = scene.files.source(path).map(|source| source.text.replace("\r\n", "\n"));
        let replacing = |new: &str| {
            let old = old.as_ref().unwrap();
            assert_eq!(old.matches(anchor).count(), 1, "the reader must find {anchor:?} just once in {path}");
            old.replace(anchor, new)
        };
        let new = match verb.as_str() {
            "write" => {
                assert!(old.is_err(), "the sample game has {path} already");
                format!("{block}\n")
            }
            "overwrite" => old.map(|_| format!("{block}\n")).unwrap(),
            "append" => format!("{}\n{block}\n", old.unwrap()),
            "below" => replacing(&format!("{anchor}\n{block}")),
            "replace" | "mistake" => replacing(block),
            _ => panic!("the page has an unknown instruction, {verb:?}"),
        };
        scene.files.insert(path, new);
        scene
    }
}

/// The sample game after those steps, starting in the reader's level.
fn after(steps: &[Step]) -> Scene {
    let mut sample = sample("P\n#");
    sample.options.level = Some("practice".to_owned());
    steps.iter().filter(|step| step.is_kept()).fold(sample, |scene, step| step.applied_to(scene))
}

pub fn finished() -> Scene {
    after(&tutorial_steps())
}

#[test]
fn each_step_of_the_tutorial_reloads_into_the_running_game_with_no_warning() {
    let steps = tutorial_steps();
    let mut run = after(&steps[..1]).start();
    for done in 1..=steps.len() {
        run.change_files(|files| *files = after(&steps[..done]).files).unwrap();
        assert_eq!(render(&run.wait(2).game.warnings()), "", "after:\n{}", steps[done - 1].block);
    }
    assert_eq!(run.count("hopper"), 1);
    assert_eq!(run.hold(1, "dash").get("player", "state"), "dash");
}

#[test]
fn the_tutorials_mistake_gives_the_message_that_it_shows() {
    let steps = tutorial_steps();
    let at = steps.iter().position(|step| step.verb == "mistake").unwrap();
    let message = steps[at].applied_to(after(&steps[..at])).try_start().err().unwrap();
    assert_eq!(message.trim_end(), steps[at + 1].block);
}

#[test]
fn the_tutorials_enemy_hops_to_the_player_and_hurts() {
    let mut run = finished().start();
    let (x, y) = run.at("hopper");
    assert_eq!(run.wait(45).at("hopper"), (x, y));
    let (new_x, new_y) = run.wait(15).at("hopper");
    assert!(new_x < x && new_y < y - 16, "it is at {new_x}, {new_y}");
    run.hold_until("", |run| run.get("player", "state") == "hurt");
}

#[test]
fn the_tutorials_enemy_can_be_stomped() {
    let mut run = finished().file("assets/levels/practice.txt", "h = hopper\n---\nP\n.\nh\n#").start();
    let health = run.get("player", "health");
    run.hold_until("", |run| run.count("hopper") == 0);
    assert!(run.get("player", "yvel").as_f64().unwrap() < 0.0);
    assert_eq!(run.get("player", "health"), health);
}

#[test]
fn the_tutorials_wall_jump_kicks_up_and_away_from_a_wall_on_either_side() {
    for (level, toward, away) in [("#P  \n####", "left", 1.0), ("  P#\n####", "right", -1.0)] {
        let wall = level.lines().next().unwrap().replace('P', ".") + "\n";
        let mut run = finished().file("assets/levels/practice.txt", &(wall.repeat(8) + level)).start();
        let jumping = format!("{toward} jump");
        run.hold(30, &jumping).hold(1, toward).hold(2, &jumping);
        let speed = |axis| run.get("player", axis).as_f64().unwrap();
        assert!(speed("yvel") < -3.0 && speed("xvel") * away > 2.0, "{toward}");
    }
}

#[test]
fn the_tutorials_dash_flies_level_and_works_once_in_each_jump() {
    let dashes = |run: &mut Run| run.hold(1, "dash").get("player", "state") == "dash";
    let mut run = finished().start();
    assert!(dashes(run.hold(15, "jump")));
    let (x, y) = run.at("player");
    assert_eq!(run.wait(10).at("player"), (x + 50, y));
    assert!(!dashes(run.wait(1)));
    run.hold_until("left", |run| run.get("player", "state") == "ground");
    assert!(dashes(run.wait(1)));
}

#[test]
fn the_tutorials_replay_passes_and_needs_the_wall_jump() {
    let test = |scene: Scene| pixelstep(scene.on_disk().path(), &["test"]);
    let output = test(finished());
    assert_mentions(&output.stdout, &["ok    tests/replays/practice.replay"]);
    assert_eq!(output.status, Some(0), "{}{}", output.stdout, output.stderr);

    let mut steps = tutorial_steps();
    steps.retain(|step| !step.block.contains("try_wall_jump"));
    assert_mentions(&test(after(&steps)).stdout, &["FAIL  tests/replays/practice.replay"]);
}

#[test]
fn the_reference_page_is_current() {
    let is_current = read("docs/reference.md").trim_end() == reference_page().trim_end();
    assert!(is_current, "run `cargo run -- api --markdown > docs/reference.md`");
}

/// The lines that are outside code blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("\n```").step_by(2).flat_map(str::lines)
}

/// Whether a heading of the page has that anchor, as GitHub makes them.
fn has_heading(page: &str, anchor: &str) -> bool {
    prose(page).filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|next: char| !next.is_alphanumeric() && !"-_".contains(next), "") == anchor
    })
}

#[test]
fn every_relative_link_leads_to_a_file_and_a_heading_that_exist() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<PathBuf> = docs.filter(|path| path.extension().is_some_and(|end| end == "md")).collect();
    pages.push(root().join("README.md"));
    let mut broken = Vec::new();
    for page in pages {
        let text = read(&page);
        let links = prose(&text).flat_map(|line| line.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains(':')) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !has_heading(&read(&target), anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}
