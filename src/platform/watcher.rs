//! Notices saves, and hands over the folder's contents once each save is whole.
//!
//! Events only say "look again": what changed is always found by comparing contents.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use notify::RecursiveMode::{NonRecursive, Recursive};
use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind};
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, Watcher as _};

use super::folder::{Folder, GAME_FOLDERS};
use crate::files::{Files, is_game_file, is_hidden};

/// Only Linux says when a writer closes its file; elsewhere a longer silence must do.
const REPORTS_CLOSES: bool = cfg!(target_os = "linux");
/// The silence that ends a burst of events.
const QUIET: Duration = Duration::from_millis(if REPORTS_CLOSES { 2 } else { 30 });
/// A burst that never ends, or a file that is never closed, is looked at after this long.
const LONGEST_SAVE: Duration = Duration::from_secs(2);
/// A file must stay missing or empty for this long to be believed.
const BLANK_GRACE: Duration = Duration::from_millis(500);
/// Serves network folders and lost watches, of which the system says nothing.
const POLL: Duration = Duration::from_millis(250);
/// While the system's events can be trusted, the watcher rests this many times as long as a look takes, up to a limit.
const REST_FOR_A_LOOK: u32 = 200;
const LONGEST_REST: Duration = Duration::from_secs(10);
/// A change that no event announced must stay the same for this long.
const UNANNOUNCED_GRACE: Duration = Duration::from_millis(50);

/// Watches a game's folder from a thread that ends soon after this is dropped.
pub struct Watcher {
    pub news: Receiver<News>,
    _keeps_thread_going: Arc<()>,
}

pub enum News {
    /// The contents, after a change.
    Saved(Files),
    /// Something to tell the user about the watching itself.
    Notice(String),
}

impl Watcher {
    /// Reports changes from `current`, which came from `folder`.
    pub fn new(folder: &Folder, current: &Files) -> Watcher {
        let (sender, events) = mpsc::channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let system = match folder.reason_to_poll {
            Some(reason) => Err(reason.to_owned()),
            None => RecommendedWatcher::new(sender.clone(), config).map_err(|error| error.to_string()),
        };
        let ((reader, news), owner) = (mpsc::channel(), Arc::new(()));
        let mut watching = WatchThread {
            folder: folder.clone(),
            delivered: current.clone(),
            reader,
            system: None,
            watched: BTreeSet::new(),
            events,
            _keeps_channel_open: sender,
        };
        match system {
            Ok(system) => watching.system = Some(system),
            Err(cause) => watching.fall_back_to_polling(&cause),
        }
        watching.look();
        let watcher = Arc::downgrade(&owner);
        thread::spawn(move || watching.run(&watcher));
        Watcher { news, _keeps_thread_going: owner }
    }
}

struct WatchThread {
    folder: Folder,
    delivered: Files,
    reader: Sender<News>,
    system: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    events: Receiver<notify::Result<Event>>,
    _keeps_channel_open: Sender<notify::Result<Event>>,
}

impl WatchThread {
    fn run(mut self, watcher: &Weak<()>) {
        // Contents that may be a save half done, and when they were first seen.
        let mut unconfirmed: Option<(Files, Instant)> = None;
        let mut wait = Duration::ZERO;
        let mut trusts_events = self.system.is_some();
        while watcher.strong_count() > 0 {
            let announced = self.await_saves(wait);
            let started = Instant::now();
            let files = self.look();
            wait = if trusts_events { (started.elapsed() * REST_FOR_A_LOOK).clamp(POLL, LONGEST_REST) } else { POLL };
            let changed = files.changed_since(&self.delivered);
            if changed.is_empty() {
                unconfirmed = None;
                continue;
            }
            if unconfirmed.is_none() {
                trusts_events = announced;
            }
            let since = unconfirmed
                .take()
                .filter(|(seen, _)| files.changed_since(seen).is_empty())
                .map_or_else(Instant::now, |(_, since)| since);
            let grace = if changed.iter().any(|path| files.is_blank(path) && !self.delivered.is_blank(path)) {
                BLANK_GRACE
            } else if announced {
                // A save that began during the look may have been seen half done.
                if self.await_saves(Duration::ZERO) { Duration::MAX } else { Duration::ZERO }
            } else {
                UNANNOUNCED_GRACE
            };
            if since.elapsed() < grace {
                unconfirmed = Some((files, since));
                wait = UNANNOUNCED_GRACE;
            } else {
                self.delivered = files.clone();
                _ = self.reader.send(News::Saved(files));
            }
        }
    }

    /// Waits up to `patience` for a save to begin, then for it to end. True if there was one.
    fn await_saves(&mut self, patience: Duration) -> bool {
        let mut being_written = BTreeSet::new();
        let mut began: Option<Instant> = None;
        let mut deadline = Instant::now() + patience;
        while let Ok(event) = self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            if is_relevant(&event) {
                if let Ok(event) = event {
                    self.track_writes(event, &mut being_written);
                }
                let latest = *began.get_or_insert_with(Instant::now) + LONGEST_SAVE;
                deadline = if being_written.is_empty() { latest.min(Instant::now() + QUIET) } else { latest };
            }
            if began.is_some_and(|began| began.elapsed() > LONGEST_SAVE) {
                break;
            }
        }
        began.is_some()
    }

    fn track_writes(&mut self, event: Event, being_written: &mut BTreeSet<PathBuf>) {
        for path in event.paths {
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_)) if REPORTS_CLOSES => _ = being_written.insert(path),
                // A new file is still open while it is empty; a link is never opened.
                EventKind::Create(CreateKind::File)
                    if REPORTS_CLOSES && path.symlink_metadata().is_ok_and(|file| file.len() == 0) =>
                {
                    being_written.insert(path);
                }
                EventKind::Access(_) => _ = being_written.remove(&path),
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                    being_written.remove(&path);
                    // A watch dies with its folder, even if another takes the name.
                    self.watched.retain(|folder| !folder.starts_with(&path));
                }
                _ => {}
            }
        }
    }

    /// Reads the files, and watches each folder that they are in.
    fn look(&mut self) -> Files {
        let (files, mut folders) = self.folder.look(&GAME_FOLDERS);
        let root = self.folder.root().canonicalize().ok();
        // Windows cannot rename a folder with a watched one inside it, so there one watch covers them all.
        // Elsewhere that would cost a watch for each folder of `target` and `.git`.
        let whole_tree = root.clone().filter(|_| cfg!(windows));
        folders.retain(|folder| whole_tree.as_ref().is_none_or(|root| !folder.starts_with(root)));
        folders.extend(root);
        self.watched.retain(|folder| folders.contains(folder));
        for folder in folders {
            let Some(system) = self.system.as_mut().filter(|_| !self.watched.contains(&folder)) else { continue };
            let is_whole_tree = whole_tree.as_ref() == Some(&folder);
            match system.watch(&folder, if is_whole_tree { Recursive } else { NonRecursive }) {
                Ok(()) => _ = self.watched.insert(folder),
                Err(error) if folder.exists() && !matches!(error.kind, notify::ErrorKind::PathNotFound) => {
                    self.fall_back_to_polling(&error.to_string())
                }
                Err(_) => {}
            }
        }
        files
    }

    fn fall_back_to_polling(&mut self, cause: &str) {
        self.system = None;
        let notice = format!("not watching files ({cause}); polling for changes every {} ms instead", POLL.as_millis());
        _ = self.reader.send(News::Notice(notice));
    }
}

/// Reads are not saves, and neither is what editors do to their own files.
fn is_relevant(event: &notify::Result<Event>) -> bool {
    let Ok(event) = event else { return true };
    let is_read = matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
    let is_write = matches!(
        event.kind,
        EventKind::Modify(ModifyKind::Data(_)) | EventKind::Create(CreateKind::File) | EventKind::Access(_)
    );
    let mut names = event.paths.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy());
    !is_read
        && (event.need_rescan() || names.any(|name| if is_write { is_game_file(&name) } else { !is_hidden(&name) }))
}
