//! The model of editing a text level: a rectangle of characters, which the file and the game must both agree with.

use std::fs;

use pixelstep::internals::assets::Target;
use pixelstep::internals::files::Source;
use pixelstep::internals::platform::Folder;
use pixelstep::internals::tools::{Brush, Gesture, Line, Request, Session, Tile, Wanted, tiles_along};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{Desk, LEVEL, Scene, encode, render, seeded};

const LEGEND: &str = "; Café, with a comment\nc = coin   worth=2\n\nb  =  bat\n";

/// Dots for blanks, and all rows of one length.
#[derive(Clone, Debug, PartialEq)]
struct Plain(Vec<Vec<char>>);

impl Plain {
    fn of(text: &str) -> Plain {
        let grid = text.split_once("---\n").unwrap().1.lines().map(str::trim_end);
        let width = grid.clone().map(str::len).max().unwrap();
        Plain(grid.map(|row| format!("{row:width$}").replace(' ', ".").chars().collect()).collect())
    }

    fn at(&self, (column, row): Tile) -> char {
        *self.0.get(row as usize).and_then(|row| row.get(column as usize)).unwrap_or(&'.')
    }

    fn tiles_with(&self, characters: &str) -> Vec<Tile> {
        let tiles =
            (0..self.0.len()).flat_map(|row| (0..self.0[0].len()).map(move |column| (column as i32, row as i32)));
        tiles.filter(|&tile| characters.contains(self.at(tile))).collect()
    }

    fn paint(&mut self, tiles: &[Tile], character: char) {
        let (mut left, mut top) = (0, 0);
        for &(column, row) in tiles {
            if self.at((column + left, row + top)) == character {
                continue;
            }
            while column + left < 0 {
                self.0.iter_mut().for_each(|row| row.insert(0, '.'));
                left += 1;
            }
            while row + top < 0 {
                self.0.insert(0, vec!['.'; self.0[0].len()]);
                top += 1;
            }
            let (column, row) = ((column + left) as usize, (row + top) as usize);
            let width = self.0[0].len().max(column + 1);
            self.0.resize(self.0.len().max(row + 1), Vec::new());
            self.0.iter_mut().for_each(|row| row.resize(width, '.'));
            self.0[row][column] = character;
        }
    }

    fn apply(&mut self, gesture: &Gesture) {
        let (width, height) = (self.0[0].len() as i32, self.0.len() as i32);
        match *gesture {
            Gesture::Paint(Brush::Eraser, ref tiles) => self.paint(tiles, '.'),
            Gesture::Paint(Brush::Character(character), ref tiles) => self.paint(tiles, character),
            Gesture::Paint(Brush::Kind(_), ref tiles) => self.paint(tiles, 'g'),
            Gesture::Move(Target::Tile(column, row), (dx, dy)) => {
                let (letter, to) = (self.at((column, row)), (column + dx / 16, row + dy / 16));
                if self.at(to) == '.' {
                    self.paint(&[(column, row)], '.');
                    self.paint(&[to], letter);
                }
            }
            Gesture::Insert(Line::Column(at)) if (0..width).contains(&at) => {
                let copy = |old| if "#=/".contains(old) { old } else { '.' };
                self.0.iter_mut().for_each(|row| row.insert(at as usize, copy(row[at as usize])));
            }
            Gesture::Insert(Line::Row(at)) if (0..height).contains(&at) => {
                let copy = self.0[at as usize].iter().map(|&old| if old == '#' { old } else { '.' }).collect();
                self.0.insert(at as usize, copy);
            }
            Gesture::Delete(Line::Column(at)) if (0..width).contains(&at) && width > 1 => {
                self.0.iter_mut().for_each(|row| _ = row.remove(at as usize));
            }
            Gesture::Delete(Line::Row(at)) if (0..height).contains(&at) && height > 1 => _ = self.0.remove(at as usize),
            _ => {}
        }
    }
}

#[derive(Clone, Debug)]
enum Step {
    Gesture(Gesture),
    /// One of the placements, by that many tiles.
    Move(Index, Tile),
    /// Another program saves this grid: before a stroke, or in the middle of it and unnoticed.
    Save(String, Option<Gesture>),
    Undo,
    Redo,
    Play,
}

fn grid() -> impl Strategy<Value = String> {
    (vec("[ #=/cb]{0,7}[#cb.] {0,2}", 1..5), any::<bool>(), select(&["", "\n"][..]))
        .prop_map(|(rows, has_dots, end)| rows.join("\n").replace(' ', if has_dots { "." } else { " " }) + end)
}

fn stroke() -> impl Strategy<Value = Gesture> {
    let tile = || (-2..10, -2..7);
    let brushes =
        "#=/cb".chars().map(Brush::Character).chain([Brush::Eraser, Brush::Eraser, Brush::Kind("gem".into())]);
    (select(brushes.collect::<Vec<_>>()), tile(), tile())
        .prop_map(|(brush, from, to)| Gesture::Paint(brush, [from].into_iter().chain(tiles_along(from, to)).collect()))
}

fn step() -> impl Strategy<Value = Step> {
    let line = || prop_oneof![(-1..9).prop_map(Line::Column), (-1..6).prop_map(Line::Row)];
    prop_oneof![
        4 => stroke().prop_map(Step::Gesture),
        2 => line().prop_map(|line| Step::Gesture(Gesture::Insert(line))),
        3 => line().prop_map(|line| Step::Gesture(Gesture::Delete(line))),
        2 => (any::<Index>(), (-3..4, -3..4)).prop_map(|(index, by)| Step::Move(index, by)),
        2 => (grid(), prop::option::of(stroke())).prop_map(|(grid, stroke)| Step::Save(grid, stroke)),
        2 => Just(Step::Undo),
        2 => Just(Step::Redo),
        1 => Just(Step::Play),
    ]
}

/// The terrain, and where everything is.
fn seen_in(session: &Session) -> (Vec<String>, Vec<String>) {
    let world = &session.shown().unwrap().world;
    let terrain = world.terrain();
    let row = |y| (0..terrain.width()).step_by(4).map(|x| format!("{:?}", terrain.at(x, y))).collect();
    let entity = |&slot: &usize| format!("{} {:?}", world.entity(slot).kind, world.space.body(slot).shape);
    let mut entities: Vec<String> = world.order().iter().map(entity).collect();
    entities.sort();
    ((0..terrain.height()).step_by(8).map(row).collect(), entities)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_file_and_the_game_follow_a_plain_grid_and_undoing_all_gives_the_first_bytes(
        first in grid(), steps in vec(step(), 1..14), line_end in select(&["\n", "\r\n"][..]), encoding in 0..5_usize,
    ) {
        let saved = |text: &str| encode(&text.replace('\n', line_end), encoding);
        let level = |grid: &str| saved(&format!("{LEGEND}---\n{grid}"));
        let mut scene = ["coin", "bat", "gem"].iter().fold(Scene::bare(""), |scene, kind| scene.kind(kind, ""));
        scene.files.insert(LEVEL, level(&first));
        let mut desk = Desk::open(&scene);
        let path = desk.path(LEVEL);
        let (on_disk, text_of) = (|| fs::read(&path).unwrap(), |bytes: &[u8]| Source::decode(LEVEL, bytes).text.to_string());
        let (mut versions, mut shown) = (vec![on_disk()], 0);
        desk.perform(Request::Pause(true));

        for step in steps {
            let mut plain = Plain::of(&text_of(&versions[shown]));
            let mut written = Vec::new();
            match step {
                Step::Gesture(gesture) => {
                    plain.apply(&gesture);
                    desk.edit(gesture);
                }
                Step::Move(index, (across, down)) => {
                    let placed = plain.tiles_with("cbg");
                    let Some(&(column, row)) = placed.get(index.index(placed.len().max(1))) else { continue };
                    let gesture = Gesture::Move(Target::Tile(column, row), (across * 16, down * 16));
                    plain.apply(&gesture);
                    desk.edit(gesture);
                }
                Step::Save(grid, stroke) => {
                    written.push(level(&grid));
                    plain = Plain::of(&text_of(&written[0]));
                    if let Some(stroke) = stroke {
                        plain.apply(&stroke);
                        desk.perform(Request::Edit(stroke));
                        fs::write(&path, &written[0]).unwrap();
                        desk.perform(Request::LetGo);
                    } else {
                        desk.save(LEVEL, &written[0]);
                    }
                }
                Step::Undo | Step::Redo => {
                    let is_undo = matches!(step, Step::Undo);
                    desk.perform(if is_undo { Request::Undo } else { Request::Redo });
                    shown = if is_undo { shown.saturating_sub(1) } else { (shown + 1).min(versions.len() - 1) };
                    prop_assert_eq!(&on_disk(), &versions[shown]);
                    plain = Plain::of(&text_of(&versions[shown]));
                }
                Step::Play => desk.play(&[(2, "")]),
            }
            desk.update(Wanted::Nothing);
            for bytes in written.into_iter().chain([on_disk()]) {
                if bytes != versions[shown] {
                    shown += 1;
                    versions.splice(shown.., [bytes]);
                }
            }

            let text = text_of(&on_disk());
            prop_assert_eq!(Plain::of(&text), plain, "in\n{}", text);
            prop_assert!(text.replace("g = gem\n", "").starts_with(&format!("{LEGEND}---\n")), "{}", text);
            prop_assert_eq!(saved(&text), on_disk());
            let fresh = Session::open(Folder::new(desk.folder.path()).scan(), scene.options.clone());
            prop_assert_eq!([&fresh.reloader.errors[..], &desk.session.reloader.errors].map(render), ["", ""]);
            prop_assert!(seen_in(&desk.session) == seen_in(&fresh), "{:?}\nin\n{}", seen_in(&desk.session).1, text);
        }
        (0..shown).for_each(|_| desk.perform(Request::Undo));
        prop_assert_eq!((on_disk(), desk.history.can_undo()), (level(&first), false));
    }
}
