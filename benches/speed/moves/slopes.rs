//! Walkers on hills, moved as scripts move them.

use std::rc::Rc;

use pixelstep::internals::physics::{Body, Material, Moved, Rect, Shape, Space, Terrain, TerrainBuilder};

use super::{BODIES, ROUNDS, SIZE, TICKS_A_ROUND};
use crate::measure::{Target, race, row};

const WIDTH: i32 = 4096;
const FLOOR: i32 = 64;
/// A hill is a ramp of 45°, a level top, a ramp half as steep, and level ground.
const HILL: i32 = 256;

fn terrain(has_hills: bool) -> Terrain {
    let mut terrain = TerrainBuilder::new(WIDTH, FLOOR + 16);
    terrain.fill(Rect::sized(0, FLOOR, WIDTH, 16), Material::Wall);
    for x in (0..WIDTH).filter(|_| has_hills) {
        let (height, material) = match x % HILL {
            along @ 32..64 => (along - 31, Material::Slope(1)),
            64..128 => (32, Material::Wall),
            along @ 128..192 => (32 - (along - 128) / 2, Material::Slope(-1)),
            _ => continue,
        };
        terrain.fill(Rect::sized(x, FLOOR - height, 1, height), material);
    }
    terrain.build()
}

/// A round of ticks in which each body walks, turns at a wall, and tries to fall.
fn walkers(has_hills: bool, do_slope: bool) -> impl FnMut() {
    let mut space = Space::new(Rc::new(terrain(has_hills)));
    for slot in 0..BODIES {
        space.insert(slot, Body::new(slot as u32 + 1, Shape { x: 16 + 2 * slot as i32, y: 0, w: SIZE.0, h: SIZE.1 }));
        space.move_y(slot, FLOOR);
    }
    let mut speeds: Vec<i32> = (0..BODIES).map(|slot| [3, -3][slot % 2]).collect();
    move || {
        for _ in 0..TICKS_A_ROUND {
            for (slot, speed) in speeds.iter_mut().enumerate() {
                space.take_work();
                if space.move_x(slot, *speed, do_slope) != Moved::Fully {
                    *speed = -*speed;
                }
                assert_eq!(space.move_y(slot, 1), Moved::Stopped(None), "all must stay on the ground");
            }
        }
    }
}

pub fn rows() {
    let [hills, level, plain] = race(
        ROUNDS,
        TICKS_A_ROUND * BODIES,
        [&mut walkers(true, true), &mut walkers(false, true), &mut walkers(false, false)],
    );
    let against = "level ground, without `do_slope`";
    row("A walk of 3 px and a fall, with `do_slope`, on level ground", level, against, plain, Target::AtMost(None));
    row("A walk of 3 px and a fall, with `do_slope`, over hills", hills, against, plain, Target::AtMost(None));
}
