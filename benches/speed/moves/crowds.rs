//! Carrying, pushing and searching, and how their cost grows with the crowd.

use std::hint::black_box;
use std::rc::Rc;

use pixelstep::internals::physics::BodyType::{Actor, Jumpthrough, Solid};
use pixelstep::internals::physics::{Body, BodyType, Material, Moved, Rect, Shape, Space, TerrainBuilder};

use super::ROUNDS;
use crate::measure::{Amount, Target, race, row};

const FEW: usize = 200;
const TICKS_A_ROUND: usize = 10;
const LIFT: Shape = Shape { x: 300, y: 108, w: 400, h: 8 };
const ON_LIFT: Shape = Shape { x: 300, y: 100, w: 16, h: 16 };
/// In the way of a rider at `AT_WALL`, and clear of the lift.
const WALL: Rect = Rect { left: 408, top: 84, right: 423, bottom: 90 };
const AT_WALL: Shape = Shape { x: 400, ..ON_LIFT };

type Tick = Box<dyn FnMut()>;

/// `first` is in slot 0.
fn space_of(first: (BodyType, Shape), others: impl Iterator<Item = (BodyType, Shape)>) -> Space {
    let mut terrain = TerrainBuilder::new(640, 160);
    terrain.fill(WALL, Material::Wall);
    let mut space = Space::new(Rc::new(terrain.build()));
    for (slot, (body_type, shape)) in [first].into_iter().chain(others).enumerate() {
        space.insert(slot, Body::new(slot as u32 + 1, shape));
        space.edit(slot, |body| body.body_type = body_type);
    }
    space
}

fn heap(count: usize, shape: Shape) -> impl Iterator<Item = (BodyType, Shape)> {
    std::iter::repeat_n((Actor, shape), count)
}

fn each_tick(mut space: Space, mut tick: impl FnMut(&mut Space) + 'static) -> Tick {
    Box::new(move || {
        for _ in 0..TICKS_A_ROUND {
            space.take_work();
            space.begin_tick();
            tick(&mut space);
        }
    })
}

fn shuttle(space: &mut Space, slot: usize) {
    for n in [2, -2] {
        assert_eq!(space.move_x(slot, n, true), Moved::Fully);
        assert_eq!(space.move_y(slot, -n), Moved::Fully);
    }
}

fn riders(count: usize) -> Tick {
    each_tick(space_of((Solid, LIFT), heap(count, ON_LIFT)), |space| shuttle(space, 0))
}

fn blocked_riders(count: usize) -> Tick {
    each_tick(space_of((Solid, LIFT), heap(count, AT_WALL)), move |space| {
        assert_eq!((space.move_x(0, 2, true), space.body(count).shape), (Moved::Fully, AT_WALL));
        space.teleport_by(0, (-2, 0));
    })
}

fn stacked_crates(count: usize) -> Tick {
    let stack = (0..count as i32).map(|index| (Solid, ON_LIFT.offset(0, -16 * index)));
    each_tick(space_of((Jumpthrough, LIFT), stack), move |space| {
        shuttle(space, 0);
        assert!((1..=count).all(|slot| space.move_y(slot, 1) != Moved::Fully));
    })
}

fn pushed_actors(count: usize) -> Tick {
    each_tick(space_of((Solid, AT_WALL.offset(-20, 0)), heap(count, AT_WALL.offset(-4, 0))), move |space| {
        space.move_x(0, 5, true);
        assert_eq!(space.take_crushes().len(), count);
        (0..=count).for_each(|slot| space.teleport_by(slot, (-4, 0)));
    })
}

fn dropping_actors(count: usize) -> Tick {
    each_tick(space_of((Jumpthrough, LIFT), heap(count, ON_LIFT)), move |space| {
        assert!((1..=count).all(|slot| space.drop_through(slot)));
        space.begin_tick();
        for slot in 1..=count {
            space.remove(slot);
            space.insert(slot, Body::new(slot as u32 + 1, ON_LIFT));
        }
    })
}

fn bullets(count: usize) -> Tick {
    let mut space = space_of((Actor, LIFT), heap(count, ON_LIFT.offset(0, 1)));
    space.edit(0, |target| target.group = 1);
    each_tick(space, move |space| {
        for (n, slot) in [-64, 64].into_iter().flat_map(|n| (1..=count).map(move |slot| (n, slot))) {
            space.move_x(slot, n, true);
            for group in [0, 1] {
                black_box(space.oldest_overlapping_in_group(space.body(slot).rect(), group, |other, _| other != slot));
            }
        }
    })
}

pub fn rows() {
    let loose = each_tick(space_of((Actor, LIFT), heap(FEW, ON_LIFT)), |space| {
        (1..=FEW).for_each(|slot| shuttle(space, slot));
    });
    let [carried, loose] = race(ROUNDS, TICKS_A_ROUND * FEW, [&mut riders(FEW), &mut { loose }]);
    row("Carrying a rider through four moves of 2 px", carried, "its own four moves", loose, Target::AtMost(None));

    for (what, scene) in [
        ("riders", riders as fn(usize) -> Tick),
        ("blocked riders", blocked_riders),
        ("crates stacked on a lift", stacked_crates),
        ("pushed and crushed actors", pushed_actors),
        ("actors that drop through a lift", dropping_actors),
        ("bullets that search in one heap", bullets),
    ] {
        // Rounds of equal length, so that a busy machine interrupts both alike.
        let mut small = scene(FEW);
        let mut ten_small = || (0..10).for_each(|_| small());
        let [many, ten_few] = race(ROUNDS, TICKS_A_ROUND, [&mut scene(10 * FEW), &mut ten_small]);
        let Amount::Seconds(ten_few) = ten_few else { unreachable!("a race gives times") };
        let few = Amount::Seconds(ten_few / 10.0);
        row(&format!("Collision for {} {what}", 10 * FEW), many, &FEW.to_string(), few, Target::AtMost(Some(12.0)));
    }
}
