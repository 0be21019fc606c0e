//! Sorts what each layer holds into terrain, entities and scenery.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::advice::nothing_collides;
use super::classes::Classes;
use super::element::{error_at, locate};
use super::model::{
    Contour, LayerContent, LayerStyle, MapCell, MapImage, MapObject, ObjectShape, PLATFORM, Point, Property, TileRef,
    TiledMap, Tileset, corners, extent, is_any_true, placer, whole, whole_point,
};
use super::roundings::hairline_steps;
use super::terrain::{TerrainPainter, Tracing};
use super::tile::{PlacedTile, art_of, picture_to_draw};
use crate::assets::context::{LevelContext, Vocabulary, is_listed};
use crate::assets::level::{Decal, DecalFrame, ENTITIES, Level, Placement, Prop, Scenery, SceneryLayer, TileGrid};
use crate::assets::locations::{Location, Locations, Spot};
use crate::assets::picture::Picture;
use crate::files::{Diagnostic, Source, did_you_mean};
use crate::physics::{MAX_BODY_SIDE, Rect};

/// `origin` is how far the map's layers have been moved.
pub fn build_level(
    map: &TiledMap,
    origin: (i32, i32),
    source: &Source,
    context: &mut LevelContext,
) -> Result<Level, Diagnostic> {
    let classes = Classes::read(context)?;
    let mut builder = LevelBuilder {
        map,
        source,
        vocabulary: context.vocabulary,
        context,
        tiles_decide: !map.layers.iter().any(|layer| layer.style.collides),
        painter: TerrainPainter::new(map.size.0 as i32, map.size.1 as i32),
        entities: Vec::new(),
        scenery: Scenery { background: map.background, parallax_origin: map.parallax_origin, layers: Vec::new() },
        animations: HashMap::new(),
        warned: HashSet::new(),
    };
    for layer in &map.layers {
        let (style, painted_before) = (layer.style, builder.painter.painted);
        let scenery = match &layer.content {
            LayerContent::Tiles(cells) => builder.add_tiles(cells, style, layer.start)?,
            LayerContent::Objects { objects, in_file_order } => builder.add_objects(objects, *in_file_order, style)?,
            LayerContent::Image { image: Some(image), repeat } if style.visible => {
                Some(SceneryLayer::Image(builder.decal_of_image(image, style), *repeat))
            }
            LayerContent::Image { .. } => None,
        };
        // A layer that added terrain must be drawn where it collides.
        let parallax =
            if builder.painter.painted > painted_before { LayerStyle::PLAIN.parallax } else { style.parallax };
        builder.scenery.layers.extend(scenery.map(|scenery| (scenery, parallax)));
        if builder.painter.is_over_limit() {
            let error =
                locate(Diagnostic::over_limit("this map's tiles and shapes are", "detail"), source, layer.start);
            return Err(error.help("use fewer or smaller slanted shapes, or split the map"));
        }
    }
    Ok(builder.finish(origin, &classes))
}

struct LevelBuilder<'a, 'b> {
    map: &'a TiledMap,
    source: &'a Source,
    vocabulary: &'b Vocabulary,
    context: &'a mut LevelContext<'b>,
    /// Where no layer collides, a tile's own properties can say that it does.
    tiles_decide: bool,
    painter: TerrainPainter,
    entities: Vec<MapEntity<'a>>,
    scenery: Scenery,
    /// By tileset and tile.
    animations: HashMap<(*const Tileset, u32), Rc<[DecalFrame]>>,
    warned: HashSet<String>,
}

/// What a tile does in one layer, worked out when it is first met.
struct Stamp {
    placed: PlacedTile,
    kind: Option<Rc<str>>,
    tracing: Tracing,
    /// Its index among the layer's decals.
    decal: Option<u32>,
}

impl<'a> LevelBuilder<'a, '_> {
    fn finish(self, origin: (i32, i32), classes: &Classes) -> Level {
        let path = Rc::<str>::from(&*self.source.path);
        let mut warnings = Vec::new();
        if self.painter.painted == 0 {
            warnings.extend(nothing_collides(&self.map.layers, &self.context.names.marks));
        }
        let (placements, locations) = placements_of(&self.entities, classes, &path);
        let (terrain, steps) = self.painter.build();
        warnings.extend(hairline_steps(&steps, origin));
        // Added last, because the window shows only the last few warnings and these matter most.
        self.context.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(&path)));
        let tile_size = whole_point(self.map.cell);
        Level { terrain, placements, scenery: self.scenery, origin, tile_size, path, locations, ..Level::default() }
    }

    /// Gives the layer's scenery, if it has any.
    fn add_tiles(
        &mut self,
        cells: &[MapCell],
        style: LayerStyle,
        start: usize,
    ) -> Result<Option<SceneryLayer>, Diagnostic> {
        let (origin, cell_size) = (whole_point(style.offset), whole_point(self.map.cell));
        let (mut decals, mut rows) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let mut stamps = FxHashMap::default();
        for &MapCell { column, row, gid } in cells {
            let stamp = match stamps.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let Some(tile) = self.map.tilesets.tile(gid) else { continue };
                    unknown.insert(self.stamp(tile, style, start, &mut decals))
                }
            };
            let (left, top) = (origin.0 + column * cell_size.0, origin.1 + row * cell_size.1);
            self.painter.paint(&stamp.tracing, (left, top));
            if let Some(decal) = stamp.decal {
                rows.entry(row).or_default().push((column, decal));
            }
            if let Some(kind) = stamp.kind.clone() {
                let mut tile = stamp.placed.clone();
                tile.corners = tile.corners.map(|(x, y)| (x + f64::from(left), y + f64::from(top)));
                let (corners, spot) = (tile.corners, Spot::Tile(column, row));
                self.add_entity(MapEntity { kind, corners, tile: Some(tile), object: None, spot }, start)?;
            }
        }
        let (reach, backward) = (decals.iter().map(Decal::bounds).reduce(Rect::union), self.map.backward);
        Ok(reach.map(|reach| SceneryLayer::Tiles(TileGrid { origin, cell_size, backward, decals, reach, rows })))
    }

    fn stamp(&mut self, tile: TileRef, style: LayerStyle, start: usize, decals: &mut Vec<Decal>) -> Stamp {
        let placed = PlacedTile::in_cell(tile, self.map.cell, self.context);
        let style = self.style_of(&placed, style);
        let kind = self.kind_of(&[placed.class()], style, start);
        let mut stamp = Stamp { placed, kind, tracing: Tracing::default(), decal: None };
        if stamp.kind.is_none() {
            stamp.tracing = stamp.placed.trace(style, self.vocabulary, &mut self.painter);
            if style.visible {
                stamp.decal = Some(decals.len() as u32);
                decals.push(self.decal_of(&stamp.placed, style.tint_with(1.0), start));
            }
        }
        stamp
    }

    fn style_of(&self, tile: &PlacedTile, mut style: LayerStyle) -> LayerStyle {
        style.collides |= self.tiles_decide && is_any_true(tile.properties(), &["collides", "collide", "solid"]);
        style.marked(tile.class(), tile.properties(), self.vocabulary)
    }

    /// Gives the layer's scenery, if it has any.
    fn add_objects(
        &mut self,
        objects: &'a [MapObject],
        in_file_order: bool,
        style: LayerStyle,
    ) -> Result<Option<SceneryLayer>, Diagnostic> {
        let mut decals = Vec::new();
        for object in objects {
            decals.extend(self.add_object(object, style)?.map(|decal| (object.position.1, decal)));
        }
        if !in_file_order {
            decals.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok((!decals.is_empty()).then(|| SceneryLayer::Objects(decals.into_iter().map(|(_, decal)| decal).collect())))
    }

    /// Gives its decal, if it is scenery.
    fn add_object(&mut self, object: &'a MapObject, style: LayerStyle) -> Result<Option<Decal>, Diagnostic> {
        let tile = PlacedTile::of_object(object, style.offset, self.context);
        let style = tile.as_ref().map_or(style, |tile| self.style_of(tile, style));
        let style = style.marked(&object.class, &object.properties, self.vocabulary);
        let contour = Contour::of(object, style.offset).filter(|_| tile.is_none());
        let inherited = tile.as_ref().filter(|_| object.class.is_empty()).map(PlacedTile::class);
        let mut tracing = Tracing::default();
        if let Some(contour) =
            contour.filter(|_| (style.collides || style.one_way) && !self.is_entity_among_walls(object))
        {
            self.painter.trace(&contour, style.one_way, &mut tracing);
        } else if let Some(kind) =
            self.kind_of(&[inherited.unwrap_or(&object.class), &object.name], style, object.start)
        {
            let own_box = || corners(object.size).map(placer(object, style.offset));
            let corners = tile.as_ref().map_or_else(own_box, |tile| tile.corners);
            let spot = Spot::Object { id: object.id, line: object.line };
            let entity = MapEntity { kind, corners, tile, object: Some((object, style.offset)), spot };
            self.add_entity(entity, object.start)?;
            return Ok(None);
        } else if let Some(tile) = &tile {
            tracing = tile.trace(style, self.vocabulary, &mut self.painter);
        }
        self.painter.paint(&tracing, (0, 0));
        let shown = tile.filter(|_| style.visible && object.visible);
        Ok(shown.map(|tile| self.decal_of(&tile, style.tint_with(object.opacity), object.start)))
    }

    /// Whether a shape is named for a kind, and is not itself marked as terrain.
    fn is_entity_among_walls(&self, shape: &MapObject) -> bool {
        let own = LayerStyle::PLAIN.marked(&shape.class, &shape.properties, self.vocabulary);
        let names = [shape.class.as_str(), &shape.name];
        let is_terrain = own.collides || own.one_way || is_listed(PLATFORM, &names);
        !is_terrain
            && names
                .into_iter()
                .any(|name| !name.is_empty() && self.vocabulary.kind(self.vocabulary.unaliased(name)).is_some())
    }

    fn add_entity(&mut self, entity: MapEntity<'a>, start: usize) -> Result<(), Diagnostic> {
        let locate = |error| locate(error, self.source, start);
        ENTITIES.check(self.entities.len() + 1, "this level is").map_err(locate)?;
        if let (_, Some((width, height))) = entity.body()
            && width.max(height) > MAX_BODY_SIDE
        {
            let subject = format!("this `{}` is {width} × {height} px,", entity.kind);
            return Err(locate(Diagnostic::over_limit(&subject, "4,096 px a side")));
        }
        self.entities.push(entity);
        Ok(())
    }

    fn decal_of_image(&mut self, image: &MapImage, style: LayerStyle) -> Decal {
        let picture = picture_to_draw(image, self.context).unwrap_or_else(Picture::placeholder);
        let (left, top) = style.offset;
        let corners =
            corners((picture.width.into(), picture.height.into())).map(|(x, y)| whole_point((left + x, top + y)));
        let frame = DecalFrame { source: picture.whole(), picture, end: 0 };
        Decal { frames: [frame].into(), corners, tint: style.tint_with(1.0) }
    }

    fn decal_of(&mut self, placed: &PlacedTile, tint: [u8; 4], start: usize) -> Decal {
        let tile = &placed.tile;
        if !self.animations.contains_key(&tile.identity()) {
            let frames = self.frames_of(tile, start);
            self.animations.insert(tile.identity(), frames);
        }
        Decal { frames: self.animations[&tile.identity()].clone(), corners: placed.corners.map(whole_point), tint }
    }

    fn frames_of(&mut self, tile: &TileRef, start: usize) -> Rc<[DecalFrame]> {
        let still = [(tile.id, 0)];
        let animation = tile.details().map(|details| &details.animation[..]).filter(|frames| !frames.is_empty());
        let mut frames = Vec::new();
        let mut end = 0;
        for &(id, milliseconds) in animation.unwrap_or(&still) {
            let (picture, source) = art_of(&tile.tileset, id, self.context).unwrap_or_else(|| {
                let name = &tile.tileset.name;
                if self.is_first_warning(format!("tileset {name}")) {
                    let warning = error_at(self.source, start, format!("the tileset `{name}` has no tile {id}"));
                    self.context.warnings.push(warning.into_warning().note("a placeholder is shown"));
                }
                (Picture::placeholder(), Picture::placeholder().whole())
            });
            end += u64::from(milliseconds);
            frames.push(DecalFrame { picture, source, end });
        }
        frames.into()
    }

    /// The first of `names` that is a kind, or an alias of one. If none is, warns of the first that is not blank.
    fn kind_of(&mut self, names: &[&str], style: LayerStyle, start: usize) -> Option<Rc<str>> {
        let Vocabulary { kinds, solid_classes, oneway_classes, .. } = self.vocabulary;
        if is_listed(names[0], solid_classes) || is_listed(names[0], oneway_classes) {
            return None;
        }
        let mut names = names.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        if let Some(kind) = names.clone().find_map(|name| self.vocabulary.kind(self.vocabulary.unaliased(name))) {
            return Some(kind);
        }
        let name = names.next().filter(|name| !(style.collides && name.eq_ignore_ascii_case(PLATFORM)))?;
        let meant = self.vocabulary.unaliased(name);
        if self.is_first_warning(format!("kind {}", meant.to_lowercase())) {
            let path = format!("scripts/entities/{}.rhai", meant.to_lowercase());
            let help = format!("add {path}, or name it in `kind_aliases`, `solid_classes` or `oneway_classes`");
            let subject = if meant == name { "it".to_owned() } else { format!("its alias `{name}`") };
            let warning =
                error_at(self.source, start, format!("there is no kind `{meant}`, so {subject} makes no entity"));
            self.context.warnings.push(warning.into_warning().help(help).maybe_help(did_you_mean(meant, kinds)));
        }
        None
    }

    fn is_first_warning(&mut self, subject: String) -> bool {
        // Each warning copies its line, which in JSON can be the whole file, so large files get fewer.
        let most = ((64 << 20) / self.source.text.len()).clamp(1, 100);
        self.warned.len() < most && self.warned.insert(subject)
    }
}

struct MapEntity<'a> {
    kind: Rc<str>,
    /// The corners of its box.
    corners: [Point; 4],
    /// The tile whose properties it starts from.
    tile: Option<PlacedTile>,
    /// Its object, and the offset of that object's layer.
    object: Option<(&'a MapObject, Point)>,
    spot: Spot,
}

/// A placement's properties, and where each is written.
type LocatedProps = (Rc<[(String, Prop)]>, Rc<[Location]>);

impl MapEntity<'_> {
    /// Its foot, and its size unless a side is 0.
    fn body(&self) -> ((i32, i32), Option<(i32, i32)>) {
        let (low, high) = extent(self.corners).unwrap_or_default();
        let (width, height) = whole_point((high.0 - low.0, high.1 - low.1));
        ((whole(low.0) + width / 2, whole(high.1)), (width > 0 && height > 0).then_some((width, height)))
    }

    fn props(&self, ids: &HashMap<usize, usize>, classes: &Classes, path: &Rc<str>) -> LocatedProps {
        let own = self.object.iter().flat_map(|(object, _)| &object.properties);
        let given = self.tile.iter().flat_map(PlacedTile::properties).chain(own).cloned().collect();
        let own_class = self.object.map(|(object, _)| object.class.as_str()).filter(|class| !class.is_empty());
        let class = own_class.or(self.tile.as_ref().map(PlacedTile::class)).unwrap_or_default();
        let mut props = classes.complete(class, given, 0);
        if let Some((object, offset)) = self.object
            && matches!(object.shape, ObjectShape::Polyline(_) | ObjectShape::Polygon(_))
            && let Some(contour) = Contour::of(object, offset)
        {
            let pair = |(x, y): Point| Prop::List([x, y].map(|value| Prop::Whole(whole(value).into())).into());
            props.retain(|prop| !prop.name.eq_ignore_ascii_case("path"));
            let value = Prop::List(contour.points.into_iter().map(pair).collect());
            let location = Location { path: path.clone(), spot: Spot::Line(object.line) };
            props.push(Property { name: "path".to_owned(), value, class: String::new(), location });
        }
        props.iter_mut().for_each(|prop| resolve_objects(&mut prop.value, ids));
        let locations = props.iter().map(|prop| prop.location.clone()).collect();
        (props.into_iter().map(|prop| (prop.name, prop.value)).collect(), locations)
    }
}

/// Swaps each object's id for the index of its placement.
fn resolve_objects(prop: &mut Prop, ids: &HashMap<usize, usize>) {
    match prop {
        Prop::Entity(id) => *prop = ids.get(id).map_or(Prop::Nothing, |&index| Prop::Entity(index)),
        Prop::List(items) => items.iter_mut().for_each(|item| resolve_objects(item, ids)),
        Prop::Map(members) => members.iter_mut().for_each(|(_, member)| resolve_objects(member, ids)),
        _ => {}
    }
}

/// Props are made last, as an object may refer to a later one.
fn placements_of(entities: &[MapEntity], classes: &Classes, path: &Rc<str>) -> (Vec<Placement>, Vec<Locations>) {
    let objects = entities.iter().enumerate().filter_map(|(index, entity)| Some((entity.object?.0.id as usize, index)));
    // 0 is Tiled's reference to nothing.
    let ids: HashMap<usize, usize> = objects.filter(|&(id, _)| id != 0).collect();
    let mut of_tile = HashMap::new();
    let place = |entity: &MapEntity| {
        let (props, prop_locations) = match &entity.tile {
            Some(tile)
                if entity.object.is_none_or(|(object, _)| object.properties.is_empty() && object.class.is_empty()) =>
            {
                of_tile.entry(tile.tile.identity()).or_insert_with(|| entity.props(&ids, classes, path)).clone()
            }
            _ => entity.props(&ids, classes, path),
        };
        let ((x, y), size) = entity.body();
        let tile = entity.tile.as_ref().map(|tile| tile.pose((x, y)));
        let location = Location { path: path.clone(), spot: entity.spot };
        (Placement { kind: entity.kind.clone(), x, y, size, props, tile }, (location, prop_locations))
    };
    entities.iter().map(place).collect()
}
