//! Collects a map's entities. Their props come last, as an object may refer to a later one.

use std::collections::HashMap;
use std::rc::Rc;

use super::contour::{Contour, extent, whole, whole_point};
use super::model::{MapObject, ObjectShape, Point, TileRef};
use super::props::to_props;
use crate::assets::level::{MAX_ENTITIES, Placement, Prop};
use crate::physics::MAX_BODY_SIDE;

pub struct MapEntity<'a> {
    pub kind: Rc<str>,
    /// The corners of its box.
    pub corners: [Point; 4],
    /// The tile whose properties it starts from.
    pub tile: Option<TileRef>,
    /// Its object, and the offset of that object's layer.
    pub object: Option<(&'a MapObject, Point)>,
}

impl MapEntity<'_> {
    /// Its foot, and its size unless a side is 0.
    fn body(&self) -> ((i32, i32), Option<(i32, i32)>) {
        let (low, high) = extent(self.corners).unwrap_or_default();
        let (width, height) = whole_point((high.0 - low.0, high.1 - low.1));
        ((whole(low.0) + width / 2, whole(high.1)), (width > 0 && height > 0).then_some((width, height)))
    }

    fn props(&self, ids: &HashMap<u32, usize>) -> Rc<[(String, Prop)]> {
        let of_tile = self.tile.iter().filter_map(TileRef::details).map(|details| &details.properties);
        let own = self.object.iter().map(|(object, _)| &object.properties);
        let mut props = to_props(of_tile.chain(own), ids);
        if let Some((object, offset)) = self.object
            && matches!(object.shape, ObjectShape::Polyline(_) | ObjectShape::Polygon(_))
            && let Some(contour) = Contour::of(object, offset)
        {
            let pair = |(x, y): Point| Prop::List([x, y].map(|value| Prop::Whole(whole(value).into())).into());
            props.retain(|(name, _)| !name.eq_ignore_ascii_case("path"));
            props.push(("path".to_owned(), Prop::List(contour.points.into_iter().map(pair).collect())));
        }
        props.into()
    }
}

#[derive(Default)]
pub struct MapEntities<'a>(Vec<MapEntity<'a>>);

impl<'a> MapEntities<'a> {
    pub fn add(&mut self, entity: MapEntity<'a>) -> Result<(), String> {
        if self.0.len() == MAX_ENTITIES {
            return Err("this level is over the limit of 50,000 entities".to_owned());
        } else if let (_, Some((width, height))) = entity.body()
            && width.max(height) > MAX_BODY_SIDE
        {
            return Err(format!("this `{}` is {width} × {height} px, over the limit of 4,096 px a side", entity.kind));
        }
        self.0.push(entity);
        Ok(())
    }

    pub fn into_placements(self) -> Vec<Placement> {
        let objects = self.0.iter().enumerate().filter_map(|(index, entity)| Some((entity.object?.0.id, index)));
        // 0 is Tiled's reference to nothing.
        let ids: HashMap<u32, usize> = objects.filter(|&(id, _)| id != 0).collect();
        let mut of_tile = HashMap::new();
        let place = |entity: &MapEntity| {
            let props = match &entity.tile {
                Some(tile) if entity.object.is_none_or(|(object, _)| object.properties.is_empty()) => {
                    of_tile.entry(tile.identity()).or_insert_with(|| entity.props(&ids)).clone()
                }
                _ => entity.props(&ids),
            };
            let ((x, y), size) = entity.body();
            Placement { kind: entity.kind.clone(), x, y, size, props }
        };
        self.0.iter().map(place).collect()
    }
}
