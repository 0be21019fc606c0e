//! Footings: the stretches of ground that can be walked along in safety, and the tops of platforms.

use rustc_hash::{FxHashMap, FxHashSet};

use super::route::{Position, Support, is_part_of_a_floor};
use super::survey::Survey;
use crate::physics::{BodyType, Rect};
use crate::world::World;

/// An index into [`Footings::all`].
pub type FootingId = usize;

#[derive(Clone, Copy)]
pub struct Footing {
    /// The box round where feet can be on it, at any time.
    pub area: Rect,
    pub moves: bool,
}

#[derive(Default)]
pub struct Footings {
    /// Those that have been come upon so far.
    pub all: Vec<Footing>,
    by_pixel: FxHashMap<(i32, i32), FootingId>,
    by_platform: FxHashMap<u32, FootingId>,
    /// The top rows of platforms that count as terrain.
    floors: FxHashSet<(i32, i32)>,
    /// Where a foot would put the player in something that is solid or deadly, and stays put; and in the way of one that moves.
    obstacles: Vec<Rect>,
    crossings: Vec<Rect>,
    /// How far a foot may be beyond the ground that bears it, in pixels.
    overhang: i32,
}

impl Footings {
    pub fn new(world: &World, survey: &Survey) -> Footings {
        let mut footings = Footings::default();
        let Some(player) = world.player().map(|slot| world.space.body(slot).shape) else { return footings };
        let (left, right) = (player.x - player.rect().left, player.rect().right - player.x);
        footings.overhang = left.max(right) + 1;
        for &slot in world.order().iter().filter(|&&slot| Some(slot) != world.player()) {
            let body = world.space.body(slot);
            let swept = survey.swept.get(&body.id).copied();
            let area = swept.unwrap_or(body.rect());
            if swept.is_none() && is_part_of_a_floor(world, slot) {
                footings.floors.extend((area.left..=area.right).map(|x| (x, area.top)));
            } else if body.is_platform() {
                footings.by_platform.insert(body.id, footings.all.len());
                footings.all.push(Footing {
                    area: Rect { bottom: area.bottom - body.shape.h + 1, ..area },
                    moves: swept.is_some(),
                });
            }
            if body.body_type == BodyType::Solid || survey.deadly.contains(&world.entity(slot).kind) {
                let feet = Rect::new(area.left - right, area.top + 1, area.right + left, area.bottom + player.h);
                if swept.is_some() { &mut footings.crossings } else { &mut footings.obstacles }.push(feet);
            }
        }
        footings
    }

    /// Finds all of the terrain's.
    pub fn look_everywhere(&mut self, world: &World) {
        /// In pixels. Any narrower are found when they are landed on.
        const STRIDE: usize = 8;
        let terrain = world.terrain();
        for x in (0..terrain.width()).step_by(STRIDE) {
            for band in (0..terrain.height()).step_by(STRIDE).filter(|&y| !terrain.is_empty_around(Rect::pixel(x, y))) {
                (band..band + STRIDE as i32).for_each(|y| _ = self.with_pixel(world, x, y));
            }
        }
    }

    pub fn is_in_an_obstacle(&self, Position { x, y, .. }: Position) -> bool {
        self.obstacles.iter().any(|area| area.overlaps(Rect::pixel(x, y)))
    }

    /// Whether a crusher or the like passes through that area for feet.
    pub fn is_crossed(&self, area: Rect) -> bool {
        self.crossings.iter().any(|crossing| crossing.overlaps(area))
    }

    pub fn under(&mut self, world: &World, position: Position) -> Option<FootingId> {
        match position.support {
            Support::Platform(id) => self.by_platform.get(&id).copied(),
            Support::Terrain
                if !self.is_in_an_obstacle(position) && !self.is_crossed(Rect::pixel(position.x, position.y)) =>
            {
                let mut near = outward_from(position.x, self.overhang)
                    .flat_map(|x| outward_from(position.y, 2).map(move |y| (x, y)));
                near.find_map(|(x, y)| self.with_pixel(world, x, y))
            }
            _ => None,
        }
    }

    fn is_surface(&self, world: &World, x: i32, y: i32) -> bool {
        let (terrain, foot) = (world.terrain(), Position { x, y, ..Position::default() });
        (0..terrain.width()).contains(&x)
            && (terrain.at(x, y).any() || self.floors.contains(&(x, y)))
            && !terrain.at(x, y - 1).is_solid()
            && !self.is_in_an_obstacle(foot)
            && !self.is_crossed(Rect::pixel(x, y))
    }

    fn with_pixel(&mut self, world: &World, x: i32, y: i32) -> Option<FootingId> {
        if !self.by_pixel.contains_key(&(x, y)) && self.is_surface(world, x, y) {
            let follow = |dir: i32| {
                let this = &*self;
                std::iter::successors(Some((x, y)), move |&(x, y)| {
                    outward_from(y, 2).map(|y| (x + dir, y)).find(|&(x, y)| this.is_surface(world, x, y))
                })
            };
            let pixels = Vec::from_iter(follow(-1).chain(follow(1)));
            let area = pixels.iter().fold(Rect::pixel(x, y), |area, &(x, y)| area.union(Rect::pixel(x, y)));
            self.by_pixel.extend(pixels.into_iter().map(|pixel| (pixel, self.all.len())));
            self.all.push(Footing { area, moves: false });
        }
        self.by_pixel.get(&(x, y)).copied()
    }
}

/// `middle`, and then the numbers on each side of it in turn.
fn outward_from(middle: i32, reach: i32) -> impl Iterator<Item = i32> {
    (0..=reach).flat_map(move |distance| [middle + distance, middle - distance])
}
