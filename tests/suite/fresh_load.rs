//! The model of reloading. After any changes to a folder, a running session holds what a fresh load of the folder holds,
//! with the same errors, or else the last version that loaded.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use pixelstep::internals::assets::{Level, Picture};
use pixelstep::internals::content::Content;
use pixelstep::internals::files::{Diagnostic, Files};
use pixelstep::internals::physics::Rect;
use pixelstep::internals::platform::{Folder, new_host};
use pixelstep::internals::tools::Session;
use proptest::collection::vec;
use proptest::prelude::*;
use tempfile::TempDir;

use crate::sprites::png;
use crate::support::{render, seeded, write};

/// Each file, and another name that it can be given.
const FILES: [(&str, &str); 17] = [
    ("scripts/game.rhai", "scripts/settings.rhai"),
    ("scripts/tuning.rhai", "scripts/tuning.rhai.txt"),
    ("scripts/entities/player.rhai", "scripts/entities/hero.rhai"),
    ("scripts/entities/coin.rhai", "scripts/entities/more/coin.rhai"),
    ("scripts/entities/gem.rhai", "scripts/entities/gems.rhai"),
    ("scripts/lib/help.rhai", "scripts/lib/other.rhai"),
    ("assets/levels/a.txt", "assets/levels/z.txt"),
    ("assets/levels/deep/b.txt", "assets/levels/m.txt"),
    ("assets/levels/m.tmx", "assets/levels/n.tmx"),
    ("assets/levels/j.tmj", "assets/levels/j.json"),
    ("art/tiles.tsx", "art/old.tsx"),
    ("art/tiles.png", "art/old.png"),
    ("assets/levels/near.png", "assets/levels/far.png"),
    ("assets/sprites/hero.png", "assets/sprites/hero_strip2.png"),
    ("assets/sprites/walk/1.png", "assets/sprites/walk/2.png"),
    ("assets/fonts/grid.png", "assets/fonts/grid.bmp"),
    ("assets/sounds/beep.wav", "assets/sounds/beep.flac"),
];

const FOLDERS: [(&str, &str); 8] = [
    ("scripts/lib", "scripts/shared"),
    ("scripts/entities", "entities"),
    ("assets/levels", "assets/maps"),
    ("assets/levels/deep", "assets/levels/shallow"),
    ("assets/sprites", "assets/art"),
    ("assets/sprites/walk", "assets/sprites/run"),
    ("assets", "stuff"),
    ("art", "pictures"),
];

/// Versions 0 and 1 are good, and any other is broken.
fn contents(path: &str, version: usize) -> Vec<u8> {
    let walls = "#".repeat(3 + version);
    let text = match path.rsplit('/').next().unwrap() {
        _ if version > 1 => "<fn ( {\"layers\"".to_owned(),
        name if name.ends_with(".png") => return png(16 << version, 16, [version as u8, 2, 3, 255]),
        "game.rhai" => {
            let font = r#"const fonts = #{ small: #{ file: "grid.png", w: 8, h: 8 } };"#;
            let more = r#"const sprite_sheets = #{ hero: #{ w: 8 } }; const kind_aliases = #{ gem: "coin" };"#;
            format!("{font} {}", [r#"const first_level = "a";"#, more][version])
        }
        "tuning.rhai" => format!("const speed = {version};"),
        "player.rhai" => format!(
            r#"fn create() {{ this.sprite = "hero"; this.n = {version}; }} fn step() {{ play("beep"); {} }}"#,
            ["", "this.n = help();"][version]
        ),
        "coin.rhai" | "gem.rhai" => {
            format!(r#"const worth = {}; fn create() {{ this.sprite = "walk"; }}"#, ["1", "speed"][version])
        }
        "help.rhai" => format!("fn help() {{ {version} }}"),
        "a.txt" => format!("P\n{walls}"),
        "b.txt" => format!("c = coin\n---\n{}c\n{walls}", ["P", "."][version]),
        "m.tmx" => format!(
            r#"<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
            <tileset firstgid="1" source="../../art/tiles.tsx"/>
            <layer name="walls" width="2" height="1"><data encoding="csv">1,{version}</data></layer>
            <imagelayer name="sky"><image source="near.png"/></imagelayer>
            <objectgroup><object id="1" type="gem" x="8" y="0"/><object id="2" type="player" x="4" y="0"/></objectgroup></map>"#
        ),
        "j.tmj" => format!(
            r#"{{"type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 16, "tileheight": 16,
            "tilesets": [{{"firstgid": 1, "source": "../../art/tiles.tsx"}}],
            "layers": [{{"type": "tilelayer", "name": "walls", "width": 2, "height": 1, "data": [1, {version}]}}]}}"#
        ),
        "tiles.tsx" => format!(
            r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
            <image source="tiles.png" width="16" height="16"/><tile id="0" type="{}"/></tileset>"#,
            ["", "coin"][version]
        ),
        _ => format!("RIFF {version}"),
    };
    text.into_bytes()
}

#[derive(Clone, Debug)]
enum Step {
    Write {
        file: usize,
        version: usize,
    },
    Delete(usize),
    /// To its other name, or back.
    Rename(usize),
    DeleteFolder(usize),
    RenameFolder(usize),
    /// Brings back every file, as it first was.
    Mend,
    GoToLevel(usize),
}

fn step() -> impl Strategy<Value = Vec<Step>> {
    let one = prop_oneof![
        8 => (0..FILES.len(), 0..3_usize).prop_map(|(file, version)| Step::Write { file, version }),
        3 => (0..FILES.len()).prop_map(Step::Delete),
        4 => (0..FILES.len()).prop_map(Step::Rename),
        1 => (0..FOLDERS.len()).prop_map(Step::DeleteFolder),
        2 => (0..FOLDERS.len()).prop_map(Step::RenameFolder),
        4 => Just(Step::Mend),
        2 => (0..4_usize).prop_map(Step::GoToLevel),
    ];
    // Some are saved together.
    vec(one, 1..3)
}

fn take(step: &Step, root: &Path, session: &mut Session) {
    let swap = |(one, other): (&str, &str)| {
        let (from, to) = if root.join(one).exists() { (one, other) } else { (other, one) };
        if root.join(from).exists() {
            fs::create_dir_all(root.join(to).parent().unwrap()).unwrap();
            _ = fs::rename(root.join(from), root.join(to));
        }
    };
    match *step {
        Step::Write { file, version } => write(&root.join(FILES[file].0), contents(FILES[file].0, version)),
        Step::Delete(file) => _ = fs::remove_file(root.join(FILES[file].0)),
        Step::Rename(file) => swap(FILES[file]),
        Step::DeleteFolder(folder) => _ = fs::remove_dir_all(root.join(FOLDERS[folder].0)),
        Step::RenameFolder(folder) => swap(FOLDERS[folder]),
        Step::Mend => mend(root),
        Step::GoToLevel(level) => {
            if session.reloader.errors.is_empty() {
                session.go_to_level(["a", "deep/b", "m", "j"][level]);
            }
        }
    }
}

fn mend(root: &Path) {
    for (path, other) in FILES {
        _ = fs::remove_file(root.join(other));
        write(&root.join(path), contents(path, 0));
    }
}

/// All that a game holds, in parts that can be compared.
type Description = BTreeMap<String, String>;

fn describe(content: &Content) -> Description {
    let (program, mut parts) = (&content.program, Description::new());
    for script in &program.scripts {
        let values =
            script.constants().map(|(name, _)| program.constants.get(name, Some(&script.path)).map(|it| it.to_json()));
        parts.insert(script.source.path.clone(), format!("{} {:?}", script.source.text, Vec::from_iter(values)));
    }
    parts.insert("kinds".to_owned(), format!("{:?}", Vec::from_iter(program.kinds.iter().map(|kind| kind.name))));
    parts.insert("settings".to_owned(), format!("{:?}", content.settings));
    parts.insert(
        "sounds".to_owned(),
        format!("{:?}", Vec::from_iter(program.sounds.values().map(|path| content.files.bytes(path)))),
    );
    parts.insert("levels".to_owned(), format!("{:?}", Vec::from_iter(program.levels.names())));
    for name in program.levels.names() {
        let level = program.levels.get(name).map(|level| describe_level(name, &level, &mut parts));
        parts.insert(format!("level {name}"), level.unwrap_or_else(|errors| render(&errors)));
    }
    for name in program.sprites.names() {
        let frames = &program.sprites.get(name).unwrap().frames;
        for (index, frame) in frames.iter().enumerate().take(2) {
            parts.insert(format!("sprite {name} {index}"), describe_picture(&frame.picture, frame.source));
        }
    }
    parts.insert(
        "font".to_owned(),
        format!("{:?}", program.fonts.get("small").map(|font| [font.lacks('!'), font.lacks('%')])),
    );
    parts
}

fn describe_level(name: &str, level: &Level, parts: &mut Description) -> String {
    let mut index = 0;
    level.scenery.each_in_view(Rect::sized(0, 0, 99, 99), 0, |picture, source, _, _| {
        index += 1;
        parts.insert(format!("scenery {name} {index}"), describe_picture(picture, source));
    });
    let terrain = &level.terrain;
    let cells =
        (0..terrain.height()).step_by(16).flat_map(|y| (0..terrain.width()).step_by(16).map(move |x| terrain.at(x, y)));
    format!("{:?} {:?}", level.placements, Vec::from_iter(cells))
}

fn describe_picture(picture: &Picture, source: Rect) -> String {
    format!("{} {:?} {source:?}", picture.width, &picture.rgba[..4])
}

fn load(files: Files) -> Result<Content, Vec<Diagnostic>> {
    Content::load(&new_host(), files, &Default::default(), &Content::default())
}

/// A damaged picture may keep a good version that it had.
fn with_good_pictures(root: &Path, version: usize) -> Option<Content> {
    let mut files = Folder::new(root).scan();
    let mut paths = Vec::from_iter(files.under("").map(str::to_owned));
    paths.push("art/tiles.png".to_owned());
    paths.retain(|path| path.ends_with(".png") && files.bytes(path).is_ok_and(|bytes| *bytes == *contents("", 2)));
    paths.iter().for_each(|path| files.insert(path, contents(path, version)));
    if paths.is_empty() { None } else { load(files).ok() }
}

/// `held` is what the session held after the step before.
fn check(session: &Session, root: &Path, held: &mut Description) -> Result<(), TestCaseError> {
    let game = session.game.as_ref().unwrap();
    let (level, now) = (&game.world().level_name, describe(&game.content));
    let before = std::mem::replace(held, now.clone());
    let fresh = load(Folder::new(root).scan()).and_then(|fresh| match fresh.program.levels.get(level) {
        Ok(_) => Ok(fresh),
        Err(errors) if errors[0].has_file() => Err(errors),
        // It is gone, and the session has not gone on in another.
        Err(_) => fresh.program.levels.get(fresh.first_level().map_err(|error| vec![error])?).map(|_| fresh),
    });
    let lines = |findings: &[Diagnostic]| Vec::from_iter(findings.iter().map(Diagnostic::one_line));
    let fresh = match fresh {
        Ok(fresh) => fresh,
        Err(errors) => {
            let errors_in =
                |findings: &[Diagnostic]| lines(&Vec::from_iter(findings.iter().filter(|it| it.is_error()).cloned()));
            prop_assert_eq!(errors_in(&session.reloader.errors).first().cloned(), errors_in(&errors).first().cloned());
            prop_assert_eq!(now, before, "the last version that loaded plays on");
            return Ok(());
        }
    };
    prop_assert_eq!(render(&session.reloader.errors), "");
    prop_assert!(std::rc::Rc::ptr_eq(&game.world().level, &game.content.program.levels.get(level).unwrap()));
    let mended: Vec<_> = (0..2).filter_map(|version| with_good_pictures(root, version)).collect();
    if mended.is_empty() {
        prop_assert_eq!(render(&game.content.warnings(level)), render(&fresh.warnings(level)));
        prop_assert_eq!(now, describe(&fresh));
    } else {
        let allowed: Vec<_> = mended.iter().chain([&fresh]).map(describe).collect();
        for part in now.keys().chain(allowed.iter().flat_map(Description::keys)) {
            prop_assert!(allowed.iter().any(|other| other.get(part) == now.get(part)), "{}: {:?}", part, now.get(part));
        }
    }
    Ok(())
}

fn follow(steps: &[Vec<Step>], catch_up: impl Fn(&mut Session, &Folder)) -> Result<(), TestCaseError> {
    let root = TempDir::new().unwrap();
    mend(root.path());
    let folder = Folder::new(root.path());
    let mut session = Session::open(folder.scan(), Default::default());
    let mut held = describe(&session.game.as_ref().unwrap().content);
    for together in steps {
        together.iter().for_each(|step| take(step, root.path(), &mut session));
        catch_up(&mut session, &folder);
        check(&session, root.path(), &mut held)?;
        session.tick();
    }
    Ok(())
}

#[test]
fn a_damaged_sheet_is_cut_as_the_newest_settings_say() {
    let steps = [(0, 1), (13, 2), (0, 0)].map(|(file, version)| vec![Step::Write { file, version }]);
    follow(&steps, |session, folder| session.reload(folder.scan())).unwrap();
}

fn wait_for_the_watcher(session: &mut Session, folder: &Folder) {
    let started = Instant::now();
    while !folder.scan().changed_since(&session.reloader.on_disk).is_empty() {
        assert!(started.elapsed() < Duration::from_secs(60), "the watcher never saw it");
        std::thread::sleep(Duration::from_millis(10));
        session.poll();
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_session_holds_what_a_fresh_load_holds(steps in vec(step(), 1..16)) {
        follow(&steps, |session, folder| session.reload(folder.scan()))?;
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, ..seeded(0) })]

    /// The watcher may hand over a part of what is saved together, so here each step is one change.
    #[test]
    fn so_does_one_that_follows_the_real_watcher(steps in vec(step(), 8)) {
        let single = |together: &Vec<Step>| together[..1].iter().filter(|step| !matches!(step, Step::Mend | Step::DeleteFolder(_))).cloned().collect();
        follow(&Vec::from_iter(steps.iter().map(single)), wait_for_the_watcher)?;
    }
}
