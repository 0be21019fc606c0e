//! One-ways that lean. They are painted as stairs: level treads, each one pixel above the last.
//! A box rests on the highest tread under it, and steps up when it walks into the next.

use super::geometry::Rect;

/// The first pixel of each tread, for a walk up to the left and for one up to the right.
#[derive(Debug, Default, PartialEq)]
pub struct Stairs {
    /// Each as row, direction and column, in that order.
    edges: Vec<(i32, i32, i32)>,
}

impl Stairs {
    /// `ends` lists each `(x, y, dir)` where a one-way may end in direction `dir`.
    pub fn find(ends: impl Iterator<Item = (i32, i32, i32)>, is_one_way: impl Fn(i32, i32) -> bool) -> Stairs {
        let mut edges = Vec::new();
        for (x, y, dir) in ends {
            if !is_one_way(x + dir, y) && is_one_way(x + dir, y - 1) && !is_one_way(x, y - 1) {
                let mut start = x;
                while is_one_way(start - dir, y) {
                    start -= dir;
                }
                edges.extend([(y, dir, start), (y - 1, dir, x + dir)]);
            }
        }
        edges.sort_unstable();
        edges.dedup();
        Stairs { edges }
    }

    /// The column and row of each edge.
    pub fn edges(&self) -> impl Iterator<Item = (i32, i32)> {
        self.edges.iter().map(|&(y, _, x)| (x, y))
    }

    /// Whether the bottom row of `area` holds the edge of a tread that leads up in direction `dir`.
    #[inline]
    pub fn rise_in(&self, area: Rect, dir: i32) -> bool {
        let next = self.edges.partition_point(|&edge| edge < (area.bottom, dir, area.left));
        self.edges.get(next).is_some_and(|&edge| edge <= (area.bottom, dir, area.right))
    }
}
