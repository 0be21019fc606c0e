//! One body against terrain.

use std::rc::Rc;

use pixelstep::internals::assets::parse_text_level;
use pixelstep::internals::files::Source;
use pixelstep::internals::physics::{Body, BodyType, Material, Moved, Rect, Shape, Space, TerrainBuilder};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::reference::{Reference, repeat};
use crate::support::{dedent, seeded};

pub fn space_of(picture: &str) -> Space {
    let source = Source { path: "test.txt".to_owned(), text: dedent(picture) };
    Space::new(parse_text_level(&source, &[]).unwrap().terrain)
}

pub fn mirrored(picture: &str) -> String {
    let picture = dedent(picture);
    let width = picture.lines().map(|line| line.trim_end().len()).max().unwrap();
    let flip = |tile| match tile {
        '/' => '\\',
        '\\' => '/',
        ' ' => '.',
        other => other,
    };
    picture
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| format!("{:width$}", line.trim_end()).chars().rev().map(flip).chain(['\n']).collect::<String>())
        .collect()
}

/// A body in slot 0 of a scene, or of its mirror image. Positions and directions are the picture's.
struct Walker {
    space: Space,
    dir: i32,
}

impl Walker {
    fn both_ways(picture: &str, (x, y): (i32, i32), (w, h): (i32, i32)) -> [Walker; 2] {
        [(space_of(picture), 1), (space_of(&mirrored(picture)), -1)].map(|(mut space, dir)| {
            let x = if dir > 0 { x } else { space.terrain().width() - 1 - x };
            space.insert(0, Body::new(1, Shape { x, y, w, h }));
            Walker { space, dir }
        })
    }

    fn walk(&mut self, n: i32) -> bool {
        self.space.move_x(0, n * self.dir, true) == Moved::Fully
    }

    fn at(&self) -> (i32, i32) {
        let Shape { x, y, .. } = self.space.body(0).shape;
        (if self.dir > 0 { x } else { self.space.terrain().width() - 1 - x }, y)
    }
}

const RAMP_AND_WALL: &str = "
    ..........
    ../#......
    ##########";

#[test]
fn a_wide_body_is_blocked_by_the_wall_behind_a_ramp() {
    for mut body in Walker::both_ways(RAMP_AND_WALL, (120, 32), (33, 32)) {
        assert!(!body.walk(-100));
        assert_eq!(body.at(), (64 + 16, 32));
    }
}

#[test]
fn a_body_falls_cleanly_past_the_far_edge_of_the_wall_behind_a_ramp() {
    for mut body in Walker::both_ways(RAMP_AND_WALL, (56, 16), (17, 16)) {
        while body.space.on_ground(0) {
            assert!(body.walk(1));
        }
        assert_eq!(body.at(), (64 + 8, 16));
        body.space.move_y(0, 100);
        assert_eq!(body.at(), (64 + 8, 32));
    }
}

#[test]
fn a_body_stays_grounded_down_a_ramp_that_hangs_from_a_one_way() {
    for mut body in Walker::both_ways("........\n../====.\n########", (90, 16), (17, 16)) {
        for _ in 0..70 {
            assert!(body.walk(-1) && body.space.on_ground(0), "at {:?}", body.at());
        }
        assert_eq!(body.at(), (20, 32));
    }
}

#[test]
fn a_body_partly_on_the_wall_behind_a_ramp_does_not_drop() {
    for (x, drops) in [(66, false), (71, false), (72, true)] {
        for mut body in Walker::both_ways("........\n../#===.\n########", (x, 16), (17, 16)) {
            assert_eq!(body.space.drop_through(0), drops, "at {x}");
        }
    }
}

#[test]
fn a_slope_blocks_without_do_slope_and_from_its_tall_side_and_underneath() {
    let picture = "......\n../...\n......\n######";
    for mut body in Walker::both_ways(picture, (10, 32), (9, 9)) {
        assert_eq!(body.space.move_x(0, 50 * body.dir, false), Moved::Stopped(None));
        assert_eq!(body.at(), (31, 32));
    }
    for mut body in Walker::both_ways(picture, (80, 32), (9, 9)) {
        assert!(!body.walk(-50));
        assert_eq!(body.at(), (52, 32));
    }
    for mut body in Walker::both_ways(picture, (40, 48), (9, 9)) {
        body.space.move_y(0, -50);
        assert_eq!(body.at(), (40, 41));
    }
}

#[test]
fn nothing_climbs_a_step_of_one_pixel() {
    let mut terrain = TerrainBuilder::new(100, 50);
    terrain.fill(Rect::new(0, 40, 99, 49), Material::Wall);
    terrain.fill(Rect::new(50, 39, 99, 39), Material::Wall);
    let mut space = Space::new(Rc::new(terrain.build()));
    space.insert(0, Body::new(1, Shape { x: 20, y: 40, w: 9, h: 9 }));
    space.move_x(0, 60, true);
    assert_eq!(space.body(0).rect().right, 49);
}

#[test]
fn a_body_in_the_air_is_not_pulled_down_to_a_ramp() {
    for mut body in Walker::both_ways(RAMP_AND_WALL, (50, 15), (9, 9)) {
        assert!(body.walk(-30));
        assert_eq!(body.at(), (20, 15));
    }
}

#[test]
fn any_speed_stops_exactly_at_a_one_way_or_a_wall_with_little_work() {
    for mut body in Walker::both_ways("......#\n==.....", (8, -400), (9, 9)) {
        assert_eq!(body.space.move_y(0, 500), Moved::Stopped(None));
        assert!(!body.walk(1_000_000));
        assert_eq!(body.at(), (91, 16));
        assert_eq!(body.space.move_y(0, 1_000_000), Moved::Fully);
        assert!(body.space.take_work() < 100);
    }
}

#[test]
fn a_body_put_inside_a_wall_moves_out_and_never_deeper() {
    for x in [30, 37] {
        for mut body in Walker::both_ways("..####\n..####\n..####", (x, 28), (9, 9)) {
            assert!(!body.walk(1));
            assert!(body.walk(-20));
            assert!(!body.space.wall_at(0, 0, 0));
        }
    }
}

#[test]
fn a_body_put_inside_a_solid_moves_out_by_the_near_side() {
    let mut space = space_of("......\n......\n######");
    space.insert(0, Body::new(1, Shape { x: 46, y: 32, w: 6, h: 20 }));
    space.insert(1, Body::new(2, Shape { x: 48, y: 32, w: 16, h: 32 }));
    space.edit(1, |door| door.body_type = BodyType::Solid);
    assert_eq!(space.move_x(0, 1, true), Moved::Stopped(Some(1)));
    assert_eq!(space.move_y(0, 1), Moved::Stopped(None));
    assert_eq!(space.move_x(0, -20, true), Moved::Fully);
}

const COLUMNS: usize = 14;
const ROWS: usize = 9;

pub fn random_tiles() -> impl Strategy<Value = Vec<String>> {
    let piece = prop_oneof![12 => Just("."), 3 => Just("#"), 1 => Just("="), 1 => Just("/"), 1 => Just("\\"), 1 => Just("//#"), 1 => Just("#\\\\"), 1 => Just("/==")];
    vec(vec(piece, COLUMNS).prop_map(|pieces| pieces.concat()[..COLUMNS].to_owned()), ROWS)
}

fn random_rect() -> impl Strategy<Value = Rect> {
    (0..220, 0..140, 1..40, 1..24).prop_map(|(left, top, width, height)| Rect::sized(left, top, width, height))
}

/// The engine's terrain for the same tiles and walls, painted pixel by pixel for the ramps.
fn engine_space(tiles: &[String], walls: &[Rect]) -> Space {
    let plain = space_of(&tiles.join("\n"));
    if walls.is_empty() {
        return plain;
    }
    let mut terrain = TerrainBuilder::new(plain.terrain().width(), plain.terrain().height());
    walls.iter().for_each(|&wall| terrain.fill(wall, Material::Wall));
    for (y, x) in (0..ROWS as i32 * 16).flat_map(|y| (0..COLUMNS as i32 * 16).map(move |x| (y, x))) {
        let material = match tiles[y as usize / 16].as_bytes()[x as usize / 16] {
            _ if !plain.terrain().at(x, y).any() => continue,
            b'/' => Material::Slope(1),
            b'\\' => Material::Slope(-1),
            b'=' => Material::OneWay,
            _ => Material::Wall,
        };
        terrain.fill(Rect::pixel(x, y), material);
    }
    Space::new(Rc::new(terrain.build()))
}

/// Hills of ramps and flats, with wall under them. Gives the picture and the floor at each end.
fn hills(stretches: &[(i32, usize)]) -> (String, i32, i32) {
    let mut rows = vec![String::new(); 2 * stretches.len() + 3];
    let start = stretches.len() as i32 + 2;
    let mut floor = start;
    for &(rise, length) in [(0, 4)].iter().chain(stretches).chain(&[(0, 4)]) {
        let (ramp_row, tile) = if rise > 0 { (floor - 1, "/") } else { (floor, "\\") };
        for (row, text) in (0..).zip(&mut rows) {
            *text += &*if rise != 0 && row == ramp_row {
                tile
            } else if row >= floor {
                "#"
            } else {
                "."
            }
            .repeat(length);
        }
        floor -= rise;
    }
    (rows.join("\n"), start * 16, floor * 16)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn moves_and_sensors_equal_the_one_pixel_reference(
        tiles in random_tiles(),
        walls in vec(random_rect(), 0..3),
        platforms in vec((random_rect(), any::<bool>()), 0..4),
        (x, y, w, h) in (20..200, 0..144, 1..40, 1..30),
        moves in vec((0..4, prop_oneof![-4..=4, -70..=70]), 40),
    ) {
        let (mut reference, mut space) = (Reference::new(&tiles, &walls), engine_space(&tiles, &walls));
        space.insert(0, Body::new(1, Shape { x, y, w, h }));
        for (slot, (rect, is_solid)) in (1..).zip(platforms) {
            let shape = Shape { x: rect.left + rect.width() / 2, y: rect.bottom + 1, w: rect.width(), h: rect.height() };
            space.insert(slot, Body::new(slot as u32 + 1, shape));
            space.edit(slot, |body| body.body_type = if is_solid { BodyType::Solid } else { BodyType::Jumpthrough });
            if is_solid { &mut reference.solids } else { &mut reference.lifts }.push(rect);
        }
        space.teleport_by(0, space.free_spot_above(0));
        let mut body = space.body(0).shape;
        for (kind, n) in moves {
            let (expected, moved) = match kind {
                0 => (repeat(&mut body, n, |body, dir| reference.step_y(body, dir)), space.move_y(0, n)),
                _ => (repeat(&mut body, n, |body, dir| reference.step_x(body, dir, kind > 1)), space.move_x(0, n, kind > 1)),
            };
            prop_assert_eq!((space.body(0).shape, moved == Moved::Fully), (body, expected));
            prop_assert!(!reference.inside(body));
            prop_assert_eq!(space.on_ground(0), reference.on_ground(body));
            prop_assert_eq!(space.ground_contact(0).any(), reference.on_ground(body));
            prop_assert_eq!(space.wall_above(0), reference.step_y(body, -1).is_none());
            prop_assert_eq!(space.wall_at(0, n, 1), reference.inside(body.offset(n, 1)));
            for dir in [-1, 1] {
                prop_assert_eq!(space.wall_on_side(0, dir), reference.step_x(body, dir, true).is_none());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn ramps_are_walkable_both_ways_at_every_width(stretches in vec((-1..=1, 1..4_usize), 1..8), h in 1..48) {
        let (picture, start, end) = hills(&stretches);
        let mut space = space_of(&picture);
        let distance = space.terrain().width() - 64;
        for w in 1..=64 {
            space.insert(0, Body::new(1, Shape { x: 32, y: start, w, h }));
            for (dir, floor) in [(1, end), (-1, start)] {
                for _ in 0..distance {
                    let moved = space.move_x(0, dir, true);
                    prop_assert!(moved == Moved::Fully && space.on_ground(0), "{:?} on\n{}", space.body(0).shape, picture);
                }
                prop_assert_eq!(space.body(0).shape.y, floor);
            }
            space.move_x(0, distance, true);
            prop_assert_eq!(space.body(0).shape, Shape { x: 32 + distance, y: end, w, h });
        }
    }
}

#[test]
fn a_body_that_grows_into_the_ceiling_does_not_sink_into_the_floor() {
    for mut body in Walker::both_ways("###\n...\n###", (24, 32), (11, 24)) {
        assert!(body.space.on_ground(0));
        body.space.move_y(0, 3);
        assert_eq!(body.at(), (24, 32));
    }
}

#[test]
fn a_body_put_far_inside_the_ground_or_past_the_edge_finds_its_way_back() {
    let ground = "####################\n".repeat(20);
    for mut body in Walker::both_ways(&ground, (160, 100), (9, 9)) {
        assert_eq!([body.space.move_y(0, 1), body.space.move_y(0, -100)], [Moved::Stopped(None), Moved::Fully]);
    }
    for mut body in Walker::both_ways(&ground, (-2000, 0), (9, 9)) {
        assert!(!body.walk(-1) && body.walk(2020));
    }
}
