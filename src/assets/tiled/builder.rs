//! Sorts what each layer holds into terrain, entities and scenery.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::advice;
use super::element::{error_at, locate};
use super::model::{
    Contour, LayerContent, LayerStyle, MapCell, MapImage, MapObject, ObjectShape, Point, TileRef, TiledMap, Tileset,
    corners, extent, placer, to_props, whole, whole_point,
};
use super::terrain::{STAMP_COST, TerrainPainter, Tracing};
use super::tile::{MissingArt, PLATFORM, PlacedTile, art_of, is_one_way, picture_to_draw};
use crate::assets::context::{LevelContext, NameLookup, folded};
use crate::assets::level::{
    Decal, DecalFrame, ENTITIES, Level, PLAYER, Parallax, Placement, Prop, Scenery, SparseGrid, TileGrid,
};
use crate::assets::locations::{Location, Locations, Spot};
use crate::assets::picture::LazyPicture;
use crate::files::{Diagnostic, Source, did_you_mean};
use crate::physics::MAX_BODY_SIDE;

/// `origin` is how far the map's layers have been moved.
pub fn build_level(
    map: &TiledMap,
    origin: (i32, i32),
    source: &Source,
    context: &mut LevelContext,
) -> Result<Level, Diagnostic> {
    let mut builder = LevelBuilder {
        map,
        source,
        lookup: context.lookup,
        context,
        tiles_decide: !map.layers.iter().any(|layer| layer.style.collides),
        painter: TerrainPainter::new(map.size.0 as i32, map.size.1 as i32),
        entities: Vec::new(),
        scenery: Scenery::default(),
        placeholder: Rc::new(LazyPicture::placeholder()),
        animations: HashMap::new(),
        warned: HashSet::new(),
        unknown_names: Vec::new(),
    };
    for layer in &map.layers {
        match &layer.content {
            LayerContent::Tiles(cells) => builder.add_tiles(cells, &layer.style, layer.start)?,
            LayerContent::Objects { objects, in_file_order } => {
                builder.add_objects(objects, *in_file_order, &layer.style)?
            }
            LayerContent::Image { image: Some(image), repeat } if layer.style.visible => {
                builder.add_image(image, *repeat, &layer.style);
            }
            LayerContent::Image { .. } => {}
        }
        if builder.painter.is_over_limit() {
            let error =
                locate(Diagnostic::over_limit("this map's tiles and shapes are", "detail"), source, layer.start);
            return Err(error.help("use fewer or smaller slanted shapes, or split the map".to_owned()));
        }
    }
    Ok(builder.finish(origin))
}

struct LevelBuilder<'a, 'b> {
    map: &'a TiledMap,
    source: &'a Source,
    lookup: &'b NameLookup<'b>,
    context: &'a mut LevelContext<'b>,
    /// Where no layer collides, a tile's own properties can say that it does.
    tiles_decide: bool,
    painter: TerrainPainter,
    entities: Vec<MapEntity<'a>>,
    scenery: Scenery,
    placeholder: Rc<LazyPicture>,
    /// By tileset and tile.
    animations: HashMap<(*const Tileset, u32), Rc<[DecalFrame]>>,
    warned: HashSet<String>,
    /// Classes and names that are no kind, as the map spells them.
    unknown_names: Vec<String>,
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
    fn finish(mut self, origin: (i32, i32)) -> Level {
        let vocabulary = self.lookup.vocabulary;
        let mut warnings = Vec::new();
        if self.painter.painted == 0 {
            warnings.extend(advice::nothing_collides(&self.map.layers, vocabulary));
        }
        let tile_size = whole_point(self.map.cell);
        let mut locations = Locations { path: self.source.path.as_str().into(), tile_size, ..Locations::default() };
        let placements = placements_of(&self.entities, &mut locations);
        self.context.inputs.kinds.insert(PLAYER.to_owned());
        if vocabulary.kinds.iter().any(|kind| kind == PLAYER) && !placements.iter().any(|each| &*each.kind == PLAYER) {
            warnings.push(advice::no_player(&self.unknown_names, vocabulary));
        }
        let (terrain, steps) = self.painter.build();
        warnings.extend(advice::hairline_steps(&steps, origin));
        // Added last, because the window shows only the last few warnings and these matter most.
        self.context.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(&self.source.path)));
        self.scenery.background = self.map.background;
        self.scenery.parallax_origin = self.map.parallax_origin;
        Level { terrain, placements, scenery: self.scenery, origin, locations }
    }

    fn add_tiles(&mut self, cells: &[MapCell], style: &LayerStyle, start: usize) -> Result<(), Diagnostic> {
        let (width, height) = (self.map.cell.0 as i32, self.map.cell.1 as i32);
        let origin = whole_point(style.offset);
        let (mut decals, mut grid) = (Vec::new(), SparseGrid::default());
        let painted_before = self.painter.painted;
        let mut stamps = FxHashMap::default();
        for &MapCell { column, row, gid } in cells {
            let stamp = match stamps.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(_) if self.painter.is_over_limit() => break,
                Entry::Vacant(unknown) => {
                    let Some(tile) = self.map.tilesets.tile(gid) else { continue };
                    unknown.insert(self.stamp(tile, style, start, &mut decals))
                }
            };
            let (left, top) = (origin.0 + column * width, origin.1 + row * height);
            self.painter.paint(&stamp.tracing, (left, top));
            if let Some(decal) = stamp.decal {
                grid.push(column, row, decal);
            }
            if let Some(kind) = stamp.kind.clone() {
                let corners = stamp.placed.corners.map(|(x, y)| (x + f64::from(left), y + f64::from(top)));
                let (tile, spot) = (Some(stamp.placed.tile.clone()), Spot::Tile(column, row));
                let entity = MapEntity { kind, corners, tile, object: None, spot };
                self.add_entity(entity, start)?;
            }
        }
        let grid = TileGrid { origin, cell_size: (width, height), backward: self.map.backward, decals, cells: grid };
        self.scenery.add_tiles(grid, self.parallax_of(style, painted_before));
        Ok(())
    }

    fn stamp(&mut self, tile: TileRef, style: &LayerStyle, start: usize, decals: &mut Vec<Decal>) -> Stamp {
        self.painter.work += STAMP_COST;
        let placed = PlacedTile::in_cell(tile, self.map.cell, self.context);
        let style = self.style_for(Some(&placed), style);
        let kind = self.kind_of(&[placed.class()], &style, start);
        let mut stamp = Stamp { placed, kind, tracing: Tracing::default(), decal: None };
        if stamp.kind.is_none() {
            stamp.tracing = stamp.placed.trace(&style, &mut self.painter);
            if style.visible {
                stamp.decal = Some(decals.len() as u32);
                decals.push(self.decal_of(&stamp.placed, style.tint_with(1.0), start));
            }
        }
        stamp
    }

    /// The layer's style, made to collide if the tile says so.
    fn style_for(&self, tile: Option<&PlacedTile>, style: &LayerStyle) -> LayerStyle {
        let collides = style.collides || self.tiles_decide && tile.is_some_and(PlacedTile::is_marked_solid);
        LayerStyle { collides, ..*style }
    }

    fn add_objects(
        &mut self,
        objects: &'a [MapObject],
        in_file_order: bool,
        style: &LayerStyle,
    ) -> Result<(), Diagnostic> {
        let painted_before = self.painter.painted;
        let mut decals = Vec::new();
        for object in objects {
            decals.extend(self.add_object(object, style)?.map(|decal| (object.position.1, decal)));
        }
        if !in_file_order {
            decals.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        self.scenery
            .add_loose(decals.into_iter().map(|(_, decal)| decal).collect(), self.parallax_of(style, painted_before));
        Ok(())
    }

    /// Gives its decal, if it is scenery.
    fn add_object(&mut self, object: &'a MapObject, style: &LayerStyle) -> Result<Option<Decal>, Diagnostic> {
        let placed = PlacedTile::of_object(object, style.offset, self.context);
        let mut style = self.style_for(placed.as_ref(), style);
        style.one_way |= is_one_way(&object.class, &object.properties, &style);
        if placed.is_none()
            && (style.collides || style.one_way)
            && let Some(contour) = Contour::of(object, style.offset)
        {
            let mut tracing = Tracing::default();
            self.painter.trace(&contour, style.one_way, &mut tracing);
            self.painter.paint(&tracing, (0, 0));
            return Ok(None);
        }
        let inherited = placed.as_ref().filter(|_| object.class.is_empty()).map(PlacedTile::class);
        if let Some(kind) = self.kind_of(&[inherited.unwrap_or(&object.class), &object.name], &style, object.start) {
            let own_box = || corners(object.size).map(placer(object, style.offset));
            let corners = placed.map_or_else(own_box, |placed| placed.corners);
            let (tile, spot) = (object.tile.clone(), Spot::Object { id: object.id, line: object.line });
            let entity = MapEntity { kind, corners, tile, object: Some((object, style.offset)), spot };
            self.add_entity(entity, object.start)?;
            return Ok(None);
        }
        let Some(placed) = placed else { return Ok(None) };
        let tracing = placed.trace(&style, &mut self.painter);
        self.painter.paint(&tracing, (0, 0));
        let is_shown = style.visible && object.visible;
        Ok(is_shown.then(|| self.decal_of(&placed, style.tint_with(object.opacity), object.start)))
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

    /// No parallax for a layer that added terrain: it must be drawn where it collides.
    fn parallax_of(&self, style: &LayerStyle, painted_before: usize) -> Parallax {
        if self.painter.painted > painted_before { LayerStyle::PLAIN.parallax } else { style.parallax }
    }

    fn add_image(&mut self, image: &MapImage, repeat: (bool, bool), style: &LayerStyle) {
        let picture = picture_to_draw(image, self.context).unwrap_or_else(|| self.placeholder.clone());
        let (left, top) = style.offset;
        let corners =
            corners((picture.width.into(), picture.height.into())).map(|(x, y)| whole_point((left + x, top + y)));
        let decal = Decal { frames: [DecalFrame::still(picture)].into(), corners, tint: style.tint_with(1.0) };
        self.scenery.add_image(decal, repeat, style.parallax);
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
            let (picture, source) = art_of(&tile.tileset, id, self.context).unwrap_or_else(|missing| {
                let name = &tile.tileset.name;
                if matches!(missing, MissingArt::Tile) && self.is_first_warning(format!("tileset {name}")) {
                    let warning = error_at(self.source, start, format!("the tileset `{name}` has no tile {id}"));
                    self.context.warnings.push(warning.into_warning().note("a placeholder is shown"));
                }
                (self.placeholder.clone(), self.placeholder.whole())
            });
            end += u64::from(milliseconds);
            frames.push(DecalFrame { picture, source, end });
        }
        frames.into()
    }

    /// The first of `names` that is a kind, or an alias of one. If none is, warns of the first that is not blank.
    fn kind_of(&mut self, names: &[&str], style: &LayerStyle, start: usize) -> Option<Rc<str>> {
        const MOST_UNKNOWN_NAMES: usize = 1000;
        let mut names = names.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        for name in names.clone() {
            let meant = self.lookup.unaliased(name);
            let is_new = self.context.inputs.kinds.insert(folded(meant));
            if let Some(kind) = self.lookup.kind(meant) {
                return Some(kind);
            } else if is_new && self.unknown_names.len() < MOST_UNKNOWN_NAMES {
                self.unknown_names.push(name.to_owned());
            }
        }
        let name = names.next().filter(|name| !(style.collides && name.eq_ignore_ascii_case(PLATFORM)))?;
        let meant = self.lookup.unaliased(name);
        if self.is_first_warning(format!("kind {}", folded(meant))) {
            let help = did_you_mean(meant, &self.lookup.vocabulary.kinds)
                .unwrap_or_else(|| format!("a kind is a script: add scripts/entities/{}.rhai", folded(meant)));
            let subject = if meant == name { "it".to_owned() } else { format!("its alias `{name}`") };
            let warning =
                error_at(self.source, start, format!("there is no kind `{meant}`, so {subject} makes no entity"));
            self.context.warnings.push(warning.into_warning().help(help));
            self.context.inputs.unknown_kinds.push(meant.to_owned());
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
    tile: Option<TileRef>,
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

    fn props(&self, ids: &HashMap<u32, usize>, path: &Rc<str>) -> LocatedProps {
        let of_tile = self.tile.iter().filter_map(TileRef::details).map(|details| &details.properties);
        let own = self.object.iter().map(|(object, _)| &object.properties);
        let mut props = to_props(of_tile.chain(own), ids);
        if let Some((object, offset)) = self.object
            && matches!(object.shape, ObjectShape::Polyline(_) | ObjectShape::Polygon(_))
            && let Some(contour) = Contour::of(object, offset)
        {
            let pair = |(x, y): Point| Prop::List([x, y].map(|value| Prop::Whole(whole(value).into())).into());
            props.retain(|((name, _), _)| !name.eq_ignore_ascii_case("path"));
            let points = Prop::List(contour.points.into_iter().map(pair).collect());
            props.push((("path".to_owned(), points), Location { path: path.clone(), spot: Spot::Line(object.line) }));
        }
        let (props, locations): (Vec<_>, Vec<_>) = props.into_iter().unzip();
        (props.into(), locations.into())
    }
}

/// Props are made last, as an object may refer to a later one.
fn placements_of(entities: &[MapEntity], locations: &mut Locations) -> Vec<Placement> {
    let objects = entities.iter().enumerate().filter_map(|(index, entity)| Some((entity.object?.0.id, index)));
    // 0 is Tiled's reference to nothing.
    let ids: HashMap<u32, usize> = objects.filter(|&(id, _)| id != 0).collect();
    let mut of_tile = HashMap::new();
    let place = |entity: &MapEntity| {
        let path = locations.path.clone();
        let (props, prop_locations) = match &entity.tile {
            Some(tile) if entity.object.is_none_or(|(object, _)| object.properties.is_empty()) => {
                of_tile.entry(tile.identity()).or_insert_with(|| entity.props(&ids, &path)).clone()
            }
            _ => entity.props(&ids, &path),
        };
        locations.placements.push((Location { path, spot: entity.spot }, prop_locations));
        let ((x, y), size) = entity.body();
        Placement { kind: entity.kind.clone(), x, y, size, props }
    };
    entities.iter().map(place).collect()
}
