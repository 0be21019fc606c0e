//! Collision alone: bodies that bounce about a map with walls scattered in it.

mod crowds;
mod slopes;

use std::rc::Rc;

use macroquad::math::vec2;
use macroquad_platformer as platformer;
use pixelstep::internals::physics::{Body, BodyType, Material, Moved, Rect, Shape, Space, Terrain, TerrainBuilder};
use pixelstep::internals::world::Random;

use crate::measure::{Target, race, row};

const COLUMNS: i32 = 256;
const ROWS: i32 = 64;
const WALL_SHARE: f64 = 0.08;
const BODIES: usize = 2000;
const SIZE: (i32, i32) = (12, 14);
const TICKS_A_ROUND: usize = 20;
const ROUNDS: usize = 25;

struct Scene {
    is_wall: Vec<bool>,
    terrain: Rc<Terrain>,
    bodies: Vec<Shape>,
    directions: Vec<[i32; 2]>,
    /// Sunk in wall tiles all over the map: near many bodies, yet changing no path.
    solids: Vec<Shape>,
}

impl Scene {
    fn new(solids: usize) -> Scene {
        let mut random = Random::new(1);
        let tile = |index: i32| Rect::sized(index % COLUMNS * 16, index / COLUMNS * 16, 16, 16);
        let is_border =
            |index: i32| [0, COLUMNS - 1].contains(&(index % COLUMNS)) || [0, ROWS - 1].contains(&(index / COLUMNS));
        let is_wall: Vec<bool> =
            (0..COLUMNS * ROWS).map(|index| is_border(index) || random.decimal() < WALL_SHARE).collect();
        let mut terrain = TerrainBuilder::new(COLUMNS * 16, ROWS * 16);
        (0..COLUMNS * ROWS)
            .filter(|&index| is_wall[index as usize])
            .for_each(|index| terrain.fill(tile(index), Material::Wall));
        let mut scatter = |count, in_wall| -> Vec<Shape> {
            let tiles = std::iter::repeat_with(|| (random.decimal() * is_wall.len() as f64) as i32)
                .filter(|&index| is_wall[index as usize] == in_wall);
            tiles
                .take(count)
                .map(|index| Shape { x: tile(index).left + 8, y: tile(index).bottom, w: SIZE.0, h: SIZE.1 })
                .collect()
        };
        let (bodies, solids) = (scatter(BODIES, false), scatter(solids, true));
        let directions = (0..BODIES).map(|_| [(); 2].map(|()| if random.decimal() < 0.5 { -1 } else { 1 })).collect();
        Scene { is_wall, terrain: Rc::new(terrain.build()), bodies, directions, solids }
    }

    /// A round of ticks in which each body makes both moves, and turns back when one is blocked.
    fn round(&self, speed: i32, mut move_body: impl FnMut(usize, i32, i32) -> [bool; 2]) -> impl FnMut() {
        let mut directions = self.directions.clone();
        move || {
            for _ in 0..TICKS_A_ROUND {
                for (body, [dx, dy]) in directions.iter_mut().enumerate() {
                    let [x_is_free, y_is_free] = move_body(body, *dx * speed, *dy * speed);
                    (*dx, *dy) = (if x_is_free { *dx } else { -*dx }, if y_is_free { *dy } else { -*dy });
                }
            }
        }
    }
}

/// The plain loop, with the engine's own exact test of one position.
fn step_by_pixels(terrain: &Terrain, body: &mut Shape, dx: i32, dy: i32) -> bool {
    (0..(dx + dy).abs()).all(|_| {
        let next = body.offset(dx.signum(), dy.signum());
        let is_free = !(terrain.holds(next) || dy > 0 && terrain.one_way_under(*body));
        *body = if is_free { next } else { *body };
        is_free
    })
}

fn compare(speed: i32, solids: usize, target: f64) {
    let scene = Scene::new(solids);
    let corner = |shape: &Shape| vec2(shape.rect().left as f32, shape.rect().top as f32);
    let mut space = Space::new(scene.terrain.clone());
    let mut theirs = platformer::World::new();
    let tiles =
        scene.is_wall.iter().map(|&is_wall| if is_wall { platformer::Tile::Solid } else { platformer::Tile::Empty });
    theirs.add_static_tiled_layer(tiles.collect(), 16.0, 16.0, COLUMNS as usize, 1);
    let actors: Vec<_> = scene.bodies.iter().map(|shape| theirs.add_actor(corner(shape), SIZE.0, SIZE.1)).collect();
    for (slot, shape) in scene.bodies.iter().chain(&scene.solids).enumerate() {
        space.insert(slot, Body::new(slot as u32 + 1, *shape));
        if slot >= BODIES {
            space.edit(slot, |body| body.body_type = BodyType::Solid);
            theirs.add_solid(corner(shape), SIZE.0, SIZE.1);
        }
    }
    let mut stepped = scene.bodies.clone();

    let [ours, platformer, plain] = race(
        ROUNDS,
        TICKS_A_ROUND * BODIES,
        [
            &mut scene.round(speed, |body, dx, dy| {
                space.take_work();
                [space.move_x(body, dx, false), space.move_y(body, dy)].map(|moved| moved == Moved::Fully)
            }),
            &mut scene.round(speed, |body, dx, dy| {
                [theirs.move_h(actors[body], dx as f32), theirs.move_v(actors[body], dy as f32)]
            }),
            &mut scene.round(speed, |body, dx, dy| {
                [(dx, 0), (0, dy)].map(|(dx, dy)| step_by_pixels(&scene.terrain, &mut stepped[body], dx, dy))
            }),
        ],
    );
    for (body, shape) in stepped.iter().enumerate() {
        assert_eq!(
            (space.body(body).shape, theirs.actor_pos(actors[body])),
            (*shape, corner(shape)),
            "all must end in the same place"
        );
    }

    let work = format!(
        "An x and a y move of {speed} px{}",
        if solids > 0 { format!(", {solids} solids about") } else { String::new() }
    );
    row(&work, ours, "macroquad-platformer 0.2", platformer, Target::Faster(Some(target)));
    if solids == 0 {
        row(&work, ours, "the one-pixel loop", plain, Target::Faster(None));
    }
}

pub fn rows() {
    for (speed, solids, target) in [(3, 0, 6.0), (8, 0, 12.0), (32, 0, 30.0), (3, 100, 25.0)] {
        compare(speed, solids, target);
    }
    slopes::rows();
    crowds::rows();
}
