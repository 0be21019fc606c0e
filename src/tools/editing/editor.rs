//! Makes a gesture into a change to the file of the level that is shown. The reload does the rest.

use super::gesture::Gesture;
use super::history::History;
use super::map_edit::edit_map;
use super::text_edit::{TextEdit, edit_text};
use crate::assets::fingerprint_of;
use crate::files::{Files, Source, splice_encoded};
use crate::tools::live::reloader::Texts;
use crate::tools::live::session::Session;

/// Puts it in use, in place of its earlier form, until the history lets go of it.
pub fn edit_level(session: &mut Session, history: &mut History, gesture: Gesture) {
    let (Some(shown), Some(game)) = (session.shown(), &session.game) else { return };
    let (level, lineages, what) = (shown.world.level.clone(), game.lineages.clone(), gesture.describe());
    let change = move |files: &Files| {
        let bytes = files.bytes(&level.path)?;
        let source = Source::decode(&level.path, &bytes);
        let edited = if level.first_row.is_some() {
            let TextEdit { splices, places, size } = edit_text(&source, level.tile_size.0, &gesture)?;
            let edited = splice_encoded(&bytes, splices);
            let fingerprints =
                [&source, &Source::decode(&level.path, &edited)].map(|source| fingerprint_of(&source.text));
            lineages.borrow_mut().note(fingerprints, &places, size);
            edited
        } else {
            splice_encoded(&bytes, edit_map(&source, &gesture)?)
        };
        Ok(Texts::from([(level.path.to_string(), edited.into())]))
    };
    history.drag(session, what, Box::new(change));
}
