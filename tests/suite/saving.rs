//! Every way of saving, through the real watcher.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pixelstep::internals::platform::Folder;
use pixelstep::internals::sim::fields_json;
use pixelstep::internals::tools::{Event, Session};
use pixelstep::internals::world::Name;
use tempfile::TempDir;

use crate::support::{LEVEL, Scene, TUNING, assert_mentions, render, write};

pub const PLAYER: &str = "scripts/entities/player.rhai";
const COIN: &str = "scripts/entities/coin.rhai";
/// Far longer than anything should take, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// A player who counts the ticks that it has lived, and shows which version of its script runs.
fn script(version: i64) -> String {
    format!("fn create() {{ this.age = 0; }}\nfn step() {{ this.age += 1; this.version = {version}; }}\n")
}

/// Windows may refuse while the watcher is reading the file, and editors then try again.
#[track_caller]
fn retry(change: impl Fn() -> std::io::Result<()>) {
    let started = Instant::now();
    while let Err(error) = change() {
        assert!(cfg!(windows) && started.elapsed() < PATIENCE, "{error}");
        sleep(Duration::from_millis(5));
    }
}

fn scene() -> Scene {
    Scene::bare("P\n#").kind("player", &script(0))
}

/// A game that is being played, with no window, from a folder that is being edited.
pub struct Live {
    pub session: Session,
    pub reports: Vec<String>,
    pub mistakes: usize,
    folder: TempDir,
}

impl Live {
    pub fn open(scene: &Scene) -> Live {
        Live::open_with(scene, Folder::new)
    }

    /// `prepare` can change the folder before the game opens.
    fn open_with(scene: &Scene, prepare: impl FnOnce(&Path) -> Folder) -> Live {
        let folder = scene.on_disk();
        let session = Session::open(prepare(folder.path()).scan(), scene.options.clone());
        let mut live = Live { session, reports: Vec::new(), mistakes: 0, folder };
        live.frame();
        live
    }

    fn polled(scene: &Scene) -> Live {
        Live::open_with(scene, |root| Folder::new(root).polled("this test says so"))
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn save(&self, path: &str, text: &str) {
        write(&self.path(path), text);
    }

    pub fn save_by_rename(&self, path: &str, text: &str) {
        self.save(&format!("{path}.tmp"), text);
        self.rename(&format!("{path}.tmp"), path);
    }

    /// Moves the old file aside, writes a new one, and tidies up.
    pub fn save_like_vim(&self, path: &str, text: &str) {
        self.rename(path, &format!("{path}~"));
        self.save(path, text);
        retry(|| fs::remove_file(self.path(&format!("{path}~"))));
    }

    fn rename(&self, from: &str, to: &str) {
        retry(|| fs::rename(self.path(from), self.path(to)));
    }

    pub fn frame(&mut self) {
        self.session.poll();
        self.session.tick();
        for event in self.session.events.drain(..) {
            match event {
                Event::Report(text) | Event::Saved(text) => self.reports.push(text),
                Event::Mistake(_) => self.mistakes += 1,
                _ => {}
            }
        }
        sleep(Duration::from_millis(1));
    }

    fn play_for(&mut self, milliseconds: u64) {
        let end = Instant::now() + Duration::from_millis(milliseconds);
        self.play_until(|_| Instant::now() >= end);
    }

    #[track_caller]
    pub fn play_until(&mut self, done: impl Fn(&Live) -> bool) {
        let started = Instant::now();
        while !done(self) {
            assert!(started.elapsed() < PATIENCE, "it never happened: {:?}\n{}", self.reports.last(), self.errors());
            self.frame();
        }
    }

    pub fn errors(&self) -> String {
        render(&[&self.session.reloader.errors[..], self.session.run_error().cloned().as_slice()].concat())
    }

    /// A whole-number field of the oldest entity of a kind.
    pub fn field(&self, kind: &str, name: &str) -> Option<i64> {
        let world = self.session.game.as_ref()?.world();
        fields_json(world.entity(world.of_kind(Name::new(kind)).next()?)).get(name)?.as_i64()
    }

    /// Waits for that version of the player's script, which must find the player as it was.
    #[track_caller]
    pub fn await_version(&mut self, version: i64) {
        self.play_until(|live| live.field("player", "version") == Some(version) && live.errors().is_empty());
        let tick = self.session.game.as_ref().unwrap().world().tick;
        assert_eq!(self.field("player", "age"), Some(tick as i64), "the player missed a tick or started again");
    }

    fn reloads(&self) -> usize {
        self.reports.iter().filter(|report| report.starts_with("reloaded")).count()
    }
}

#[test]
fn each_of_three_saves_applies_however_it_is_made() {
    for open in [Live::open, Live::polled] {
        for save in [Live::save, Live::save_by_rename, Live::save_like_vim] {
            let mut live = open(&scene());
            for version in 1..=3 {
                save(&live, PLAYER, &script(version));
                live.await_version(version);
            }
            assert_mentions(live.reports.last().unwrap(), &["reloaded", PLAYER, " ms"]);
        }
    }
}

#[test]
fn polling_says_that_it_is_polling_and_why() {
    assert_mentions(&Live::polled(&scene()).reports.concat(), &["this test says so", "polling"]);
}

/// Runs a save that pauses half-way, again if a busy machine made that pause too long to be one.
fn assert_never_seen_half_done(open: fn(&Scene) -> Live, save: fn(&mut Live)) {
    let in_time = (0..20).find_map(|_| {
        let (mut live, started) = (open(&scene()), Instant::now());
        save(&mut live);
        (started.elapsed() < Duration::from_millis(450)).then_some(live)
    });
    let mut live = in_time.expect("this machine is too busy to pause for 150 ms");
    live.await_version(1);
    assert_eq!((live.reloads(), live.mistakes), (1, 0));
}

#[test]
fn the_old_script_runs_while_a_save_has_emptied_or_removed_the_file() {
    for open in [Live::open, Live::polled] {
        assert_never_seen_half_done(open, |live| {
            live.save(PLAYER, "");
            live.play_for(150);
            live.save_by_rename(PLAYER, &script(1));
        });
        assert_never_seen_half_done(open, |live| {
            retry(|| fs::remove_file(live.path(PLAYER)));
            live.play_for(150);
            live.save_by_rename(PLAYER, &script(1));
        });
        assert_never_seen_half_done(open, |live| {
            let mut file = File::create(live.path(PLAYER)).unwrap();
            live.play_for(150);
            file.write_all(script(1).as_bytes()).unwrap();
        });
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_old_script_runs_until_a_slow_writer_closes_the_file() {
    assert_never_seen_half_done(Live::open, |live| {
        let (mut file, text) = (File::create(live.path(PLAYER)).unwrap(), script(1));
        file.write_all(&text.as_bytes()[..40]).unwrap();
        live.play_for(150);
        file.write_all(&text.as_bytes()[40..]).unwrap();
    });
}

#[test]
fn reading_the_files_or_saving_them_unchanged_reloads_nothing() {
    let mut live = Live::open(&scene());
    live.save_by_rename(PLAYER, &script(1));
    live.await_version(1);
    live.save_by_rename(PLAYER, &script(1));
    for _ in 0..20 {
        assert_eq!(fs::read_to_string(live.path(PLAYER)).unwrap(), script(1));
        live.play_for(100);
    }
    assert_eq!(live.reloads(), 1);
}

#[test]
fn a_file_that_is_really_left_empty_is_believed() {
    let mut live = Live::open(&scene());
    live.save(PLAYER, "");
    live.play_until(|live| live.reloads() == 1);
    let age = live.field("player", "age");
    live.frame();
    assert!(age.is_some() && live.field("player", "age") == age);
}

#[test]
fn editors_swap_backup_and_lock_files_are_ignored() {
    let mut live = Live::open(&scene());
    for name in [".player.rhai.swp", "player.rhai~", "#player.rhai#", ".#player.rhai", "player.rhai.bak", "4913"] {
        live.save(&format!("scripts/entities/{name}"), "not a script {");
    }
    live.save_by_rename(PLAYER, &script(1));
    live.await_version(1);
    assert_eq!((live.reloads(), live.mistakes), (1, 0));
    assert_mentions(live.reports.last().unwrap(), &[&format!("reloaded {PLAYER} in")]);
}

#[test]
fn the_game_plays_on_while_its_scripts_folder_is_deleted_and_made_again() {
    let mut live = Live::open(&scene());
    retry(|| fs::remove_dir_all(live.path("scripts")));
    live.play_until(|live| live.errors().contains("there is no kind `player`"));
    for version in 1..=2 {
        live.save(PLAYER, &script(version));
        live.await_version(version);
    }
}

#[test]
fn saves_apply_after_the_whole_folder_is_swapped_for_a_copy() {
    let mut live = Live::open(&scene());
    live.save("copy/entities/player.rhai", &script(1));
    live.rename("scripts", "old");
    live.rename("copy", "scripts");
    live.await_version(1);
    live.save(PLAYER, &script(2));
    live.await_version(2);
}

#[test]
fn a_broken_save_leaves_the_last_good_version_playing_until_it_is_mended() {
    let mut live = Live::open(&scene());
    live.save(PLAYER, "fn step() {");
    live.play_until(|live| live.errors().contains(PLAYER));
    assert_eq!(live.field("player", "version"), Some(0));
    live.save(PLAYER, &script(0));
    live.await_version(0);
}

#[test]
fn a_game_that_starts_broken_waits_for_the_fix() {
    let mut live = Live::open(&scene().kind("player", "fn step() {"));
    assert!(live.session.game.is_none());
    live.save(PLAYER, &script(1));
    live.await_version(1);
}

#[test]
fn a_script_can_be_added_renamed_and_deleted_while_its_entities_live() {
    let mut live = Live::open(&scene());
    live.save(COIN, &script(7));
    live.save(LEVEL, "c = coin\n---\nPc\n##");
    live.play_until(|live| live.field("coin", "version") == Some(7));

    live.rename(COIN, "scripts/entities/gem.rhai");
    live.play_until(|live| live.errors().contains("there is no kind `coin`"));
    assert_eq!(live.field("coin", "version"), Some(7));
    live.save(LEVEL, "c = gem\n---\nPc\n##");
    live.play_until(|live| live.field("gem", "version") == Some(7));
    assert_eq!(live.field("coin", "version"), None);

    retry(|| fs::remove_file(live.path("scripts/entities/gem.rhai")));
    live.save(LEVEL, "P\n##");
    live.play_until(|live| live.field("gem", "version").is_none());
    live.await_version(0);
}

#[test]
fn a_folder_made_during_play_is_followed() {
    let mut live = Live::open(&scene());
    live.save(TUNING, "const extra = 10;");
    live.save(PLAYER, &script(0).replace("version = 0", "version = extra + number()"));
    for version in 1..=2 {
        live.save("scripts/lib/deep/number.rhai", &format!("fn number() {{ {version} }}"));
        live.await_version(10 + version);
    }
}

#[cfg(unix)]
mod on_unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    /// A game in which `path` is a link to `target`.
    fn linked(path: &str, target: &str) -> Live {
        Live::open_with(&scene(), |root| {
            fs::create_dir(root.join("elsewhere")).unwrap();
            fs::rename(root.join(path), root.join(target)).unwrap();
            symlink(root.join(target), root.join(path)).unwrap();
            Folder::new(root)
        })
    }

    #[track_caller]
    fn run(live: &Live, program: &str, arguments: &[&str]) {
        // With none of the user's settings, nor those of a git hook that runs the tests.
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        let output = command.args(arguments).current_dir(live.path("")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    #[test]
    fn saves_behind_a_linked_file_or_folder_apply() {
        for (path, target, real) in [
            (PLAYER, "elsewhere/hero.rhai", "elsewhere/hero.rhai"),
            ("scripts/entities", "elsewhere/kinds", "elsewhere/kinds/player.rhai"),
            ("scripts", "elsewhere/code", "elsewhere/code/entities/player.rhai"),
        ] {
            let mut live = linked(path, target);
            for (version, save) in (1..).zip([Live::save, Live::save_by_rename, Live::save_like_vim]) {
                save(&live, real, &script(version));
                live.await_version(version);
            }
        }
    }

    #[test]
    fn links_that_lead_back_up_are_not_followed() {
        let mut live = Live::open(&scene());
        for (name, target) in [("here", "."), ("up", ".."), ("top", "../.."), ("itself", "itself")] {
            symlink(target, live.path(&format!("scripts/entities/{name}"))).unwrap();
        }
        live.save_by_rename(PLAYER, &script(1));
        live.await_version(1);
        assert_eq!(live.mistakes, 0);
    }

    #[test]
    fn a_broken_link_is_reported_until_it_is_gone() {
        let mut live = Live::open(&scene());
        symlink("coin.rhai", live.path(COIN)).unwrap();
        live.play_until(|live| live.errors().contains("cannot read scripts/entities/coin.rhai"));
        fs::remove_file(live.path(COIN)).unwrap();
        live.await_version(0);
    }

    #[test]
    #[ignore = "needs mkfifo"]
    fn a_named_pipe_is_reported_and_never_read() {
        let mut live = Live::open(&scene());
        run(&live, "mkfifo", &[COIN]);
        live.play_until(|live| live.errors().contains("not an ordinary file"));
    }

    #[test]
    #[ignore = "needs vim and sed"]
    fn saves_by_real_vim_and_sed_apply() {
        let mut live = Live::open(&scene());
        let edit = |version| format!("s/version = [0-9]*/version = {version}/");
        for (version, way) in (1..).zip(["backupcopy=no", "backupcopy=yes", "backup", "nowritebackup"]) {
            let (settings, change) = (format!("set backupskip= {way}"), format!("%{}", edit(version)));
            run(
                &live,
                "vim",
                &["-Nes", "-u", "NONE", "-i", "NONE", "-c", &settings, "-c", &change, "-c", "wq", PLAYER],
            );
            live.await_version(version);
        }
        for version in 5..=7 {
            run(&live, "sed", &["-i.bak", &edit(version), PLAYER]);
            live.await_version(version);
        }
    }

    #[test]
    #[ignore = "needs git"]
    fn git_can_swap_many_files_at_once() {
        const HELPERS: i64 = 30;
        let mut live = Live::open(&scene());
        let git = |live: &Live, arguments: &str| {
            let line = format!("-c user.name=test -c user.email=test@example.com {arguments}");
            run(live, "git", &line.split(' ').collect::<Vec<_>>());
        };
        let save_helpers = |live: &Live, each: i64| {
            for n in 0..HELPERS {
                live.save(&format!("scripts/lib/part_{n}.rhai"), &format!("fn part_{n}() {{ {each} }}"));
            }
            let sum: String = (0..HELPERS).map(|n| format!(" + part_{n}()")).collect();
            live.save(PLAYER, &script(0).replace("version = 0", &format!("version = 0{sum}")));
        };
        ["init -b first", "add .", "commit -m first", "checkout -b second"].iter().for_each(|line| git(&live, line));
        save_helpers(&live, 1);
        ["add .", "commit -m second"].iter().for_each(|line| git(&live, line));
        live.await_version(HELPERS);
        save_helpers(&live, 2);
        live.await_version(2 * HELPERS);
        for (line, each) in [("stash", 1), ("checkout first", 0), ("checkout second", 1), ("stash pop", 2)] {
            git(&live, line);
            live.await_version(each * HELPERS);
        }
    }
}

#[test]
fn a_map_whose_picture_is_missing_gives_a_warning_and_no_reload() {
    for picture in ["gone.png", "../../art/gone.png"] {
        let map = format!(
            r#"<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
            <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
            <image source="{picture}" width="16" height="16"/></tileset>
            <layer name="solid" width="1" height="1"><data encoding="csv">1</data></layer></map>"#
        );
        let mut scene = scene().file("assets/levels/map.tmx", &map);
        scene.options.level = Some("map".to_owned());
        for open in [Live::open, Live::polled] {
            let mut live = open(&scene);
            assert_mentions(&render(&live.session.game.as_ref().unwrap().warnings()), &["gone.png"]);
            live.play_for(400);
            live.session.reload(Folder::new(&live.path("")).scan());
            live.frame();
            assert_eq!(live.reloads(), 0, "{:?}", live.reports);
        }
    }
}

/// Only Linux says when a writer closes its file.
#[cfg(target_os = "linux")]
#[test]
fn a_slow_save_that_begins_during_a_look_is_not_loaded_half_done() {
    let mut live = Live::open_with(&scene(), |root| {
        // So that a look takes a while.
        (0..3000).for_each(|number| write(&root.join(format!("assets/{number}.json")), "{}"));
        Folder::new(root)
    });
    for milliseconds in [3, 5, 8, 12, 20] {
        live.save(COIN, &format!("// {milliseconds}"));
        sleep(Duration::from_millis(milliseconds));
        let (text, mut file) = (script(milliseconds as i64), File::create(live.path(PLAYER)).unwrap());
        file.write_all(&text.as_bytes()[..20]).unwrap();
        live.play_for(150);
        file.write_all(&text.as_bytes()[20..]).unwrap();
        drop(file);
        live.await_version(milliseconds as i64);
    }
    assert_eq!(live.mistakes, 0);
}

/// Only Linux tells of each file and folder that is opened.
#[cfg(target_os = "linux")]
#[test]
fn a_large_folder_that_is_left_alone_is_seldom_listed_and_never_read() {
    use notify::event::{AccessKind, EventKind};
    use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

    let picture = crate::sprites::png(4, 4, [9; 4]);
    let mut live = Live::open_with(&scene(), |root| {
        (0..3000).for_each(|number| write(&root.join(format!("assets/sprites/{number}x.png")), &picture));
        // Until then, a file's date cannot be trusted to change with it.
        sleep(Duration::from_millis(2100));
        Folder::new(root)
    });
    let (sender, events) = std::sync::mpsc::channel();
    let config = Config::default().with_event_kinds(EventKindMask::ACCESS_OPEN);
    let mut onlooker = RecommendedWatcher::new(sender, config).unwrap();
    onlooker.watch(&live.path("assets/sprites"), RecursiveMode::NonRecursive).unwrap();
    live.play_for(4000);
    live.save(PLAYER, &script(1));
    live.await_version(1);

    let opened =
        events.try_iter().flatten().filter(|event| matches!(event.kind, EventKind::Access(AccessKind::Open(_))));
    let (listings, reads): (Vec<_>, Vec<_>) = opened.flat_map(|event| event.paths).partition(|path| path.is_dir());
    // Polling would make 16. The save accounts for one or two.
    assert!(
        (1..=8).contains(&listings.len()) && reads.is_empty(),
        "{} listings, {} reads",
        listings.len(),
        reads.len()
    );
}
