//! What each gesture writes, what it leaves, and what the paused world makes of it.

use std::fs;

use pixelstep::internals::assets::Target;
use pixelstep::internals::tools::{Brush, Gesture, Line, Request, Selected};
use pixelstep::internals::world::Name;

use crate::support::{Desk, LEVEL, Scene, assert_mentions, take_reports};

const PLAYER: &str = "
    fn create() { this.w = 10; this.respawn = [this.x, this.y]; }
    fn step() { this.xvel = axis() * 2; this.yvel = min(this.yvel + 0.2, 4); move_and_collide(); }
    fn fell() { this.x = this.respawn[0]; this.y = this.respawn[1]; this.yvel = 0; }";
const BAT: &str = "
    fn create() { this.ghost = true; this.age = 0; }
    fn step() { this.age += 1; move_y(if this.age % 200 < 100 { -1 } else { 1 }); }";

fn game(level: &str) -> Scene {
    Scene::bare(level)
        .kind("player", PLAYER)
        .kind("bat", BAT)
        .kind("coin", "fn create() { this.w = 8; this.h = 8; } fn touch_player(player) { destroy(); }")
        .kind("flag", "fn touch_player(player) { player.respawn = [this.x, this.y]; }")
        .kind("lift", r#"fn create() { this.way = [prop("dx", 0), prop("dy", 0), prop("speed", 0.5)]; }"#)
        .kind("ghost", r#"fn create() { this.path = prop("path", []); }"#)
}

fn wall_at(column: i32, row: i32) -> Gesture {
    Gesture::Paint(Brush::Character('#'), vec![(column, row)])
}

impl Desk {
    fn select(&mut self, kind: &str) -> Selected {
        let slot = self.world().of_kind(Name::new(kind)).next();
        self.perform(Request::Select(slot));
        Selected::of(&self.session).unwrap()
    }
}

#[test]
fn columns_inserted_from_outside_leave_the_players_side_alone_wherever_they_go() {
    let level = |at: usize| {
        let floor = format!("############{}    ######\n", "##".repeat(at.min(1)));
        format!("c = coin\n---\n.\n P c c  c\n{}", floor.repeat(3))
    };
    let mut desk = Desk::open(&game(&level(0)));
    desk.play(&[(40, "right")]);
    let before = ["player", "coin"].map(|kind| desk.feet(kind));
    desk.save(LEVEL, level(1));
    assert_eq!(["player", "coin"].map(|kind| desk.feet(kind)), before);
}

#[test]
fn in_the_meadow_no_column_inserted_ahead_of_the_player_moves_it_or_brings_a_coin_back() {
    let meadow = crate::sample::files().source("assets/levels/meadow.txt").unwrap().text.to_string();
    let (legend, grid) = meadow.split_once("---\n").unwrap();
    let mut desk = Desk::open(&Scene::sample(&meadow));
    desk.play(&[(70, "right")]);
    let (player, coins) = (desk.feet("player"), desk.feet("coin").len());
    for at in player[0].0 as usize / 16 + 2..grid.lines().map(str::len).max().unwrap() {
        let widen = |row: &str| match row.as_bytes().get(at) {
            Some(&old) => format!("{}{}{}\n", &row[..at], if old == b'#' { "##" } else { "  " }, &row[at..]),
            None => format!("{row}\n"),
        };
        desk.save(LEVEL, format!("{legend}---\n{}", grid.lines().map(widen).collect::<String>()));
        assert_eq!((desk.feet("player"), desk.feet("coin").len()), (player.clone(), coins), "column {at}");
    }
}

#[test]
fn a_checkpoint_moves_with_its_flag() {
    let level = "f = flag\n---\n P\n###\n    f\n    ####   #\n";
    let widened = "f = flag\n---\n P\n#####\n      f\n      ####   #\n";
    let edits: [&dyn Fn(&mut Desk); 3] = [
        &|desk| desk.save(LEVEL, widened),
        &|desk| (0..2).for_each(|_| desk.edit(Gesture::Insert(Line::Column(2)))),
        &|desk| desk.edit(Gesture::Move(Target::Tile(4, 2), (32, 0))),
    ];
    for edit in edits {
        let mut desk = Desk::open(&game(level));
        desk.play(&[(30, "right"), (10, ""), (15, "right")]);
        edit(&mut desk);
        desk.play(&[(12, "right"), (90, "")]);
        assert_eq!((desk.feet("player"), desk.feet("flag")), (vec![(104, 48)], vec![(104, 48)]));
    }
}

#[test]
fn a_moved_enemy_is_where_a_fresh_run_would_have_it() {
    let level = |gap: usize| format!("v = bat\n---\n{} P{}v\n####################\n", ".\n".repeat(9), " ".repeat(gap));
    let mut desk = Desk::open(&game(&level(7)));
    desk.play(&[(60, "")]);
    desk.save(LEVEL, level(9));
    assert_eq!(desk.feet("bat"), [(184, 100)]);
    desk.perform(Request::Edit(Gesture::Move(Target::Tile(11, 9), (16, -16))));
    assert_eq!(desk.feet("bat"), [(200, 84)]);
}

#[test]
fn a_gesture_is_in_use_as_it_goes_and_written_only_when_it_is_let_go() {
    let mut desk = Desk::open(&game("P..\n###\n"));
    desk.perform(Request::Edit(wall_at(1, 0)));
    desk.perform(Request::Edit(wall_at(2, 0)));
    assert_eq!([24, 40].map(|x| desk.world().terrain().at(x, 8).is_solid()), [false, true]);
    assert_eq!(desk.read(LEVEL), "P..\n###\n");
    desk.perform(Request::LetGo);
    assert_eq!(desk.read(LEVEL), "P.#\n###\n");
}

#[test]
fn a_new_kind_gets_a_free_letter_and_a_legend_line_and_the_player_is_only_moved() {
    let mut desk = Desk::open(&game("P\n####\n"));
    for (kind, column) in [("bat", 1), ("bat", 2), ("player", 3)] {
        desk.edit(Gesture::Paint(Brush::Kind(kind.into()), vec![(column, 0)]));
    }
    assert_eq!(desk.read(LEVEL), "b = bat\n---\n bbP\n####\n");
}

#[test]
fn handles_and_sliders_change_only_their_own_numbers() {
    let mut desk =
        Desk::open(&game("L = lift   dx=32  rest=3 ; slow\ng = ghost path=[[56, 16], [80,16]]\n---\nPL Lg\n"));
    let lift = desk.select("lift");
    let numbers = Vec::from_iter(lift.numbers.iter().map(|number| format!("{}={}", number.id.name, number.shown)));
    assert_eq!((numbers.join(" ").as_str(), lift.sharers), ("dx=32 rest=3 dy=0 speed=0.5", 2));
    desk.edit(lift.drag(lift.handles[0], (16, -8)));
    desk.edit(Gesture::OwnLetter(lift.target));
    desk.edit(Gesture::Set(lift.target, vec![("rest".to_owned(), "10".to_owned())]));
    let ghost = desk.select("ghost");
    desk.edit(ghost.drag(ghost.handles[1], (8, 16)));
    assert_eq!(
        desk.read(LEVEL),
        "L = lift   dx=48  rest=3 dy=-8 ; slow\ng = ghost path=[[56, 16], [88,32]]\nl = lift   dx=48  rest=10 dy=-8\n---\nPl Lg\n"
    );
}

#[test]
fn a_path_goes_along_with_its_placement_and_with_inserted_columns() {
    let mut desk = Desk::open(&game("g = ghost path=[[24,16],[72,16]]\n---\nPg    .\n"));
    desk.edit(Gesture::Move(Target::Tile(1, 0), (16, 0)));
    assert_mentions(&desk.read(LEVEL), &["path=[[40,16],[88,16]]"]);
    desk.edit(Gesture::Insert(Line::Column(4)));
    assert_mentions(&desk.read(LEVEL), &["path=[[40,16],[104,16]]"]);
}

#[test]
fn a_maps_objects_points_and_numbers_move_and_its_tiles_are_left_to_tiled() {
    let xml = |x: &str, point: &str, speed: &str| {
        format!(
            r#"<map orientation="orthogonal" width="9" height="4" tilewidth="16" tileheight="16"><objectgroup name="things">
            <object id="7" type="ghost" x="{x}"  y="32"><properties><property name="speed" type="float" value="{speed}"/></properties>
            <polyline points="0,0 {point}"/></object></objectgroup></map>"#
        )
    };
    let json = |x: &str, point: &str, speed: &str| {
        let (px, py) = point.split_once(',').unwrap();
        format!(
            r#"{{"orientation":"orthogonal","width":9,"height":4,"tilewidth":16,"tileheight":16,"layers":[{{"type":"objectgroup",
            "name":"things","id":7,"objects":[{{"y":32,"polyline":[{{"x":0,"y":0}},{{ "x": {px}, "y": {py} }}],"id":7,"type":"ghost",
            "properties":[{{"name":"speed","type":"float","value":{speed}}}],"x":{x}}}]}}]}}"#
        )
    };
    type Format<'a> = &'a dyn Fn(&str, &str, &str) -> String;
    let formats: [(&str, Format); 2] = [("assets/levels/test.tmx", &xml), ("assets/levels/test.tmj", &json)];
    for (path, map) in formats {
        let mut scene = game("");
        scene.files.remove(LEVEL);
        scene.files.insert(path, map("16.5", "32,0", "1"));
        let mut desk = Desk::open(&scene);
        let ghost = desk.select("ghost");
        desk.edit(ghost.drag(ghost.handles[1], (8, -16)));
        desk.edit(Gesture::Move(ghost.target, (32, 0)));
        desk.edit(Gesture::Set(ghost.target, vec![("speed".to_owned(), "2.5".to_owned())]));
        desk.edit(wall_at(0, 0));
        assert_eq!(desk.read(path), map("48.5", "40,-16", "2.5"));
        assert_mentions(&take_reports(&mut desk.session), &["Tiled's to paint"]);
    }
}

#[test]
fn a_broken_file_is_left_as_it_is() {
    let mut desk = Desk::open(&game("P\n###\n"));
    desk.save(LEVEL, "P ?\n###\n");
    desk.edit(wall_at(1, 0));
    assert_eq!(desk.read(LEVEL), "P ?\n###\n");
    assert_mentions(&take_reports(&mut desk.session), &["not changed", "test.txt:1", "`?`"]);
}

#[test]
fn a_gesture_on_a_file_that_is_read_only_or_gone_says_so() {
    let mut desk = Desk::open(&game("P\n###\n"));
    let mut permissions = fs::metadata(desk.path(LEVEL)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path(LEVEL), permissions).unwrap();
    desk.edit(wall_at(2, 0));
    assert_mentions(&take_reports(&mut desk.session), &["in use, but not saved", "read-only"]);
    assert_eq!((desk.read(LEVEL).as_str(), desk.history.unsaved()), ("P\n###\n", vec![LEVEL]));
    assert!(desk.world().terrain().at(40, 8).is_solid());

    let mut desk = Desk::open(&game("P\n###\n"));
    fs::remove_file(desk.path(LEVEL)).unwrap();
    desk.edit(wall_at(2, 0));
    assert_mentions(&take_reports(&mut desk.session), &["test.txt"]);
    assert!(!desk.path(LEVEL).exists());
}

#[test]
fn a_legend_gives_its_level_a_look_and_a_look_that_is_missing_is_a_warning() {
    let run = game("terrain = ice\nbackground = #102030\n---\nP\n#").start();
    assert_eq!(run.game.world().level.terrain_sprite(), "ice");
    assert_mentions(&crate::support::render(&run.game.warnings()), &["test.txt:1", "`ice`"]);
}
