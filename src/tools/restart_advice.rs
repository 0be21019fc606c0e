//! Tells whether a change of constants shows only once the level starts again.

use std::rc::Rc;

use super::migrate::migrated;
use crate::content::Content;
use crate::script::{Host, Outcome};
use crate::sim::{Moment, start_level_named};

/// `now` has the new constants, and `before` the old. It finds out by trying both on copies.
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
