//! Keeps a game's saves in the browser's storage.

use std::time::Duration;

use super::browser;
use crate::sim::saves::{decode, encode_within_limit, is_newer};
use crate::world::Memory;

/// Between tries, while storage refuses.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct SaveFile {
    /// `None` if what is there must be left alone.
    key: Option<String>,
    latest: Memory,
    is_changed: bool,
    /// While writes are failing.
    next_try: Option<Duration>,
}

/// Players' saves are found by this key, so it must never change.
pub fn user_saves_path(save_name: &str) -> Option<String> {
    Some(format!("pixelstep saves: {save_name}"))
}

impl SaveFile {
    /// Also gives the saves under that key, and a notice if they could not be used.
    pub fn open(key: String) -> (SaveFile, Memory, Option<String>) {
        let mut file = SaveFile { key: None, latest: Memory::new(), is_changed: false, next_try: None };
        let mut notice = None;
        if let Some(bytes) = browser::stored(&key) {
            match decode(&bytes) {
                Ok(saves) => file.latest = saves,
                Err(cause) if is_newer(&bytes) || !set_aside(&key, &bytes) => {
                    let notice = format!("cannot read the saves, so they are left alone and nothing is saved: {cause}");
                    return (file, Memory::new(), Some(notice));
                }
                Err(cause) => notice = Some(format!("the saves were damaged, and are set aside: {cause}")),
            }
        }
        file.key = Some(key);
        let saves = file.latest.clone();
        (file, saves, notice)
    }

    pub fn keep(&mut self, saves: &Memory) {
        self.is_changed = self.is_changed || self.latest != *saves;
        self.latest = saves.clone();
    }

    /// Writes any change, so call it each frame: a tab can close with no warning. Says once that writes are failing.
    pub fn poll(&mut self) -> Option<String> {
        let key = self.key.as_ref().filter(|_| self.is_changed)?;
        if self.next_try.is_some_and(|time| browser::clock() < time) {
            return None;
        }
        if encode_within_limit(&self.latest).is_some_and(|text| browser::try_store(key, text.as_bytes())) {
            self.is_changed = false;
            self.next_try = None;
            return None;
        }
        let was_working = self.next_try.replace(browser::clock() + PATIENCE).is_none();
        was_working.then(|| "cannot save: the browser's storage is refused or full".to_owned())
    }

    pub fn finish(mut self) {
        self.poll();
    }
}

fn set_aside(key: &str, bytes: &[u8]) -> bool {
    let mut places = (1..).map(|number| format!("damaged-{number} {key}"));
    let place = places.find(|place| browser::stored(place).is_none_or(|other| other == bytes));
    place.is_some_and(|place| browser::try_store(&place, bytes))
}
