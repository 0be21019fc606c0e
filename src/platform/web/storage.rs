//! The entry of the browser's storage that holds a game's saves. It has the methods of the desktop's `storage.rs`.

use std::io;
use std::time::Duration;

use super::browser;

/// Between tries, while the browser refuses. Otherwise nothing waits, as a tab can close with no warning.
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub type Place = String;

pub struct Storage {
    key: String,
    /// By the page's clock.
    next_write: Duration,
    /// Whether the last write worked, until that is taken.
    was_stored: Option<bool>,
}

impl Storage {
    pub fn open(key: String) -> Storage {
        Storage { key, next_write: Duration::ZERO, was_stored: None }
    }

    pub fn name(&self) -> String {
        "the browser's storage".to_owned()
    }

    pub fn read(&self, _most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
        Ok(browser::stored(&self.key))
    }

    pub fn set_aside(&self, contents: &[u8]) -> Option<String> {
        let mut keys = (1..).map(|number| format!("damaged-{number} {}", self.key));
        let aside = keys.find(|key| browser::stored(key).is_none_or(|other| other == contents));
        aside.filter(|key| browser::try_store(key, contents))
    }

    pub fn start_write(&mut self, text: String) {
        self.was_stored = Some(browser::try_store(&self.key, text.as_bytes()));
        if self.was_stored == Some(false) {
            self.next_write = browser::clock() + RETRY_AFTER;
        }
    }

    pub fn is_ready(&self) -> bool {
        browser::clock() >= self.next_write
    }

    pub fn await_write(&mut self) -> Option<io::Result<()>> {
        Some(if self.was_stored.take()? { Ok(()) } else { Err(io::Error::other("it is refused or full")) })
    }
}

/// Players' saves are found by this key, so it must never change.
pub fn user_saves_path(save_name: &str) -> Option<String> {
    Some(format!("pixelstep saves: {save_name}"))
}
