//! Carries a running world over to a new version of the game.

use std::rc::Rc;

use super::edited_create::merge_edited_creates;
use crate::assets::Level;
use crate::content::Content;
use crate::physics::{Rect, Slot};
use crate::script::{Host, Outcome};
use crate::sim::{Kept, Moment, level_named, start_level, start_level_named};
use crate::world::{Focus, World};

/// The moment as it is under `content`. Nothing that a reload sets off is heard or printed.
pub fn migrated(old: &Moment, host: &Host, content: &Rc<Content>) -> Outcome<Moment> {
    let mut next = Moment { world: old.world.clone(), content: content.clone() };
    if Rc::ptr_eq(&old.content, content) {
        return Ok(next);
    }
    let (program, name) = (&content.program, &old.world.level_name);
    // The level's file is gone.
    if !program.levels.names().any(|level| *level == **name) {
        let first = content.first_level()?;
        next.simulate(host, || start_level_named(host, first))?;
        next.world.update_camera();
        return Ok(next);
    }
    let level = level_named(program, name)?;

    // Entities take their new sprites, and vanish if their script is gone.
    for &slot in old.world.order() {
        let entity = next.world.entity_mut(slot);
        entity.look.find_sprite(&program.sprites);
        if program.kind(entity.kind).is_none() {
            next.world.destroy(slot);
        }
    }
    next.world.sweep();

    // An edit to `create()` reaches the living. An edit to how the level plays also restarts it, but for those that stay.
    if Rc::ptr_eq(&level, &old.world.level)
        || level.plays_like(&old.world.level) && level.origin == old.world.level.origin
    {
        let everyone = next.world.order().to_vec();
        merge_edited_creates(&mut next, host, old, &everyone)?;
        next.world.level = level;
    } else {
        let slots = staying(&next.world);
        merge_edited_creates(&mut next, host, old, &slots)?;
        restart_round_the_player(&mut next, host, &level)?;
    }
    Ok(next)
}

/// The entities that an edit to the level does not start afresh: the player, what it spawned, and survivors.
fn staying(world: &World) -> Vec<Slot> {
    let mut slots = world.player().map(|player| world.with_all_that_it_made(player)).unwrap_or_default();
    slots.retain(|&slot| !world.entity(slot).persists);
    slots.extend(world.order().iter().filter(|&&slot| world.entity(slot).persists));
    slots
}

fn restart_round_the_player(moment: &mut Moment, host: &Host, level: &Rc<Level>) -> Outcome<()> {
    let world = &mut moment.world;
    // Painting above or left of an infinite map moves all that was there, so what stays must move with it.
    let (dx, dy) = (level.origin.0 - world.level.origin.0, level.origin.1 - world.level.origin.1);
    if (dx, dy) != (0, 0) {
        staying(world).into_iter().for_each(|slot| world.space.teleport_by(slot, (dx, dy)));
    }
    let old = world.clone();
    moment.simulate(host, || start_level(host, &old.level_name, level, Kept::AlsoThePlayer))?;
    keep_the_camera(&old, &mut moment.world, (dx, dy));
    Ok(())
}

/// What stays does not run its `create()` again, so it would not set up the camera a second time.
fn keep_the_camera(old: &World, world: &mut World, (dx, dy): (i32, i32)) {
    world.camera.centre = old.camera.centre.map(|(x, y)| (x + dx, y + dy));
    let room = old.camera.room.map(|room| Rect::sized(room.left + dx, room.top + dy, room.width(), room.height()));
    world.camera.room = world.camera.room.or(room);
    match old.camera.focus {
        Focus::Point(x, y) => world.camera.focus = Focus::Point(x + dx, y + dy),
        Focus::Entity(followed) if world.camera.focus == Focus::Player => {
            let number = staying(old).iter().position(|&slot| old.handle(slot) == followed);
            let slot = number.and_then(|number| staying(world).get(number).copied());
            world.camera.focus = slot.map_or(Focus::Player, |slot| Focus::Entity(world.handle(slot)));
        }
        _ => {}
    }
    world.update_camera();
}

/// Whether a change of constants shows only once the level starts again. `now` has the new constants, and `before`
/// the old. It finds out by trying both on copies.
pub fn needs_restart(host: &Host, now: &Moment, before: &Rc<Content>) -> Outcome<bool> {
    let started_with = |content: &Rc<Content>| -> Outcome<Moment> {
        let mut fresh = Moment { world: now.world.clone(), content: content.clone() };
        fresh.simulate(host, || start_level_named(host, &now.world.level_name))?;
        Ok(fresh)
    };
    let old_start = started_with(before)?;
    let new_start = started_with(&now.content)?;
    if old_start.world.hash() == new_start.world.hash() {
        return Ok(false);
    }
    // A reload moves nothing and spawns nothing, and it spares fields that have changed since `create()`.
    let reload_falls_short = migrated(&old_start, host, &now.content)?.world.hash() != new_start.world.hash();
    let changed_nothing = migrated(now, host, before)?.world.hash() == now.world.hash();
    Ok(reload_falls_short || changed_nothing)
}
