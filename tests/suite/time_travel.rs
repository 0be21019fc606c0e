//! The timeline, the preview and recording.

mod interventions;
mod pausing;
mod recording;

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use pixelstep::internals::content::Content;
use pixelstep::internals::files::Source;
use pixelstep::internals::script::{Backstop, new_host};
use pixelstep::internals::tools::{Event, Game, Preview, Recording, Selection, Session};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{Run, Scene, TUNING, holding, script_path, seeded};

/// With randomness, spawning, destruction, deaths and a way out.
const PLAYGROUND: &str = "
    c = coin
    o = pot
    w = walker
    C = crate
    L = lift dx=32 dy=-16
    ^ = spikes
    E = exit to=other
    ---
    ................
    .....c..........
    ....===.L.......
    .C.oP.o.../w.^.E
    #########.######";

fn playground() -> Scene {
    Scene::pinned(PLAYGROUND).file("assets/levels/other.txt", &PLAYGROUND.replace("to=other", "to=test"))
}

/// The actions of each tick.
fn random_play() -> impl Strategy<Value = Vec<&'static str>> {
    let actions =
        prop::sample::select(&["", "right", "right", "left", "right jump", "left jump", "action", "down jump"][..]);
    vec((actions, 1..30_usize), 8..24)
        .prop_map(|stretches| stretches.into_iter().flat_map(|(actions, ticks)| vec![actions; ticks]).collect())
}

/// Gives the state before the first tick and after each.
fn play(run: &mut Run, ticks: &[&str]) -> Vec<String> {
    [run.game.world().complete_state()]
        .into_iter()
        .chain(ticks.iter().map(|actions| run.hold(1, actions).game.world().complete_state()))
        .collect()
}

fn preview(run: &Run) -> Preview {
    let mut preview = Preview::new(&run.game, None);
    preview.advance(&run.game, Duration::MAX);
    preview
}

/// The player's path, until the level changes.
fn path(run: &mut Run, ticks: &[&str]) -> Vec<(i32, i32)> {
    let starts = run.game.world().level_starts;
    let foot = |run: &Run| {
        (run.game.world().level_starts == starts).then(|| (run.at("player").0 as i32, run.at("player").1 as i32))
    };
    let feet: Vec<_> = [foot(run)].into_iter().chain(ticks.iter().map(|actions| foot(run.hold(1, actions)))).collect();
    feet.into_iter().flatten().collect()
}

/// A change to tuning, to what `create()` does, or to a state.
fn edit(run: &mut Run, which: usize) {
    let player = script_path("player");
    let edits = [
        (TUNING, "grav = 0.17", "grav = 0.11"),
        (&*player, "this.w = 10;", "this.w = 6; this.extra = random();"),
        (&*player, "+ grav,", "+ grav * 2,"),
    ];
    let (file, from, to) = edits[which];
    run.edit(file, from, to).unwrap();
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn going_back_to_any_tick_and_replaying_gives_the_same_state(ticks in random_play(), stops in vec(any::<prop::sample::Index>(), 8)) {
        let mut run = playground().start();
        let states = play(&mut run, &ticks);
        let stops: Vec<usize> = stops.iter().map(|stop| stop.index(states.len())).collect();
        for &stop in &stops {
            run.game.seek(stop as u64);
            prop_assert_eq!(&run.game.world().complete_state(), &states[stop]);
        }
        prop_assert_eq!(&play(&mut run, &ticks[stops[7]..]), &states[stops[7]..]);
    }

    #[test]
    fn the_past_shows_as_it_happened_and_resumes_under_the_new_files(ticks in random_play(), stop in any::<prop::sample::Index>(), which in 0..3_usize) {
        let (mut run, middle) = (playground().start(), ticks.len() / 2);
        let mut states = play(&mut run, &ticks[..middle]);
        edit(&mut run, which);
        states.extend_from_slice(&play(&mut run, &ticks[middle..])[1..]);
        let stop = stop.index(middle + 1);
        for tick in [middle + 1, middle, ticks.len(), stop] {
            run.game.seek(tick as u64);
            prop_assert_eq!(&run.game.world().complete_state(), &states[tick]);
        }
        let mut edited_then = playground().start();
        play(&mut edited_then, &ticks[..stop]);
        edit(&mut edited_then, which);
        prop_assert_eq!(&play(&mut run, &ticks[stop..])[1..], &play(&mut edited_then, &ticks[stop..])[1..]);
    }

    #[test]
    fn the_previewed_trail_is_the_path_played_after_a_real_reload(ticks in random_play(), stop in any::<prop::sample::Index>(), which in 0..3_usize) {
        let stop = stop.index(ticks.len());
        let (mut run, mut real) = (playground().start(), playground().start());
        play(&mut run, &ticks[..stop]);
        let old_path = path(&mut run, &ticks[stop..]);
        run.game.seek(stop as u64);
        let shown = run.game.world().complete_state();
        edit(&mut run, which);
        let preview = preview(&run);
        prop_assert_eq!(run.game.world().complete_state(), shown);
        prop_assert_eq!(&preview.old.points, &old_path);

        play(&mut real, &ticks[..stop]);
        edit(&mut real, which);
        let mut keys = ticks[stop..].to_vec();
        // The last keys stay held until the player lands.
        keys.resize(keys.len().max(preview.new.points.len() - 1), ticks[ticks.len() - 1]);
        prop_assert_eq!(&preview.new.points, &path(&mut real, &keys));
        prop_assert_eq!(&preview.new.points, &path(&mut run, &keys));
    }

    #[test]
    fn a_recording_replays_the_run_as_it_stands_after_rewinding(ticks in random_play(), stop in any::<prop::sample::Index>()) {
        let mut run = playground().start();
        play(&mut run, &ticks);
        run.game.seek(stop.index(ticks.len()) as u64);
        run.hold(9, "left").game.tick(&holding("jump").restarting(), None).0.unwrap();
        let recording = Recording::of(&run.hold(9, "jump").game, &[]).text;
        prop_assert!(!recording.contains('#'), "{}", recording);

        let mut scene = playground();
        scene.options.replay = Some(Source::decode("run.replay", recording.as_bytes()));
        let mut game = scene.start().game;
        for tick in 1..=game.replay.inputs.end() {
            let input = game.replay.inputs.at(tick).unwrap().clone();
            game.tick(&input, None).0.unwrap();
        }
        prop_assert_eq!(game.world().complete_state(), run.game.world().complete_state());
    }
}

#[test]
fn the_history_holds_the_last_minute_and_little_more() {
    let mut run = Scene::pinned("P\n#").start();
    let (oldest, newest) = run.wait(9000).game.history();
    assert!(newest == 9000 && (3600..3700).contains(&(newest - oldest)), "{oldest}");
    run.game.seek(0);
    assert_eq!(run.game.world().tick, oldest);
}

#[test]
fn a_recording_says_when_scripts_changed_during_it() {
    let mut run = playground().start();
    run.wait(10).edit(TUNING, "0.17", "0.2").unwrap();
    assert!(Recording::of(&run.wait(10).game, &[]).text.starts_with("# Scripts or levels changed"));
}

#[test]
fn with_no_recorded_future_the_preview_is_a_full_running_jump() {
    let mut run = Scene::pinned("P...........\n############").start();
    let points = preview(run.hold(60, "jump")).new.points;
    assert_eq!(
        (points.iter().map(|point| point.1).min(), points.last(), points.len()),
        (Some(16 - 49), Some(&(8 + 111, 16)), 51)
    );
}

#[test]
fn an_error_in_the_preview_ends_the_trail_and_nothing_leaks_out() {
    let script = r#"fn step() { move_x(1); print("step"); play("jump"); }"#;
    let scene = Scene::pinned("P.......").kind("player", script);
    let mut session = Session::open(scene.files.clone(), scene.options.clone());
    (0..30).for_each(|_| assert!(session.tick()));
    session.seek(10);
    session.reload(scene.kind("player", &script.replace("move_x(1);", "move_x(2 + 0 / (tick() - 15));")).files);
    session.events.clear();
    while !session.preview().is_some_and(Preview::is_complete) {
        session.advance(Duration::from_millis(16));
    }
    let Preview { new, old, .. } = session.preview().unwrap();
    assert_eq!((new.points.last(), old.points.last()), (Some(&(26, 16)), Some(&(38, 16))));
    assert!(new.error.as_ref().unwrap().to_string().contains("tick 15"));
    assert_eq!((&session.events, session.run_error()), (&Vec::<Event>::new(), None));
}

#[test]
fn a_preview_is_computed_in_slices_and_follows_the_entity_clicked() {
    let mut run = playground().start();
    run.wait(40).game.seek(0);
    let mut preview = Preview::new(&run.game, Some(Selection::of(run.game.world(), run.slots("lift")[0])));
    preview.advance(&run.game, Duration::ZERO);
    assert_eq!((preview.new.points.len(), preview.is_complete()), (2, false));
    preview.advance(&run.game, Duration::MAX);
    let (x, y) = run.wait(40).at("lift");
    assert_eq!(preview.new.selected_points.last(), Some(&(x as i32, y as i32)));
}

#[test]
fn stepping_forward_shows_the_recorded_tick_and_then_runs_a_new_one() {
    let scene = playground();
    let mut session = Session::open(scene.files, scene.options);
    (0..5).for_each(|_| assert!(session.tick()));
    let ticks = [-2, 1, 1, 1].map(|step| {
        session.step(step);
        let game = session.game.as_ref().unwrap();
        (game.world().tick, game.history().1)
    });
    assert_eq!((ticks, session.is_paused()), ([(3, 5), (4, 5), (5, 5), (6, 6)], true));
}

/// Says that every run has taken too long, once it is told to.
struct Overloaded(Rc<Cell<bool>>);

impl Backstop for Overloaded {
    fn begin(&self) {}

    fn limit_passed(&self, _: u64) -> Option<String> {
        self.0.get().then(|| "2 seconds".to_owned())
    }

    fn has_stack_for_a_hook(&self) -> bool {
        true
    }
}

#[test]
fn the_tick_asked_for_is_rebuilt_even_on_a_machine_too_busy_to_run_a_new_one() {
    let scene = Scene::bare("P").kind("player", "fn step() { for i in 0..1000 { this.sum = i + tick(); } }");
    let is_busy = Rc::new(Cell::new(false));
    let host = new_host(Box::new(Overloaded(is_busy.clone())));
    let content = Content::load(&host, scene.files, &Default::default(), &Content::default()).unwrap();
    let mut game = Game::start(host, Rc::new(content), &scene.options).unwrap();
    let mut states = vec![game.world().complete_state()];
    for _ in 0..45 {
        game.tick(&holding(""), None).0.unwrap();
        states.push(game.world().complete_state());
    }
    is_busy.set(true);
    for tick in [30, 7, 45] {
        game.seek(tick);
        assert_eq!(game.world().complete_state(), states[tick as usize]);
    }
    assert!(game.tick(&holding(""), None).0.unwrap_err().message().contains("2 seconds"));
    assert_eq!(game.world().complete_state(), states[45]);
}
