//! Where a state's hook has stopped at a `wait`. It is plain data, so it is copied with the world.

use std::rc::Rc;

use super::stored::Stored;
use super::value::Handle;

#[derive(Clone, Debug)]
pub struct Waiting {
    /// The entity's turns until the hook goes on, counting that one.
    pub ticks_left: u32,
    /// From the function with the `wait`, out to the hook.
    pub frames: Rc<Vec<Frame>>,
}

/// One function that is under way.
#[derive(Clone, Debug)]
pub struct Frame {
    /// Which of its calls that wait it is at.
    pub call: usize,
    pub this: Option<Handle>,
    /// In the order that they were declared.
    pub variables: Vec<Stored>,
    /// What is left of each `for` that it is in, from the outermost.
    pub loops: Vec<Items>,
}

#[derive(Clone, Debug)]
pub struct Items {
    pub taken: i64,
    pub source: ItemSource,
}

#[derive(Clone, Debug)]
pub enum ItemSource {
    /// The first and the last.
    Range(i64, i64),
    Array(Stored),
}

impl Waiting {
    /// Swaps each entity that it holds for another, or for nothing.
    pub(super) fn replace_handles(&mut self, replace: &impl Fn(Handle) -> Option<Handle>) {
        for frame in Rc::make_mut(&mut self.frames) {
            frame.this = frame.this.and_then(replace);
            frame.variables.iter_mut().for_each(|value| value.replace_handles(replace));
            for items in &mut frame.loops {
                if let ItemSource::Array(array) = &mut items.source {
                    array.replace_handles(replace);
                }
            }
        }
    }
}
