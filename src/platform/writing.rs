//! Writes files so that a full disk, a kill or another writer never leaves one half done.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

/// How many random letters are in a draft's name.
const DRAFT_LETTERS: usize = 16;

/// Writes a file beside `target`, which is deleted unless it is renamed. It is locked for as long as it
/// is open, to show that its writer is alive.
fn write_draft(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let (prefix, folder) = (draft_prefix(target), target.parent().unwrap_or(target));
    // `create_new` gives the usual permissions, where tempfile's own would be private.
    let create = |path: &Path| File::create_new(path);
    let draft = Builder::new().prefix(&prefix).rand_bytes(DRAFT_LETTERS).suffix(".tmp").make_in(folder, create)?;
    let mut file = draft.as_file();
    _ = file.try_lock();
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(draft)
}

fn draft_prefix(target: &Path) -> String {
    format!(".{:.40}.", target.file_name().unwrap_or_default().to_string_lossy())
}

/// Removes the drafts of a file that killed programs have left beside it.
pub(super) fn remove_abandoned_drafts(path: &Path) {
    let Ok(target) = path.canonicalize().or_else(|_| std::path::absolute(path)) else { return };
    let Some(Ok(entries)) = target.parent().map(fs::read_dir) else { return };
    let prefix = draft_prefix(&target);
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let middle = name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(".tmp"));
        if middle.is_some_and(|middle| middle.len() == DRAFT_LETTERS)
            && entry.file_type().is_ok_and(|file_type| file_type.is_file())
            && File::open(entry.path()).is_ok_and(|file| !matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Writes or replaces a file in one step, even where that parts it from its hard links or its owner.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let draft = write_draft(&target, bytes)?;
    if target.is_file() {
        can_stand_in(draft.as_file(), &open_to_write(&target)?.metadata()?);
    }
    fs::rename(&draft, &target)
}

pub fn first_free(path_for: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(path_for).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Writes a file that must not exist yet, and any folders above it, and adds each to `made`. On failure, it removes all
/// that is in `made`.
pub fn write_new(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && folder.symlink_metadata().is_err();
    made.splice(0..0, path.ancestors().skip(1).take_while(is_missing).map(Path::to_owned));
    let file = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| File::create_new(path));
    let result = file.inspect(|_| made.insert(0, path.to_owned())).and_then(|mut file| file.write_all(bytes));
    result.inspect_err(|_| made.iter().for_each(|path| _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path))))
}

/// Writes or replaces a file. On failure, it is as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // Such as /dev/stdout, which must not be renamed over.
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(_) => rewrite(path, &fs::read(path)?, bytes),
        Err(_) => replace(path, bytes),
    }
}

/// Fails if [`write_whole`] surely would.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(old) if old.is_file() => open_to_write(path).map(drop),
        Ok(_) => Ok(()),
        Err(_) => write_draft(path, &[]).map(drop),
    }
}

fn open_to_write(path: &Path) -> io::Result<File> {
    // The system would let root write it anyway.
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    File::options().write(true).open(path)
}

/// Replaces a file that still holds `before`, and keeps its links, owner and permissions.
pub fn rewrite(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    // Resolving symbolic links keeps them links.
    let target = path.canonicalize()?;
    let old = open_to_write(&target)?.metadata()?;
    let draft = match write_draft(&target, after) {
        Ok(draft) => can_stand_in(draft.as_file(), &old).then_some(draft),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => None,
        Err(error) => return Err(error),
    };
    match draft {
        _ if fs::read(&target)? != before => Err(io::Error::other("another program has just changed it")),
        Some(draft) => fs::rename(&draft, &target),
        None => overwrite(&target, before, after),
    }
}

/// Gives a draft the old file's owner and permissions. False if a rename would still lose something.
fn can_stand_in(draft: &File, old: &Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 || fchown(draft, Some(old.uid()), Some(old.gid())).is_err() {
            return false;
        }
    }
    draft.set_permissions(old.permissions()).is_ok()
}

/// In place, without emptying the file first, so that the old contents still have their room on a full disk.
fn overwrite(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    let put = |bytes: &[u8]| {
        let mut file = open_to_write(path)?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)
    };
    put(after).inspect_err(|_| _ = put(before))
}
