//! An entity's fields: those that every entity has, and those that a script makes by assignment.

use rhai::{Dynamic, ImmutableString};

use super::call::{bounded, color, expected, number, pixel, refusal, text, truth};
use super::catalogue::functions_named;
use crate::assets::Sprites;
use crate::files::{Diagnostic, Limit, did_you_mean};
use crate::physics::{BodyType, MAX_BODY_SIDE, Slot};
use crate::script::compiled::Outcome;
use crate::script::host::{Host, Mode};
use crate::script::names::Type;
use crate::world::{Edit, FieldName, Name, Stored, World};

const BODY_TYPES: [(&str, BodyType); 3] =
    [("actor", BodyType::Actor), ("solid", BodyType::Solid), ("jumpthrough", BodyType::Jumpthrough)];

type Getter = fn(&World, Slot) -> Dynamic;
type Setter = fn(&mut World, Slot, &Dynamic, &Sprites) -> Outcome<()>;

pub struct BuiltInField {
    pub name: &'static str,
    pub of_type: Type,
    pub(super) doc: &'static str,
    pub get: Getter,
    pub set: Option<Setter>,
}

const fn field(name: &'static str, of_type: Type, doc: &'static str, get: Getter, set: Setter) -> BuiltInField {
    BuiltInField { name, of_type, doc, get, set: Some(set) }
}

const fn read_only(name: &'static str, of_type: Type, doc: &'static str, get: Getter) -> BuiltInField {
    BuiltInField { name, of_type, doc, get, set: None }
}

const INT: Type = Type::Plain("int");
const FLOAT: Type = Type::Plain("float");
const BOOL: Type = Type::Plain("bool");
const STRING: Type = Type::Plain("String");

fn whole(number: impl Into<i64>) -> Dynamic {
    Dynamic::from_int(number.into())
}

fn side(value: &Dynamic) -> Outcome<i32> {
    let error = || expected("from 1 to the limit of 4,096 px", value);
    match pixel(value)? {
        ..1 => Err(error()),
        side if side > MAX_BODY_SIDE => Err(error().into_limit()),
        side => Ok(side),
    }
}

fn body_type(value: &Dynamic) -> Outcome<BodyType> {
    let name = text(value)?;
    let found = BODY_TYPES.iter().find(|(other, _)| *other == name).map(|(_, body_type)| *body_type);
    found.ok_or_else(|| {
        expected("\"actor\", \"solid\" or \"jumpthrough\"", value)
            .maybe_help(did_you_mean(&name, BODY_TYPES.map(|(name, _)| name)))
    })
}

fn sprite_name(value: &Dynamic) -> Outcome<Option<ImmutableString>> {
    Ok(if value.is_unit() { None } else { Some(text(value)?).filter(|name| !name.is_empty()) })
}

// A table reads best with a field to a few lines.
#[rustfmt::skip]
pub static BUILT_IN_FIELDS: &[BuiltInField] = &[
    field("x", INT, "The foot's column: the body's centre. Writing it teleports.",
        |world, me| whole(world.space.body(me).shape.x),
        |world, me, value, _| pixel(value).map(|x| world.space.edit(me, |body| body.shape.x = x))),
    field("y", INT, "The foot's row: the one just under the body. It grows downward. Writing it teleports.",
        |world, me| whole(world.space.body(me).shape.y),
        |world, me, value, _| pixel(value).map(|y| world.space.edit(me, |body| body.shape.y = y))),
    field("w", INT, "The box's width, from `x - w / 2`. 16 unless set.",
        |world, me| whole(world.space.body(me).shape.w),
        |world, me, value, _| side(value).map(|w| world.space.edit(me, |body| body.shape.w = w))),
    field("h", INT, "The box's height, up from the foot. 16 unless set.",
        |world, me| whole(world.space.body(me).shape.h),
        |world, me, value, _| side(value).map(|h| world.space.edit(me, |body| body.shape.h = h))),
    field("xvel", FLOAT, "Pixels a tick to the right.",
        |world, me| world.entity(me).velocity[0].into(),
        |world, me, value, _| bounded(value).map(|speed| world.entity_mut(me).velocity[0] = speed + 0.0)),
    field("yvel", FLOAT, "Pixels a tick downward.",
        |world, me| world.entity(me).velocity[1].into(),
        |world, me, value, _| bounded(value).map(|speed| world.entity_mut(me).velocity[1] = speed + 0.0)),
    field("xvel_fract", FLOAT, "The part of a pixel that `round_vel` has yet to move.",
        |world, me| world.entity(me).fraction[0].into(),
        |world, me, value, _| bounded(value).map(|fraction| world.entity_mut(me).fraction[0] = fraction)),
    field("yvel_fract", FLOAT, "Likewise, downward.",
        |world, me| world.entity(me).fraction[1].into(),
        |world, me, value, _| bounded(value).map(|fraction| world.entity_mut(me).fraction[1] = fraction)),
    field("body", STRING, "What it is to others: `\"actor\"` (nothing; the default), `\"solid\"` (a wall) or `\"jumpthrough\"` (a one-way).",
        |world, me| BODY_TYPES[world.space.body(me).body_type as usize].0.into(),
        |world, me, value, _| body_type(value).map(|new| world.space.edit(me, |body| body.body_type = new))),
    field("ghost", BOOL, "It passes through terrain, and is never carried or pushed. A ghost actor passes through solids too.",
        |world, me| world.space.body(me).ghost.into(),
        |world, me, value, _| truth(value).map(|ghost| world.space.edit(me, |body| body.ghost = ghost))),
    field("sprite", Type::Sprite, "A name from `assets/sprites`, or `\"\"` for a plain box. A new name starts at frame 0.",
        |world, me| world.entity(me).look.sprite_name.clone().unwrap_or_default().into(),
        |world, me, value, sprites| sprite_name(value).map(|name| world.entity_mut(me).look.set_sprite(name, sprites))),
    field("frame", INT, "The sprite's frame, from 0.",
        |world, me| whole(world.entity(me).look.frame),
        |world, me, value, _| bounded(value).map(|frame| world.entity_mut(me).look.set_frame(frame.floor() as i64))),
    field("sprite_speed", FLOAT, "Multiplies the sprite's own speed: 0 holds it, and less plays it backward. 1 unless set.",
        |world, me| world.entity(me).look.sprite_speed.into(),
        |world, me, value, _| bounded(value).map(|speed| world.entity_mut(me).look.sprite_speed = speed)),
    field("facing", INT, "-1 mirrors the sprite. Only the sign of what you write is kept. 1 unless set.",
        |world, me| whole(world.entity(me).look.facing),
        |world, me, value, _| number(value).map(|dir| world.entity_mut(me).look.facing = i8::from(dir > 0.0) - i8::from(dir < 0.0))),
    field("angle", FLOAT, "Turns the sprite about its centre, in degrees clockwise. The box does not turn.",
        |world, me| world.entity(me).look.angle.into(),
        |world, me, value, _| bounded(value).map(|angle| world.entity_mut(me).look.angle = angle)),
    field("color", Type::Color, "Tints the sprite, or fills the box. White unless set.",
        |world, me| world.entity(me).look.color.to_string().into(),
        |world, me, value, _| color(value).map(|color| world.entity_mut(me).look.color = color)),
    field("visible", BOOL, "False hides the sprite and skips `draw()`, but not `draw_hud()`.",
        |world, me| world.entity(me).look.visible.into(),
        |world, me, value, _| truth(value).map(|visible| world.entity_mut(me).look.visible = visible)),
    field("depth", INT, "Higher is further back. Tiles are at 0, just behind entities at 0.",
        |world, me| whole(world.entity(me).look.depth),
        |world, me, value, _| pixel(value).map(|depth| world.entity_mut(me).look.depth = depth)),
    read_only("id", INT, "From 1 in each level, in order of creation.", |world, me| whole(world.entity(me).id)),
    read_only("kind", STRING, "Its script's name.", |world, me| world.entity(me).kind.to_script_string().into()),
    read_only("state", STRING, "The last `enter`, or `\"\"` before any.",
        |world, me| world.entity(me).state.map(Name::to_script_string).unwrap_or_default().into()),
    read_only("state_time", INT, "Ticks in this state: 0 on its hook's first run.", |world, me| whole(world.entity(me).state_time)),
    read_only("xstep", INT, "The whole pixels that `round_vel` last gave.", |world, me| whole(world.entity(me).step[0])),
    read_only("ystep", INT, "Likewise, downward.", |world, me| whole(world.entity(me).step[1])),
    read_only("sprite_done", BOOL, "The sprite has played to its end since it was set.", |world, me| world.entity(me).look.sprite_done.into()),
    read_only("xprev", INT, "`x` as the tick began.", |world, me| whole(world.space.body(me).previous.0)),
    read_only("yprev", INT, "`y` as the tick began.", |world, me| whole(world.space.body(me).previous.1)),
    read_only("bbox_left", INT, "The box's first column.", |world, me| whole(world.space.body(me).rect().left)),
    read_only("bbox_right", INT, "Its last column.", |world, me| whole(world.space.body(me).rect().right)),
    read_only("bbox_top", INT, "Its first row.", |world, me| whole(world.space.body(me).rect().top)),
    read_only("bbox_bottom", INT, "Its last row, `y - 1`.", |world, me| whole(world.space.body(me).rect().bottom)),
    read_only("blocker", Type::Plain("Entity"), "The entity that stopped its last move, else `()`.",
        |world, me| world.entity(me).blocker.filter(|&blocker| world.resolve(blocker).is_some()).map_or(Dynamic::UNIT, Dynamic::from)),
];

pub fn built_in_field(name: &str) -> Option<&'static BuiltInField> {
    BUILT_IN_FIELDS.iter().find(|field| field.name == name)
}

impl BuiltInField {
    pub fn read_only_error(&self) -> Diagnostic {
        let help = match self.name {
            "state" => "change state with `enter(\"name\")`",
            "xstep" | "ystep" => "set `xvel` or `yvel`, and call `round_vel()`",
            name if name.starts_with("bbox") => "set `x`, `y`, `w` or `h`",
            _ => "keep your own value under another name",
        };
        Diagnostic::error(format!("the field `{}` is read-only", self.name)).help(help)
    }
}

const OWN_FIELDS: Limit = Limit::new(1000, "1,000 fields");

/// What `entity.name` means: a built-in field, or one that a script makes by assignment.
#[derive(Clone)]
pub enum Accessor {
    BuiltIn(&'static BuiltInField),
    Own(FieldName),
}

impl Accessor {
    pub fn named(name: ImmutableString) -> Accessor {
        built_in_field(&name).map_or_else(|| Accessor::Own(FieldName::new(name)), Accessor::BuiltIn)
    }

    /// A share in the value, which must be dropped before an [`Accessor::edit`] for that to copy nothing.
    #[inline]
    pub fn get(&self, host: &Host, me: Slot) -> Outcome<Stored> {
        let world = host.world();
        match self {
            Accessor::BuiltIn(field) => Ok(Stored::Plain((field.get)(&world, me))),
            Accessor::Own(name) => {
                world.entity(me).field(name).cloned().ok_or_else(|| unset_field(host, &world, me, name.as_str()))
            }
        }
    }

    #[inline]
    pub fn set(&self, host: &Host, me: Slot, value: &Dynamic) -> Outcome<()> {
        match self {
            _ if host.mode() != Mode::Simulate => Err(refusal(host, "setting a field")),
            Accessor::BuiltIn(BuiltInField { set: Some(set), name, .. }) => {
                set(&mut host.world_mut(), me, value, &host.program().sprites)
                    .map_err(|error| error.prefixed(&format!("`{name}`")))
            }
            Accessor::BuiltIn(field) => Err(field.read_only_error()),
            Accessor::Own(name) => {
                let value = store(host, name, value, 0)?;
                let mut world = host.world_mut();
                let entity = world.entity_mut(me);
                entity.set_field(name, value);
                OWN_FIELDS.check(entity.fields.len(), "this entity is")
            }
        }
    }

    /// Changes the item that the keys of `path` lead to, and gives any item taken out of that.
    pub fn edit<'a>(
        &self,
        host: &Host,
        me: Slot,
        path: impl ExactSizeIterator<Item = &'a Dynamic>,
        edit: Edit<Dynamic>,
    ) -> Outcome<Dynamic> {
        let name = match (self, &edit) {
            (_, Edit::Replace(value)) if path.len() == 0 => return self.set(host, me, value).map(Dynamic::from),
            (Accessor::Own(name), _) if host.mode() == Mode::Simulate => name,
            // No built-in field holds an array or a map.
            _ => return Err(refusal(host, "setting a field")),
        };
        let edit = match edit {
            Edit::Replace(item) => Edit::Replace(store(host, name, &item, path.len())?),
            Edit::Set(key, item) => Edit::Set(key, store(host, name, &item, path.len() + 1)?),
            Edit::Append(items) => {
                Edit::Append(items.iter().map(|item| store(host, name, item, path.len() + 1)).collect::<Outcome<_>>()?)
            }
            Edit::Pop => Edit::Pop,
            Edit::Remove(key) => Edit::Remove(key),
        };
        let mut world = host.world_mut();
        let Some(value) = world.entity_mut(me).field_mut(name) else { return Ok(Dynamic::UNIT) };
        let taken = value.edit(path, edit);
        value.size().check()?;
        Ok(taken.map_or(Dynamic::UNIT, |item| item.to_dynamic()))
    }
}

#[inline]
fn store(host: &Host, name: &FieldName, value: &Dynamic, depth: usize) -> Outcome<Stored> {
    host.store(value, depth, &|| format!("the field `{}` cannot hold", name.as_str()))
}

#[cold]
fn unset_field(host: &Host, world: &World, me: Slot, name: &str) -> Diagnostic {
    let entity = world.entity(me);
    let error = Diagnostic::error(format!("{} #{} has no field `{name}`", entity.kind, entity.id));
    if !entity.is_created && host.current() != Some(me) {
        return error.prefixed("its create() has not finished yet, so").help(format!(
            "entities are created in order of id: read what the level gave it with `other.prop(\"{name}\", default)`, or wait for step()"
        ));
    }
    let known =
        BUILT_IN_FIELDS.iter().map(|field| field.name).chain(entity.fields.iter().map(|(name, _)| name.as_str()));
    error
        .help(format!("give it a starting value in create(): `this.{name} = 0;`"))
        .maybe_help(did_you_mean(name, known))
        .maybe_help(functions_named(name).next().map(|_| format!("it is a function: write `{name}()`")))
}
