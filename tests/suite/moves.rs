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
    let source = Source { path: "test.txt".to_owned(), text: dedent(picture).replace('b', ".") };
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
        [(dedent(picture), 1), (mirrored(picture), -1)].map(|(picture, dir)| {
            let mut walker = Walker::new(space_of(&picture), dir, Shape { x, y, w, h });
            for (slot, block) in (1..).zip(blocks_in(&picture.lines().collect::<Vec<_>>())) {
                add_platform(&mut walker.space, slot, block, BodyType::Solid);
            }
            walker
        })
    }

    /// Likewise on a level 320 px wide, with a floor at y = 128 and the terrain of `patches`.
    fn among(patches: &[(Rect, Material)], (x, y): (i32, i32), (w, h): (i32, i32)) -> [Walker; 2] {
        [1, -1].map(|dir| {
            let mut terrain = TerrainBuilder::new(320, 160);
            terrain.fill(Rect::new(0, 128, 319, 159), Material::Wall);
            for &(rect, material) in patches {
                let flipped = Rect { left: 319 - rect.right, right: 319 - rect.left, ..rect };
                terrain.fill(if dir > 0 { rect } else { flipped }, material);
            }
            Walker::new(Space::new(Rc::new(terrain.build())), dir, Shape { x, y, w, h })
        })
    }

    fn new(mut space: Space, dir: i32, shape: Shape) -> Walker {
        let x = if dir > 0 { shape.x } else { space.terrain().width() - 1 - shape.x };
        space.insert(0, Body::new(1, Shape { x, ..shape }));
        Walker { space, dir }
    }

    /// Walks a pixel at a time, and must never be blocked or leave the ground.
    fn stroll(&mut self, n: i32) -> (i32, i32) {
        for _ in 0..n.abs() {
            assert!(self.walk(n.signum()) && self.space.on_ground(0), "{:?}", self.space.body(0));
            assert!(!self.space.wall_at(0, 0, 0) && self.space.steep_side(0) == 0, "{:?}", self.space.body(0));
        }
        self.at()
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

#[test]
fn a_ramp_leads_onto_solids_and_down_again_at_every_size() {
    let steep = "............\n............\n..../bbbbbbb\n############";
    let gentle = "............\n............\n...//bbbbbbb\n############";
    let high = "............\n..../bbbbbbb\n.../bbbbbbbb\n############";
    for (picture, top) in [(steep, 32), (gentle, 32), (high, 16)] {
        let bodies = [(1, 9), (10, 14), (16, 16), (33, 30)].into_iter().flat_map(as_actor_and_solid);
        for (size, body_type) in bodies.chain([((63, 4), BodyType::Actor)]) {
            for mut body in Walker::both_ways(picture, (32, 48), size) {
                body.space.edit(0, |body| body.body_type = body_type);
                assert_eq!([body.stroll(120), body.stroll(-120)], [(152, top), (32, 48)]);
            }
        }
    }
}

fn as_actor_and_solid(size: (i32, i32)) -> [((i32, i32), BodyType); 2] {
    [(size, BodyType::Actor), (size, BodyType::Solid)]
}

#[test]
fn a_solid_that_leaves_the_top_of_a_ramp_takes_up_the_actor_whose_corner_is_in_it() {
    for mut body in Walker::both_ways("......\n......\n../b..\n######", (10, 48), (11, 14)) {
        assert_eq!(body.stroll(34), (44, 35));
        assert_eq!(body.space.move_y(1, -10), Moved::Fully);
        assert_eq!((body.at(), body.space.carrier(0)), ((44, 22), Some(1)));
    }
}

#[test]
fn a_flat_body_stops_at_a_wall_that_rises_above_its_ramp() {
    for (upper, lower) in [('#', '#'), ('b', 'b'), ('b', '#'), ('#', 'b')] {
        let picture = format!("......{upper}..\n......{upper}..\n...../{lower}..\n#########");
        for (w, h) in [(65, 6), (33, 2), (11, 14)].into_iter().filter(|&(_, h)| h > 6 || (upper, lower) != ('b', '#')) {
            for mut body in Walker::both_ways(&picture, (40, 48), (w, h)) {
                assert!(!body.walk(100));
                assert_eq!(body.at().0 + w / 2, 95, "{w} by {h} on\n{picture}");
            }
        }
    }
}

/// A line from the floor at x = 64 that rises 64 px over `run`, and is level from there to x = 299.
fn incline(run: i32, material: Material) -> Vec<(Rect, Material)> {
    let column = |x: i32| {
        let top = (128 - ((x - 63) * 64 + run - 1) / run).max(64);
        Rect::new(x, top, x, if material == Material::OneWay { top } else { 127 })
    };
    (64..300).map(|x| (column(x), material)).collect()
}

#[test]
fn a_leaning_one_way_is_walked_up_from_its_low_end_and_down_again() {
    for run in [64, 65, 100, 128, 180] {
        for (size, body_type) in [(1, 9), (10, 14), (41, 3)].into_iter().flat_map(as_actor_and_solid) {
            for mut body in Walker::among(&incline(run, Material::OneWay), (30, 128), size) {
                body.space.edit(0, |body| body.body_type = body_type);
                assert_eq!([body.stroll(240), body.stroll(-240)], [(270, 64), (30, 128)]);
                assert!(body.walk(240) && body.at() == (270, 64));
            }
        }
    }
}

#[test]
fn a_leaning_one_way_is_not_there_from_behind_or_below_or_without_do_slope() {
    for mut body in Walker::among(&incline(128, Material::OneWay), (250, 128), (11, 14)) {
        assert_eq!(body.stroll(-220), (30, 128));
        assert_eq!((body.space.move_x(0, 100 * body.dir, false), body.at()), (Moved::Fully, (130, 128)));
        assert_eq!(body.space.move_y(0, -60), Moved::Fully);
        assert_eq!((body.space.move_y(0, 60), body.at()), (Moved::Stopped(None), (130, 92)));
    }
}

#[test]
fn one_drop_goes_through_a_leaning_one_way() {
    for run in [64, 128] {
        for mut body in Walker::among(&incline(run, Material::OneWay), (30, 128), (11, 14)) {
            body.stroll(80);
            assert!(body.space.drop_through(0));
            body.space.move_y(0, 100);
            assert_eq!(body.at(), (110, 128));
        }
    }
}

#[test]
fn a_steep_face_gives_its_downhill_side_until_a_body_has_slid_to_the_floor() {
    for (run, material) in [4, 11, 32, 55].into_iter().flat_map(|run| [(run, Material::Wall), (run, Material::OneWay)])
    {
        for mut body in Walker::among(&incline(run, material), (64 + run - 7, 0), (11, 14)) {
            while body.space.move_y(0, 200) != Moved::Fully && body.at().1 < 128 {
                assert_eq!(body.space.steep_side(0), -body.dir, "{material:?} over {run} px, at {:?}", body.at());
                assert!(body.walk(-1));
            }
            assert_eq!((body.at(), body.space.steep_side(0)), ((58, 128), 0));
        }
    }
}

#[test]
fn a_ledge_a_post_and_a_crevice_are_not_steep() {
    for wall in [Rect::new(105, 100, 200, 127), Rect::new(100, 120, 100, 127)] {
        for mut body in Walker::among(&[(wall, Material::Wall)], (100, 0), (11, 14)) {
            body.space.move_y(0, 200);
            assert_eq!((body.at().1, body.space.steep_side(0)), (wall.top, 0));
        }
    }
    let crevice: Vec<_> =
        (-20..=20_i32).map(|x| (Rect::new(100 + x, 127 - 3 * x.abs(), 100 + x, 127), Material::Wall)).collect();
    for mut body in Walker::among(&crevice, (100, 0), (11, 14)) {
        body.space.move_y(0, 200);
        assert_eq!((body.at().1, body.space.steep_side(0)), (112, 0));
    }
}

const COLUMNS: usize = 14;
const ROWS: usize = 9;

/// A `b` is a solid entity, which is not terrain.
pub fn random_tiles() -> impl Strategy<Value = Vec<String>> {
    let piece = prop_oneof![12 => Just("."), 3 => Just("#"), 1 => Just("="), 1 => Just("/"), 1 => Just("\\"), 1 => Just("//#"), 1 => Just("#\\\\"), 1 => Just("/=="), 1 => Just("/bb"), 1 => Just("b\\")];
    vec(vec(piece, COLUMNS).prop_map(|pieces| pieces.concat()[..COLUMNS].to_owned()), ROWS)
}

fn random_rect() -> impl Strategy<Value = Rect> {
    (0..220, 0..140, 1..40, 1..24).prop_map(|(left, top, width, height)| Rect::sized(left, top, width, height))
}

/// A line, as the pixel that it has in each column. It leans from not at all to about 80°.
pub fn random_line() -> impl Strategy<Value = Vec<(i32, i32)>> {
    let rise = prop_oneof![4 => -8..=8, 1 => -48..=48];
    (0..200, 1..=ROWS as i32, prop_oneof![Just(-1), Just(1)], rise.prop_map(i32::abs), 2..90).prop_map(
        |(x, floor, dir, eighths, length)| {
            let pixels = (0..length).map(|along| (x + along * dir, floor * 16 - 1 - along * eighths / 8));
            pixels.filter(|&(x, y)| (0..COLUMNS as i32 * 16).contains(&x) && y >= 0).collect()
        },
    )
}

/// The boxes of the `b` tiles.
pub fn blocks_in(tiles: &[impl AsRef<str>]) -> Vec<Rect> {
    let mut blocks = Vec::new();
    for (row, text) in (0..).zip(tiles) {
        let columns = text.as_ref().match_indices('b').map(|(column, _)| column as i32);
        blocks.extend(columns.map(|column| Rect::sized(column * 16, row * 16, 16, 16)));
    }
    blocks
}

pub fn add_platform(space: &mut Space, slot: usize, rect: Rect, body_type: BodyType) {
    let shape = Shape { x: rect.left + rect.width() / 2, y: rect.bottom + 1, w: rect.width(), h: rect.height() };
    space.insert(slot, Body::new(slot as u32 + 1, shape));
    space.edit(slot, |body| body.body_type = body_type);
}

/// The engine's terrain for the same tiles and walls, painted pixel by pixel for the ramps.
pub fn engine_space(tiles: &[String], walls: &[Rect], one_ways: &[(i32, i32)]) -> Space {
    let plain = space_of(&tiles.join("\n"));
    if walls.is_empty() && one_ways.is_empty() {
        return plain;
    }
    let mut terrain = TerrainBuilder::new(plain.terrain().width(), plain.terrain().height());
    walls.iter().for_each(|&wall| terrain.fill(wall, Material::Wall));
    one_ways.iter().for_each(|&(x, y)| terrain.fill(Rect::pixel(x, y), Material::OneWay));
    let (width, height) = (plain.terrain().width(), plain.terrain().height());
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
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
        mut walls in vec(random_rect(), 0..3),
        one_ways in vec(random_line(), 0..8),
        face in random_line(),
        platforms in vec((random_rect(), any::<bool>()), 0..4),
        (x, y, w, h) in (20..200, 0..144, 1..64, 1..30),
        moves in vec((0..4, prop_oneof![-4..=4, -70..=70]), 40),
    ) {
        walls.extend(face.iter().map(|&(x, y)| Rect::new(x, y, x, face[0].1)));
        let one_ways = one_ways.concat();
        let mut reference = Reference::new(&tiles, &walls, &one_ways);
        let mut space = engine_space(&tiles, &walls, &one_ways);
        space.insert(0, Body::new(1, Shape { x, y, w, h }));
        let blocks = blocks_in(&tiles).into_iter().map(|block| (block, true));
        for (slot, (rect, is_solid)) in (1..).zip(blocks.chain(platforms)) {
            add_platform(&mut space, slot, rect, if is_solid { BodyType::Solid } else { BodyType::Jumpthrough });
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
            let side = space.steep_side(0);
            prop_assert!(side == 0 || reference.on_ground(body) && !space.ground_contact(0).slope);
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
