//! The entry of the browser's storage that holds a game's saves. It has the methods of the desktop's `storage.rs`.

use std::io;
use std::time::Duration;

use super::browser;
use crate::sim::saves::encode;
use crate::world::Memory;

/// Between tries, while the browser refuses. Otherwise nothing waits, as a tab can close with no warning.
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub type Place = String;

pub struct Storage {
    key: String,
    /// By the page's clock.
    next_write: Duration,
    /// Of the last write, until it is taken.
    result: Option<io::Result<()>>,
}

impl Storage {
    pub fn open(key: String) -> Storage {
        Storage { key, next_write: Duration::ZERO, result: None }
    }

    pub fn name(&self) -> String {
        "the browser's storage".to_owned()
    }

    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        Ok(browser::stored(&self.key))
    }

    pub fn set_aside(&self, contents: &[u8]) -> Option<String> {
        let mut keys = (1..).map(|number| format!("damaged-{number} {}", self.key));
        let aside = keys.find(|key| browser::stored(key).is_none_or(|other| other == contents));
        aside
            .filter(|key| browser::try_store(key, contents).is_ok())
            .inspect(|_| _ = browser::try_store(&self.key, encode(&Memory::new()).as_bytes()))
    }

    pub fn start_write(&mut self, update: impl FnOnce(Option<&[u8]>) -> io::Result<String>) {
        let text = update(browser::stored(&self.key).as_deref());
        let result = text.and_then(|text| browser::try_store(&self.key, text.as_bytes()));
        self.result = Some(result.inspect_err(|_| self.next_write = browser::clock() + RETRY_AFTER));
    }

    pub fn is_ready(&self) -> bool {
        browser::clock() >= self.next_write
    }

    pub fn await_write(&mut self) -> Option<io::Result<()>> {
        self.result.take()
    }
}

/// Players' saves are found by this key, so it must never change.
pub fn user_saves_path(save_name: &str) -> Option<String> {
    Some(format!("pixelstep saves: {save_name}"))
}
