//! Saving a level changes only what was edited.

use std::time::Duration;

use pixelstep::internals::files::Files;
use pixelstep::internals::tools::Preview;
use pixelstep::internals::world::{Name, World};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{LEVEL, Run, Scene, seeded};

const PLAYER: &str = r#"
    fn create() { this.w = 10; this.h = 14; this.power = prop("power", 0); this.coins = 0; this.respawn = [this.x, this.y]; }
    fn step() {
        this.xvel = axis() * 1.5;
        this.yvel = if on_ground() && pressed("jump") { -3.5 } else { min(this.yvel + 0.2, 3) };
        move_and_collide();
        if pressed("action") { spawn("spark", this.x, this.y - 4); }
    }
    fn fell() { this.x = this.respawn[0]; this.y = this.respawn[1]; }"#;
const LIFT: &str = r#"
    fn create() { this.w = 32; this.h = 4; this.y += 4; this.ghost = true; this.body = "jumpthrough"; this.ends = [this.x, this.x + prop("dx", 32)]; this.top = this.y; }
    fn step() {
        if this.x >= this.ends[1] { this.facing = -1; } else if this.x <= this.ends[0] { this.facing = 1; }
        move_x(this.facing);
        move_y(this.top - this.y);
    }"#;
const LEGEND: &str = "c = coin\ns = switch\nb = bridge\nL = lift\nt = turret\nk = keeper power=1\n---\n";

fn game(grid: &str) -> Scene {
    Scene::bare(&format!("{LEGEND}{grid}"))
        .kind("player", PLAYER)
        .kind("lift", LIFT)
        .kind("coin", "fn create() { this.phase = random(); } fn touch_player(player) { player.coins += 1; destroy(); } fn destroyed() { remember(\"taken\", recall(\"taken\", 0) + 1); }")
        .kind("switch", r#"fn create() { this.bridge = find("bridge"); } fn touch_player(player) { this.bridge.body = "solid"; player.respawn = [this.x, this.y]; }"#)
        .kind("bridge", "")
        .kind("turret", r#"fn create() { this.barrel = spawn("bridge", this.x, this.y - 64); } fn step() { if tick() % 20 == 0 { spawn("spark", this.x, this.y); } }"#)
        .kind("spark", "fn create() { this.age = 0; this.xvel = random(-1, 1); } fn step() { this.age += 1; move_and_collide(); if this.age > 50 { destroy(); } }")
        .kind("keeper", r#"fn create() { this.power = prop("power", 0); this.age = 0; persist(); } fn step() { this.age += 1; } fn level_started() { this.age = -99; }"#)
}

fn save(run: &mut Run, grid: &str) {
    run.save(LEVEL, &format!("{LEGEND}{grid}")).unwrap();
}

/// The run stays left of the tall wall, and the edits are all right of it or round the outside.
const YARD: [&str; 6] = [
    "######################",
    "#....................#",
    "#...c.........c......#",
    "#.c.P.s.c.......t.k..#",
    "########b###L....#####",
    "########.###.....#####",
];
const YARD_WIDTH: i32 = 22 * 16;

#[derive(Clone, Debug)]
struct Edit {
    /// What is beyond the wall, before and after.
    far: [Vec<char>; 2],
    rows_above: usize,
    columns_left: usize,
}

impl Edit {
    fn grid(&self, is_edited: bool) -> String {
        let (above, left) = if is_edited { (self.rows_above, self.columns_left) } else { (0, 0) };
        let mut far =
            self.far[usize::from(is_edited)].chunks(self.far[usize::from(is_edited)].len().div_ceil(YARD.len()));
        let row = |yard: &&str| {
            format!("{}{yard}........{}\n", ".".repeat(left), String::from_iter(far.next().unwrap_or_default()))
        };
        ".\n".repeat(above) + YARD.iter().map(row).collect::<String>().as_str()
    }

    fn shift(&self) -> (i32, i32) {
        (16 * self.columns_left as i32, 16 * self.rows_above as i32)
    }
}

fn edit() -> impl Strategy<Value = Edit> {
    let far = || vec(select(&['.', '.', '.', '#', '=', '/', 'c', 'L', 'k'][..]), 6..60);
    let added = || select(&[0, 0, 0, 1, 3][..]);
    let edit = |(before, after, rows_above, columns_left)| Edit { far: [before, after], rows_above, columns_left };
    (far(), far(), added(), added()).prop_map(edit)
}

fn keys() -> impl Strategy<Value = Vec<(u32, &'static str)>> {
    vec(
        (1..40_u32, select(&["right", "right", "right jump", "left", "left jump", "", "action", "right action"][..])),
        2..10,
    )
}

/// All that is in the yard, with places as they would be without the shift.
fn yard(world: &World, (dx, dy): (i32, i32)) -> Vec<String> {
    let describe = |&slot: &usize| {
        let (entity, body) = (world.entity(slot), world.space.body(slot));
        let plain = entity.fields.iter().filter(|(name, _)| ["coins", "age", "phase"].contains(&name.as_str()));
        let plain: Vec<Value> = plain.map(|(_, value)| value.to_json()).collect();
        let (x, y) = (body.shape.x - dx, body.shape.y - dy);
        (x < YARD_WIDTH + 64)
            .then(|| format!("{} {x} {y} {:?} {:?} {plain:?}", entity.kind, entity.velocity, body.body_type))
    };
    world.order().iter().filter_map(describe).chain([format!("{:?} {}", world.random, world.memory.size())]).collect()
}

fn trails(run: &Run, (dx, dy): (i32, i32)) -> [Vec<(i32, i32)>; 2] {
    let mut preview = Preview::new(&run.game, None);
    preview.advance(&run.game, Duration::MAX);
    [preview.new, preview.old].map(|trail| trail.points.iter().map(|(x, y)| (x - dx, y - dy)).collect())
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn after_a_far_off_edit_the_run_and_its_preview_match_a_run_with_none(edit in edit(), before in keys(), after in keys()) {
        let play = |run: &mut Run, keys: &[(u32, &str)]| keys.iter().for_each(|&(ticks, actions)| _ = run.hold(ticks, actions));
        let [mut plain, mut live, mut rewound] = [(); 3].map(|()| game(&edit.grid(false)).start());
        [&mut plain, &mut live, &mut rewound].into_iter().for_each(|run| play(run, &before));
        let tick = plain.game.world().tick;
        [&mut plain, &mut rewound].into_iter().for_each(|run| play(run, &after));
        let expected = yard(plain.game.world(), (0, 0));
        plain.game.seek(tick);
        let [path, _] = trails(&plain, (0, 0));

        rewound.game.seek(tick);
        save(&mut rewound, &edit.grid(true));
        let [new, old] = trails(&rewound, edit.shift());
        prop_assert_eq!(&new, &path);
        prop_assert_eq!(&old[..], &path[..old.len()]);
        save(&mut live, &edit.grid(true));
        for run in [&mut live, &mut rewound] {
            play(run, &after);
            prop_assert_eq!(&yard(run.game.world(), edit.shift()), &expected);
        }
    }
}

#[test]
fn a_far_tile_leaves_a_rider_on_its_lift_a_switch_pressed_and_a_coin_taken() {
    let [mut run, mut plain] = [(); 2].map(|()| game(".\n.Pcs.......\n####L....b#\n.").start());
    save(run.wait(35).hold(40, "right").wait(10), "..........#\n.Pcs.......\n####L....b#\n.");
    plain.wait(35).hold(40, "right").wait(70);
    assert_eq!((run.wait(60).at("player"), run.at("lift")), (plain.at("player"), plain.at("lift")));
    assert_eq!((run.at("player").1, run.count("coin")), (run.at("lift").1 - 4, 0));
    assert_eq!((run.get("bridge", "body"), run.get("player", "coins")), (json!("solid"), json!(1)));
}

#[test]
fn what_is_moved_or_changed_starts_afresh_without_what_it_spawned_and_is_still_held() {
    let mut run = game("Pc.s.b.t.L\n##########").start();
    run.hold(30, "right");
    assert_eq!((run.count("coin"), run.count("spark"), run.count("bridge")), (0, 1, 2));
    let (bridge, lift) = (run.get("bridge", "id"), run.get("lift", "id"));
    run.save(LEVEL, &format!("{}P.cs..btL.\n##########", LEGEND.replace("lift", "lift dx=8"))).unwrap();
    assert_eq!((run.count("coin"), run.count("spark"), run.count("bridge")), (1, 1, 2));
    assert_eq!((run.at("bridge"), run.get("bridge", "body")), ((104, 16), json!("actor")));
    assert_eq!((run.get("switch", "bridge"), run.get("lift", "id")), (json!({ "entity": bridge }), lift));
    assert_eq!(run.get("lift", "ends"), json!([136, 144]));
    run.edit(LEVEL, "btL.", "b.Lt").unwrap();
    assert_eq!((run.count("spark"), run.all("bridge", "x")), (0, vec![json!(104), json!(152)]));
}

#[test]
fn what_is_gone_vanishes_with_no_hook_and_what_is_new_is_created() {
    let mut run = game("P..csbtk\n########").start();
    save(run.wait(25), "P...s...\n########");
    assert_eq!(["coin", "bridge", "turret", "spark", "keeper"].map(|kind| run.count(kind)), [0; 5]);
    assert_eq!((run.get("switch", "bridge"), run.game.world().memory.size()), (json!(null), 0));
    save(&mut run, "P..Ls...\n########");
    assert_eq!(run.get("lift", "ends"), json!([56, 88]));
    assert_eq!(run.hold(1, "").game.world().level_starts, 1);
}

#[test]
fn the_player_and_survivors_stay_where_they_are_and_get_new_properties() {
    let level =
        |power: u32, grid: &str| format!("P = player power={power}\nk = keeper power={power}\n---\n{grid}\n######");
    let scene = game("").file(LEVEL, &level(1, "P.k...")).file("assets/levels/next.txt", "P\n#");
    let mut run = scene
        .kind(
            "player",
            &format!("{PLAYER} fn on_go() {{}}")
                .replace("move_and_collide();", "move_and_collide(); if held(\"up\") { load_level(\"next\"); }"),
        )
        .start();
    let player = run.hold(4, "right").at("player");
    run.save(LEVEL, &level(2, "...P.k")).unwrap();
    assert_eq!((run.at("player"), run.at("keeper"), run.all("keeper", "age")), (player, (40, 16), vec![json!(4)]));
    assert_eq!(["player", "keeper"].map(|kind| run.get(kind, "power")), [2, 2]);
    run.hold(1, "up").save(LEVEL, &level(3, "...P.k")).unwrap();
    assert_eq!(run.get("keeper", "power"), 3);
}

#[test]
fn rows_and_columns_above_and_to_the_left_shift_everything_and_positions_in_fields_too() {
    let mut run = game("Pc.sb.L..\n#########").start();
    run.hold(30, "right");
    let (player, lift) = (run.at("player"), run.at("lift"));
    save(&mut run, ".\n.\n.Pc.sb.L....\n############\n############");
    assert_eq!([run.at("player"), run.at("lift")], [player, lift].map(|(x, y)| (x + 16, y + 32)));
    assert_eq!((run.get("player", "respawn"), run.get("lift", "ends")), (json!([72, 48]), json!([120, 152])));
    assert_eq!(run.count("coin"), 0);
    save(&mut run, "Pc.sb.L..\n#########");
    assert_eq!((run.at("player"), run.get("player", "respawn"), run.count("coin")), (player, json!([56, 16]), 0));
}

#[test]
fn a_column_added_in_the_middle_leaves_the_player_on_its_own_ground() {
    for (before, after, moved) in [
        ("P.......cccccccc\n###..###########", "P........cccccccc\n###...###########", 0),
        ("cccccccc.......P\n###########..###", "cccccccc........P\n###########...###", 16),
    ] {
        let mut run = game(before).start();
        let (x, y) = run.wait(2).at("player");
        save(&mut run, after);
        assert_eq!(run.at("player"), (x + moved, y));
    }
}

#[test]
fn a_maps_objects_keep_their_links_and_paths_through_a_save_and_a_resize() {
    let map = |shift: u32, extra: &str| {
        format!(
            r#"<map orientation="orthogonal" width="{}" height="4" tilewidth="16" tileheight="16"><objectgroup name="things">{extra}
            <object id="1" type="lever" x="{}" y="32"><properties><property name="door" type="object" value="2"/></properties><point/></object>
            <object id="2" type="door" x="{}" y="32"><polyline points="0,0 32,0"/></object></objectgroup></map>"#,
            10 + shift / 16,
            16 + shift,
            64 + shift
        )
    };
    let counts = "fn step() { this.age += 1; }";
    let mut scene =
        game("").kind("lever", &format!("fn create() {{ this.age = 0; this.door = prop(\"door\", ()); }} {counts}"));
    scene = scene.kind("door", &format!("fn create() {{ this.age = 0; this.path = prop(\"path\", []); }} {counts}"));
    scene.files.remove(LEVEL);
    let mut run = scene.file("assets/levels/test.tmx", &map(0, "")).start();
    let save = |run: &mut Run, text: String| {
        run.change_files(|files: &mut Files| files.insert("assets/levels/test.tmx", text)).unwrap()
    };
    save(run.wait(5), map(0, r#"<object id="3" type="bridge" x="140" y="32"><point/></object>"#));
    save(&mut run, map(32, ""));
    assert_eq!((run.get("lever", "age"), run.get("door", "age"), run.at("lever")), (json!(5), json!(5), (48, 32)));
    assert_eq!(
        (run.get("lever", "door"), run.get("door", "path")),
        (json!({ "entity": 2 }), json!([[96, 32], [128, 32]]))
    );
    assert_eq!(run.game.world().count_of_kind(Name::new("bridge")), 0);
}
