//! The model of an edit's effect on a run. Where the run has not been, it must be as if the level had always been so.

use std::collections::BTreeSet;

use pixelstep::internals::assets::Target;
use pixelstep::internals::sim::fields_json;
use pixelstep::internals::tools::{Brush, Gesture, Line, Request};
use pixelstep::internals::world::World;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{Desk, LEVEL, Scene, seeded};

const LEGEND: &str = "c = coin\nf = flag\nb = bat\nt = turret\n---\n";
const GRID: &str = "\
..b.......................t....
.....c.........................
..........#...........#........
.t........#...c.......#....c...
..........#.c.P..f..c.#..b.....
...c......#####.#######........
..........#...........#......c.
###..b....#############........
.......=====.........c....###..
";

/// Only the coins and the flag heed the player.
fn game(level: &str) -> Scene {
    Scene::bare(level)
        .kind(
            "player",
            r#"fn create() { this.w = 10; this.h = 14; this.coins = 0; this.respawn = [this.x, this.y]; }
            fn step() {
                this.xvel = axis() * 1.5;
                this.yvel = if on_ground() && pressed("jump") { -2.5 } else { min(this.yvel + 0.2, 3) };
                move_and_collide();
                if pressed("action") { this.x = this.respawn[0]; this.y = this.respawn[1]; }
            }"#,
        )
        .kind("coin", "fn touch_player(player) { player.coins += 1; destroy(); }")
        .kind("flag", "fn touch_player(player) { player.respawn = [this.x, this.y]; }")
        .kind(
            "bat",
            r#"fn create() { this.ghost = true; this.w = 4; this.h = 4; this.top = this.y - 8; enter("rising"); }
            fn state_rising() { move_y(-1); if this.y <= this.top { enter("falling"); } }
            fn state_falling() { move_y(1); if this.state_time >= 7 { enter("rising"); } }"#,
        )
        .kind("turret", r#"fn step() { if tick() % 7 == 0 { this.last = spawn("spark", this.x, this.y - 4).x; } }"#)
        .kind("spark", "fn create() { this.w = 2; this.h = 2; this.ghost = true; this.age = 0; } fn step() { this.age += 1; if this.age > 9 { destroy(); } }")
}

fn described(world: &World) -> Vec<String> {
    let describe = |&slot: &usize| {
        let (entity, shape) = (world.entity(slot), world.space.body(slot).shape);
        let mut fields = fields_json(entity);
        // A bare number that was worked out during play cannot be known for a place.
        fields.remove("last");
        format!("{} {shape:?} {:?} {:?} {fields:?}", entity.kind, entity.state, entity.velocity)
    };
    let mut all: Vec<String> = world.order().iter().map(describe).collect();
    all.sort();
    all
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    /// Each picks a column, or else a row.
    Insert(bool, Index),
    Delete(bool, Index),
    /// Picks a bat or a turret, and a tile.
    Move(Index, Index),
    Add(char, Index),
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        any::<(bool, Index)>().prop_map(|(is_column, at)| Edit::Insert(is_column, at)),
        any::<(bool, Index)>().prop_map(|(is_column, at)| Edit::Delete(is_column, at)),
        any::<(Index, Index)>().prop_map(|(which, to)| Edit::Move(which, to)),
        (select(&['b', 't'][..]), any::<Index>()).prop_map(|(letter, at)| Edit::Add(letter, at)),
    ]
}

/// The yard's walls are the only ones that run from row to row, and the run stays inside them.
fn gesture_for(edit: Edit, text: &str) -> Option<Gesture> {
    let rows: Vec<&[u8]> = text.split_once("---\n")?.1.lines().map(str::as_bytes).collect();
    let at = |&(column, row): &(i32, i32)| *rows[row as usize].get(column as usize).unwrap_or(&b'.');
    let width = rows.iter().map(|row| row.len()).max()? as i32;
    let tiles = Vec::from_iter((0..rows.len() as i32).flat_map(|row| (0..width).map(move |column| (column, row))));
    let (column, row) = *tiles.iter().find(|tile| at(tile) == b'P')?;
    let (columns, yard_rows) = (column - 4..=column + 8, row - 2..=row + 3);
    let with = |letters: &[u8]| Vec::from_iter(tiles.iter().copied().filter(|tile| letters.contains(&at(tile))));
    let pick = |index: Index, tiles: Vec<(i32, i32)>| (!tiles.is_empty()).then(|| *index.get(&tiles));
    let line = |is_column: bool, index: Index| {
        let outside = tiles
            .iter()
            .filter(|tile| if is_column { !columns.contains(&tile.0) } else { !yard_rows.contains(&tile.1) });
        let lines = Vec::from_iter(BTreeSet::from_iter(outside.map(|tile| if is_column { tile.0 } else { tile.1 })));
        (!lines.is_empty()).then(|| if is_column { Line::Column } else { Line::Row }(*index.get(&lines)))
    };
    Some(match edit {
        Edit::Insert(is_column, index) => Gesture::Insert(line(is_column, index)?),
        Edit::Delete(is_column, index) => Gesture::Delete(line(is_column, index)?),
        Edit::Move(which, to) => {
            let (from, to) = (pick(which, with(b"bt"))?, pick(to, with(b"."))?);
            Gesture::Move(Target::Tile(from.0, from.1), (16 * (to.0 - from.0), 16 * (to.1 - from.1)))
        }
        Edit::Add(letter, index) => Gesture::Paint(Brush::Character(letter), vec![pick(index, with(b"."))?]),
    })
}

fn keys() -> impl Strategy<Value = Vec<(u32, &'static str)>> {
    vec((1..30_u32, select(&["right", "right", "right jump", "left", "left jump", "", "action"][..])), 1..7)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn after_edits_where_the_run_has_not_been_it_equals_a_fresh_run_of_the_same_keys(
        before in keys(), edits in vec(edit(), 1..6), after in keys(), is_rewound: bool, is_saved_from_outside: bool,
    ) {
        let [mut desk, mut other] = [(); 2].map(|()| Desk::open(&game(&format!("{LEGEND}{GRID}"))));
        desk.play(&before);
        if is_rewound {
            let tick = desk.world().tick;
            desk.play(&[(20, "left")]);
            desk.perform(Request::Seek(tick));
        }
        for edit in edits {
            let Some(gesture) = gesture_for(edit, &desk.read(LEVEL)) else { continue };
            if is_saved_from_outside {
                other.edit(gesture);
                desk.save(LEVEL, other.read(LEVEL));
            } else {
                desk.edit(gesture);
            }
        }
        let mut fresh = Desk::open(&game(&desk.read(LEVEL)));
        fresh.play(&before);
        prop_assert_eq!(described(desk.world()), described(fresh.world()), "in\n{}", desk.read(LEVEL));
        [&mut desk, &mut fresh].into_iter().for_each(|desk| desk.play(&after));
        prop_assert_eq!(described(desk.world()), described(fresh.world()));
    }
}
