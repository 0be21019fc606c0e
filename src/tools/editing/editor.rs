//! Makes a gesture into a change to the file of the level that is shown. The reload does the rest.

use super::gesture::Gesture;
use super::history::History;
use super::map_edit::edit_map;
use super::text_edit::{TextEdit, edit_text};
use crate::assets::fingerprint_of;
use crate::files::{Files, Source, splice_encoded};
use crate::script::Outcome;
use crate::tools::live::reloader::Texts;
use crate::tools::live::session::Session;

#[derive(Default)]
pub struct Editor {
    /// Of the gesture under way, the last form that the level took, or else the first.
    taken: Option<Gesture>,
}

impl Editor {
    /// Puts it in use, in place of its earlier form. A form that the level refuses, such as a move into a wall, is passed over.
    pub fn try_out(&mut self, session: &mut Session, history: &mut History, gesture: Gesture) {
        let Some(change) = change_for(session, &gesture) else { return };
        if history.try_out(session, &change).is_ok() || self.taken.is_none() {
            self.taken = Some(gesture);
        }
    }

    /// Writes it, as one step to undo.
    pub fn let_go(&mut self, session: &mut Session, history: &mut History) {
        if let Some(gesture) = self.taken.take()
            && let Some(change) = change_for(session, &gesture)
        {
            history.commit(session, &gesture.describe(), &change);
        }
    }
}

fn change_for(session: &Session, gesture: &Gesture) -> Option<impl Fn(&Files) -> Outcome<Texts> + use<>> {
    let (level, lineages) = (session.shown()?.world.level.clone(), session.game.as_ref()?.lineages.clone());
    let gesture = gesture.clone();
    Some(move |files: &Files| {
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
    })
}
