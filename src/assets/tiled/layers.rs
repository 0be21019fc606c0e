//! A map's layers as a flat list, each with what it inherits from its groups.

use ::tiled::{ChunkData, Color, Layer, LayerTile, LayerType, Map, TileLayer};

use super::props::is_true;

const COLLIDING_NAMES: [&str; 3] = ["walls", "collision", "collisions"];

#[derive(Clone, Copy)]
pub struct Style {
    /// In pixels.
    pub offset: (f64, f64),
    /// RGBA from 0 to 1, opacity included.
    pub tint: [f32; 4],
    pub visible: bool,
    pub collides: bool,
    pub one_way: bool,
}

impl Style {
    fn inside(self, layer: &Layer) -> Style {
        let own = layer.tint_color.map_or([255; 4], rgba);
        let mut tint: [f32; 4] = std::array::from_fn(|channel| self.tint[channel] * f32::from(own[channel]) / 255.0);
        tint[3] *= layer.opacity;
        let named = COLLIDING_NAMES.iter().any(|name| layer.name.trim().eq_ignore_ascii_case(name));
        Style {
            offset: (self.offset.0 + f64::from(layer.offset_x), self.offset.1 + f64::from(layer.offset_y)),
            tint,
            visible: self.visible && layer.visible,
            collides: self.collides || named || is_true(&layer.properties, "solid"),
            one_way: self.one_way || is_true(&layer.properties, "oneway"),
        }
    }

    /// The tint of something in the layer that has an opacity of its own.
    pub fn tint_with(&self, opacity: f32) -> [u8; 4] {
        let [red, green, blue, alpha] = self.tint;
        [red, green, blue, alpha * opacity].map(|channel| (channel * 255.0).round() as u8)
    }
}

pub fn rgba(color: Color) -> [u8; 4] {
    [color.red, color.green, color.blue, color.alpha]
}

/// Back to front, without the groups.
pub fn flatten(map: &Map) -> Vec<(Layer<'_>, Style)> {
    fn add<'a>(layer: Layer<'a>, outer: Style, list: &mut Vec<(Layer<'a>, Style)>) {
        let style = outer.inside(&layer);
        match layer.layer_type() {
            LayerType::Group(group) => group.layers().for_each(|inner| add(inner, style, list)),
            _ => list.push((layer, style)),
        }
    }
    let plain = Style { offset: (0.0, 0.0), tint: [1.0; 4], visible: true, collides: false, one_way: false };
    let mut list = Vec::new();
    map.layers().for_each(|layer| add(layer, plain, &mut list));
    list
}

/// The layer's tiles in reading order, each after its column and row.
pub fn tiles<'a>(layer: &TileLayer<'a>) -> impl Iterator<Item = (i32, i32, LayerTile<'a>)> {
    // Stretches of a row that may hold tiles: the row, the first column and the length.
    let mut stretches: Vec<(i32, i32, i32)> = match layer {
        TileLayer::Finite(finite) => (0..finite.height() as i32).map(|row| (row, 0, finite.width() as i32)).collect(),
        TileLayer::Infinite(infinite) => {
            let (width, height) = (ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
            let rows = |(x, y): (i32, i32)| (0..height).map(move |row| (y * height + row, x * width, width));
            infinite.chunks().flat_map(|(position, _)| rows(position)).collect()
        }
    };
    stretches.sort_unstable();
    stretches.into_iter().flat_map(move |(row, first, length)| {
        (first..first + length).filter_map(move |column| Some((column, row, layer.get_tile(column, row)?)))
    })
}
