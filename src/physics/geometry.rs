//! Boxes in whole pixels; y grows downward.

/// The longest side of a level, in pixels.
pub const MAX_LEVEL_SIDE: i32 = 65_536;
/// The longest side of a body, in pixels.
pub const MAX_BODY_SIDE: i32 = 4_096;
/// The largest position, distance or speed, in pixels. Sums of a few still fit an `i32`.
pub const MAX_DISTANCE: i32 = 100_000_000;

/// A box whose four edges are all inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    #[inline]
    pub fn new(left: i32, top: i32, right: i32, bottom: i32) -> Rect {
        Rect { left, top, right, bottom }
    }

    #[inline]
    pub fn sized(left: i32, top: i32, width: i32, height: i32) -> Rect {
        Rect::new(left, top, left + width - 1, top + height - 1)
    }

    #[inline]
    pub fn pixel(x: i32, y: i32) -> Rect {
        Rect::new(x, y, x, y)
    }

    pub fn width(self) -> i32 {
        self.right - self.left + 1
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top + 1
    }

    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Rect {
        Rect::new(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)
    }

    /// With `margin` more on every side.
    pub fn grown(self, margin: i32) -> Rect {
        Rect::new(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)
    }

    #[inline]
    pub fn overlaps(self, other: Rect) -> bool {
        self.shares_columns(other) && self.top <= other.bottom && other.top <= self.bottom
    }

    #[inline]
    pub fn shares_columns(self, other: Rect) -> bool {
        self.left <= other.right && other.left <= self.right
    }

    #[inline]
    pub fn union(self, other: Rect) -> Rect {
        Rect::new(
            self.left.min(other.left),
            self.top.min(other.top),
            self.right.max(other.right),
            self.bottom.max(other.bottom),
        )
    }

    /// All that the box covers on its way to that offset.
    #[inline]
    pub fn swept(self, dx: i32, dy: i32) -> Rect {
        Rect::new(self.left + dx.min(0), self.top + dy.min(0), self.right + dx.max(0), self.bottom + dy.max(0))
    }

    /// Row `y` across this box's columns.
    #[inline]
    pub fn row(self, y: i32) -> Rect {
        Rect { top: y, bottom: y, ..self }
    }

    /// The shortest straight move that parts the two boxes; 0 or less if they are apart.
    pub fn depth_in(self, other: Rect) -> i32 {
        let across = (self.right - other.left).min(other.right - self.left);
        let down = (self.bottom - other.top).min(other.bottom - self.top);
        across.min(down) + 1
    }
}

/// Where a body is. `(x, y)` is its foot: the centre column and the row just under the box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

impl Shape {
    #[inline]
    pub fn rect(self) -> Rect {
        Rect::sized(self.x - (self.w >> 1), self.y - self.h, self.w, self.h)
    }

    #[inline]
    pub fn offset(self, dx: i32, dy: i32) -> Shape {
        Shape { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// The row that the body stands on.
    #[inline]
    pub fn floor(self) -> Rect {
        self.rect().row(self.y)
    }
}
