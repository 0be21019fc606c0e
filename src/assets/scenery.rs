//! What a map shows besides its entities.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Picture;
use crate::physics::Rect;

/// Part of a picture, drawn somewhere in the level.
#[derive(Clone, Debug)]
pub struct Piece {
    pub picture: Rc<Picture>,
    /// The pixels of `picture` to draw.
    pub source: Rect,
    /// Where the source's top left, top right, bottom right and bottom left corners go, in level
    /// pixels. This covers any flip, stretch and rotation.
    pub corners: [(f32, f32); 4],
    /// RGBA, multiplied in.
    pub tint: [u8; 4],
}

impl Piece {
    /// The pixels that it can touch.
    fn bounds(&self) -> Rect {
        let [a, b, c, d] = self
            .corners
            .map(|(x, y)| Rect::new(x.floor() as i32, y.floor() as i32, x.ceil() as i32 - 1, y.ceil() as i32 - 1));
        a.union(b).union(c).union(d)
    }

    fn moved(&self, dx: i32, dy: i32) -> Piece {
        Piece { corners: self.corners.map(|(x, y)| (x + dx as f32, y + dy as f32)), ..self.clone() }
    }
}

#[derive(Debug, Default)]
pub struct Scenery {
    pub background: Option<[u8; 4]>,
    layers: Vec<Layer>,
}

#[derive(Debug)]
enum Layer {
    /// `reach` covers all of the grid's stamps.
    Tiles {
        grid: TileGrid,
        reach: Rect,
    },
    /// Each piece is listed in the squares that it touches, unless it is `large`.
    Loose {
        pieces: Vec<Piece>,
        squares: Cells,
        large: Vec<u32>,
    },
    Image {
        piece: Piece,
        repeat: (bool, bool),
    },
}

/// The side of the squares by which loose pieces are found, in pixels.
const SQUARE: i32 = 256;

impl Scenery {
    /// Whether there is nothing to show, so that the terrain itself must be drawn.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Visits the pieces that reach into `view`, back to front.
    pub fn each_in_view(&self, view: Rect, _tick: u64, mut visit: impl FnMut(&Piece)) {
        let mut offer = |piece: &Piece| {
            if piece.bounds().overlaps(view) {
                visit(piece);
            }
        };
        for layer in &self.layers {
            match layer {
                Layer::Tiles { grid, reach } => {
                    let ((left, top), (width, height)) = (grid.origin, grid.cell_size);
                    let near = Rect::new(
                        (view.left - left - reach.right).div_euclid(width),
                        (view.top - top - reach.bottom).div_euclid(height),
                        (view.right - left - reach.left).div_euclid(width),
                        (view.bottom - top - reach.top).div_euclid(height),
                    );
                    grid.cells.each_within(near, grid.backward, |column, row, stamp| {
                        offer(&grid.stamps[stamp as usize].moved(left + column * width, top + row * height));
                    });
                }
                Layer::Loose { pieces, squares, large } => {
                    let mut near = large.clone();
                    squares.each_within(squares_under(view), (false, false), |_, _, index| near.push(index));
                    near.sort_unstable();
                    near.dedup();
                    near.into_iter().for_each(|index| offer(&pieces[index as usize]));
                }
                Layer::Image { piece, repeat } => {
                    let first = piece.bounds();
                    for dy in copies(repeat.1, (first.top, first.bottom), (view.top, view.bottom)) {
                        for dx in copies(repeat.0, (first.left, first.right), (view.left, view.right)) {
                            offer(&piece.moved(dx, dy));
                        }
                    }
                }
            }
        }
    }

    pub(super) fn add_tiles(&mut self, grid: TileGrid) {
        if let Some(reach) = grid.stamps.iter().map(Piece::bounds).reduce(Rect::union) {
            self.layers.push(Layer::Tiles { grid, reach });
        }
    }

    /// `pieces` go from back to front.
    pub(super) fn add_loose(&mut self, pieces: Vec<Piece>) {
        const MOST_SQUARES: i32 = 64;
        let (mut squares, mut large) = (Cells::default(), Vec::new());
        for (index, piece) in (0..).zip(&pieces) {
            let Rect { left, top, right, bottom } = squares_under(piece.bounds());
            if (right - left + 1).saturating_mul(bottom - top + 1) > MOST_SQUARES {
                large.push(index);
            } else {
                (top..=bottom).for_each(|row| (left..=right).for_each(|column| squares.push(column, row, index)));
            }
        }
        squares.0.values_mut().for_each(|row| row.sort_unstable());
        if !pieces.is_empty() {
            self.layers.push(Layer::Loose { pieces, squares, large });
        }
    }

    /// `repeat` is across, and down.
    pub(super) fn add_image(&mut self, piece: Piece, repeat: (bool, bool)) {
        self.layers.push(Layer::Image { piece, repeat });
    }
}

fn squares_under(area: Rect) -> Rect {
    let square = |pixel: i32| pixel.div_euclid(SQUARE);
    Rect::new(square(area.left), square(area.top), square(area.right), square(area.bottom))
}

/// Along one axis, the offsets at which an image that covers `first` is drawn.
fn copies(repeats: bool, first: (i32, i32), view: (i32, i32)) -> impl Iterator<Item = i32> {
    let length = (first.1 - first.0 + 1).max(1);
    let copy_at = |pixel: i32| if repeats { (pixel - first.0).div_euclid(length) } else { 0 };
    (copy_at(view.0)..=copy_at(view.1)).map(move |copy| copy * length)
}

/// A tile layer, at eight bytes for each tile that is not empty.
#[derive(Debug)]
pub(super) struct TileGrid {
    /// The top left pixel of column 0, row 0.
    pub origin: (i32, i32),
    pub cell_size: (i32, i32),
    /// Whether tiles are drawn from the right; from the bottom.
    pub backward: (bool, bool),
    /// Each different tile, placed as for a cell whose top left is (0, 0).
    pub stamps: Vec<Piece>,
    /// Indices into `stamps`.
    pub cells: Cells,
}

/// A sparse grid: by row, then as `(column, value)` in order of column.
#[derive(Debug, Default)]
pub(super) struct Cells(BTreeMap<i32, Vec<(i32, u32)>>);

impl Cells {
    pub fn push(&mut self, column: i32, row: i32, value: u32) {
        self.0.entry(row).or_default().push((column, value));
    }

    fn each_within(&self, area: Rect, backward: (bool, bool), mut visit: impl FnMut(i32, i32, u32)) {
        if area.left > area.right || area.top > area.bottom {
            return;
        }
        for (&row, cells) in directed(self.0.range(area.top..=area.bottom), backward.1) {
            let start = cells.partition_point(|&(column, _)| column < area.left);
            let end = cells.partition_point(|&(column, _)| column <= area.right);
            directed(cells[start..end].iter(), backward.0).for_each(|&(column, value)| visit(column, row, value));
        }
    }
}

fn directed<I: DoubleEndedIterator>(mut items: I, backward: bool) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(move || if backward { items.next_back() } else { items.next() })
}
