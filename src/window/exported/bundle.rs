//! All of a game, as one run of bytes. Only the build that wrote it ever reads it, so it needs no version.

use std::rc::Rc;

use crate::content::{Content, Overrides};
use crate::files::{Diagnostic, Files};
use crate::script::Host;

pub struct Bundle {
    /// What its saves are kept under.
    pub save_name: String,
    pub overrides: Overrides,
    pub files: Files,
}

impl Bundle {
    /// Each part follows its length: the name, the overrides as JSON, then each path and its file.
    pub fn encode(&self) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        let mut put = |part: &[u8]| {
            bytes.extend((part.len() as u32).to_le_bytes());
            bytes.extend(part);
        };
        put(self.save_name.as_bytes());
        put(serde_json::json!(self.overrides).to_string().as_bytes());
        for path in self.files.under("") {
            put(path.as_bytes());
            put(&self.files.bytes(path)?);
        }
        Ok(bytes)
    }

    pub fn decode(bytes: &[u8]) -> Result<Bundle, Diagnostic> {
        Bundle::read(bytes).ok_or_else(|| Diagnostic::error("this copy of the game is damaged; download it again"))
    }

    fn read(mut rest: &[u8]) -> Option<Bundle> {
        let save_name = str::from_utf8(take_part(&mut rest)?).ok()?.to_owned();
        let overrides = serde_json::from_slice(take_part(&mut rest)?).ok()?;
        let mut files = Files::default();
        while !rest.is_empty() {
            let path = str::from_utf8(take_part(&mut rest)?).ok()?;
            files.insert(path, take_part(&mut rest)?);
        }
        Some(Bundle { save_name, overrides, files })
    }

    pub fn load(&self, host: &Host) -> Result<Rc<Content>, Vec<Diagnostic>> {
        Content::load(host, self.files.clone(), &self.overrides, &Content::default()).map(Rc::new)
    }
}

fn take_part<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
    rest.split_off(..length as usize)
}
