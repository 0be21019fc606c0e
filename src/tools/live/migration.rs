//! Carries a running world over to a new version of the game.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::edited_create::merge_edited_creates;
use super::level_edit::LevelEdit;
use super::phase::put_in_phase;
use super::remap::Lineages;
use crate::assets::Level;
use crate::content::Content;
use crate::script::waiting::keep_place;
use crate::script::{Host, Outcome};
use crate::sim::{Moment, level_named, start_level_named};
use crate::world::World;

pub struct Migration<'a> {
    pub host: &'a Host,
    pub content: &'a Rc<Content>,
    pub lineages: &'a Lineages,
    /// Whether there is time to put what is new or moved in phase.
    pub is_paused: bool,
}

/// The moment as it is under the new content. Nothing that a reload sets off is heard or printed, but `notices` gets
/// what the designer should know of how it went.
pub fn migrated(old: &Moment, migration: &Migration, notices: &mut Vec<String>) -> Outcome<Moment> {
    let Migration { host, content, lineages, is_paused } = *migration;
    let mut next = Moment { world: old.world.clone(), content: content.clone() };
    if Rc::ptr_eq(&old.content, content) {
        return Ok(next);
    }
    let program = &content.program;
    let Some(name) = name_of_the_level(old, content) else {
        let gone = format!("the level `{}` is gone", old.world.level_name);
        let first = content.first_level().map_err(|error| error.note(&gone))?;
        notices.push(format!("{gone}, so `{first}` has started"));
        next.simulate(host, || start_level_named(host, first))?;
        next.world.update_camera();
        return Ok(next);
    };
    let level = level_named(program, name)?;
    if *name != *old.world.level_name {
        notices.push(format!("the level `{}` is now `{name}`", old.world.level_name));
        next.world.level_name = name.into();
    }

    // Entities take their new sprites and their places in the new code, and vanish if their script is gone.
    let mut restarted = BTreeSet::new();
    for &slot in old.world.order() {
        let entity = next.world.entity_mut(slot);
        entity.look.find_sprite(&program.sprites);
        let Some((was, kind)) = old.content.program.kind(entity.kind).zip(program.kind(entity.kind)) else {
            next.world.destroy(slot);
            continue;
        };
        if entity.waiting.is_some() && !Rc::ptr_eq(&was.routines, &kind.routines) && !keep_place(entity, was, kind) {
            restarted.extend(entity.state.map(|state| format!("state_{state}() of `{}`", kind.name)));
        }
    }
    notices.extend(
        restarted.into_iter().map(|hook| format!("{hook} starts from its top, as it cannot go on from its wait")),
    );
    next.world.sweep();

    let edit = LevelEdit::begin(&mut next.world, program, &level, lineages);
    notices.extend(merge_edited_creates(&mut next, host, old, &edit)?);
    next.simulate(host, || edit.finish(host))?;
    notices.extend(is_paused.then(|| put_in_phase(&mut next, host, &edit.to_create)).flatten());
    free_the_player(&old.world, &mut next.world);
    Ok(next)
}

/// What the level being played is called in `content`, unless it is gone. A new file with its very bytes is a renaming.
fn name_of_the_level<'a>(old: &'a Moment, content: &'a Content) -> Option<&'a str> {
    let (levels, name) = (&content.program.levels, &*old.world.level_name);
    let is_renamed_to = |other: &&str| {
        let has_its_bytes =
            |level: Rc<Level>| content.files.bytes(&level.path) == old.content.files.bytes(&old.world.level.path);
        !old.content.program.levels.has(other) && levels.get(other).is_ok_and(has_its_bytes)
    };
    levels.has(name).then_some(name).or_else(|| levels.names().find(is_renamed_to))
}

/// Moves a player that an edit has walled in to the nearest free spot.
fn free_the_player(old: &World, world: &mut World) {
    let Some(slot) = world.player().filter(|&slot| old.living(world.handle(slot)).is_some()) else { return };
    if !world.space.body(slot).ghost && world.space.wall_at(slot, 0, 0) && !old.space.wall_at(slot, 0, 0) {
        let offset = world.space.nearest_free_spot(slot);
        world.space.teleport_by(slot, offset);
    }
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
    let hash_after_reload = |moment: &Moment, content: &Rc<Content>| {
        let migration = Migration { host, content, lineages: &Lineages::default(), is_paused: false };
        migrated(moment, &migration, &mut Vec::new()).map(|next| next.world.hash())
    };
    let reload_falls_short = hash_after_reload(&old_start, &now.content)? != new_start.world.hash();
    let changed_nothing = hash_after_reload(now, before)? == now.world.hash();
    Ok(reload_falls_short || changed_nothing)
}
