//! Entities that live on into another level, and what a save of the level keeps.

use serde_json::{Value, json};

use crate::support::{LEVEL, Scene, assert_mentions, pixelstep};

const NEXT: &str = "assets/levels/next.txt";
const LEAVES: &str = r#"fn create() { persist(); } fn step() { if pressed("up") { load_level("next"); } }"#;

pub fn two_rooms(hero: &str) -> Scene {
    let legend = "k = keeper\ne = e\n---\n";
    Scene::bare(&format!("{legend}ePk.k\n#####"))
        .file("assets/levels/next.txt", &format!("{legend}e..P\n####"))
        .kind("e", r#"fn create() { print(`e sees ${find_all("keeper").len()}`); }"#)
        .kind(
            "keeper",
            r#"fn create() { this.age = 0; this.knows = [find("e"), find_all("keeper")[1]]; if this.x > 16 { persist(); } enter("a"); }
            fn state_a() { this.age += 1; }
            fn level_started() { print(`${this} in ${level_name()}`); }"#,
        )
        .kind("player", &format!(r#"fn create() {{ {hero} }} fn step() {{ if pressed("up") {{ load_level("next"); }} if pressed("down") {{ load_level("test"); }} }}"#))
}

#[test]
fn survivors_take_the_first_ids_and_keep_only_each_other() {
    let mut run = two_rooms("").start();
    run.wait(2).hold(1, "up");
    assert_eq!(run.prints, ["e sees 2", "keeper #1 in next", "keeper #2 in next"]);
    assert_eq!(
        ["id", "age", "state", "knows"].map(|field| run.get("keeper", field)),
        [json!(1), json!(3), json!("a"), json!([null, { "entity": 2 }])]
    );
    assert_eq!((run.get("e", "id"), run.get("player", "id")), (json!(3), json!(4)));
}

#[test]
fn a_level_does_not_place_again_what_survives_from_it() {
    let mut run = two_rooms("").start();
    assert_eq!(run.hold(1, "up").hold(1, "down").wait(1).hold(1, "down").all("keeper", "age"), [4, 4]);
    for (edited, ages) in [("ePk.k.k", vec![4, 4, 0]), ("eP.k.kk", vec![4, 4, 0])] {
        let mut run = two_rooms("").start();
        run.wait(4).edit(LEVEL, "ePk.k", edited).unwrap();
        assert_eq!(run.all("keeper", "age"), ages);
    }
    run.edit(LEVEL, "ePk.k", "eP.k.k").unwrap();
    assert_eq!((run.all("keeper", "age"), run.prints.len()), (vec![json!(4); 2], 9));
}

#[test]
fn a_surviving_player_takes_the_place_of_the_levels_own() {
    let mut run = two_rooms("this.persist(); this.luck = random();").start();
    let luck = run.get("player", "luck");
    assert_eq!(
        (run.hold(1, "up").all("player", "luck"), run.at("player"), run.get("player", "id")),
        (vec![luck], (56, 16), json!(1))
    );
    run.edit("assets/levels/next.txt", "e..P", "eP..").unwrap();
    assert_eq!((run.count("player"), run.at("player")), (1, (56, 16)));
}

#[test]
fn what_the_player_spawned_survives_a_save_of_the_level() {
    let scene = Scene::bare("P...\n####").kind("player", r#"fn create() { this.sword = spawn("sword", 0, 0); } fn step() { this.sword.gem.x += 1; spawn("gem", 9, 9); }"#)
        .kind("sword", r#"fn create() { this.gem = spawn("gem", 0, 0); }"#)
        .kind("gem", "");
    let mut run = scene.start();
    run.wait(2).edit(LEVEL, "####", "#####").unwrap();
    assert_eq!((run.count("sword"), run.all("gem", "x")), (1, [2, 9, 9].map(Value::from).into()));
    run.wait(1).edit(LEVEL, "P...", ".P..").unwrap();
    assert_eq!((run.count("sword"), run.all("gem", "x")), (1, [3, 9, 9, 9].map(Value::from).into()));
}

#[test]
fn a_player_that_something_spawns_keeps_its_one_sword_through_a_save() {
    let scene = Scene::bare("d = door\n---\nd...\n####")
        .kind("door", r#"fn create() { spawn("player", this.x, this.y); }"#)
        .kind("player", r#"fn create() { this.sword = spawn("sword", 0, 0); } fn step() { this.sword.x += 1; }"#)
        .kind("sword", "");
    let mut run = scene.start();
    run.wait(2).edit(LEVEL, "d...", ".d..").unwrap();
    assert_eq!((run.wait(1).count("player"), run.all("sword", "x")), (1, vec![json!(3)]));
}

#[test]
fn a_survivor_below_a_lower_level_has_not_fallen_until_it_moves_down() {
    let keeper = r#"fn create() { persist(); } fn step() { if held("down") { this.y += 1; } }"#;
    let scene = Scene::bare("k = keeper\n---\nP\n.\n.\nk\n#").file(NEXT, "P\n#");
    let mut run = scene.kind("keeper", keeper).kind("player", LEAVES).start();
    assert_eq!(run.hold(1, "up").wait(3).count("keeper"), 1);
    assert_eq!(run.hold(1, "down").count("keeper"), 0);
}

#[test]
fn a_surviving_player_starts_where_a_spawned_one_would() {
    let scene = Scene::bare("s = start\n---\ns...\n####").file(NEXT, "s = start\n---\n...s\n####");
    let start = r#"fn create() { spawn("player", this.x, this.y); }"#;
    let mut run = scene.kind("start", start).kind("player", LEAVES).start();
    assert_eq!((run.hold(1, "up").count("player"), run.at("player")), (1, (56, 16)));
}

#[test]
fn each_surviving_player_takes_the_place_of_one_of_the_levels_own() {
    let mut run = Scene::bare("PP..\n####").file(NEXT, "..PP\n####").kind("player", LEAVES).start();
    assert_eq!(run.hold(1, "up").wait(1).hold(1, "up").all("player", "x"), [40, 56]);
}

#[test]
fn a_save_of_the_level_keeps_the_cameras_room_and_what_it_follows() {
    let player = r#"fn create() { camera_bounds(0, 0, 500, 300); spawn("eye", 9, 9); }"#;
    let scene = Scene::bare("e = e\n---\neP..\n####").kind("e", "");
    let mut run = scene.kind("player", player).kind("eye", "fn create() { camera_follow(); }").start();
    let room = run.wait(1).game.world().camera.room;
    run.edit(LEVEL, "eP..", "eePe").unwrap();
    let world = run.game.world();
    let eye = pixelstep::internals::world::Focus::Entity(world.handle(run.slots("eye")[0]));
    assert_eq!((room.is_some(), world.camera.room, world.camera.focus), (true, room, eye));
}

#[test]
fn the_samples_menu_stays_open_through_a_save_of_the_level() {
    let mut run = Scene::sample("P...\n####").start();
    run.wait(60).hold(1, "menu").wait(1).edit(LEVEL, "####", "#####").unwrap();
    assert!(run.wait(2).game.world().time.is_paused);
    assert_eq!(run.hold(1, "menu").get("menu", "state"), json!("closed"));
    assert!(!run.game.world().time.is_paused);
}

#[test]
fn check_lets_a_later_level_rely_on_survivors_and_still_finds_its_mistakes() {
    let check = |boss: &str| {
        let scene = Scene::bare("b = boss\n---\nb\n#").file("assets/levels/first.txt", "s = stats\n---\ns\n#");
        let game = scene.kind("stats", "fn create() { persist(); this.score = 0; }").kind("boss", boss).on_disk();
        pixelstep(game.path(), &["check"])
    };
    assert_mentions(&check(r#"fn create() { let s = find("stats"); s.score += 1; }"#).stdout, &["0 errors"]);
    let misspelt = check(r#"fn step() { let s = find("stats"); s.scroe += 1; }"#);
    assert_mentions(&misspelt.stderr, &["did you mean `score`", "in the level `test`"]);
}

#[test]
fn a_second_player_goes_with_all_that_was_spawned_while_its_create_ran_and_no_more() {
    for (start, player, swords) in [
        (r#"spawn("player", 8, 16).send("equip");"#, "", 1),
        (r#"spawn("player", 8, 16);"#, r#"find("start").send("equip");"#, 0),
    ] {
        let equip = r#"fn on_equip() { spawn("sword", 0, 0); }"#;
        let scene = Scene::bare("s = start\n---\ns\n#").kind("start", &format!("fn create() {{ {start} }} {equip}"));
        let player = format!("fn create() {{ persist(); {player} }} fn step() {{ restart_level(); }} {equip}");
        assert_eq!(scene.kind("player", &player).kind("sword", "").start().wait(1).count("sword"), swords);
    }
}

#[test]
fn a_surviving_player_outlives_its_placement_in_a_level_that_it_has_left() {
    let mut run = Scene::bare("P.\n##").file(NEXT, ".P\n##").kind("player", LEAVES).start();
    run.hold(1, "up").edit(LEVEL, "P.", "..").unwrap();
    assert_eq!(run.at("player"), (24, 16));
}

#[test]
fn a_survivor_that_is_put_down_ends_with_that_level() {
    let key = r#"fn step() { persist(level_name() == "test"); load_level("cellar"); }"#;
    let mut run = Scene::bare("k = key\n---\nk").kind("key", key).file("assets/levels/cellar.txt", ".").start();
    assert_eq!([run.wait(1).count("key"), run.wait(1).count("key")], [1, 0]);
}
