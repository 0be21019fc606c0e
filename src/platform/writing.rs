//! Writes files so that a full disk, a kill or another writer never leaves one half done.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file beside its target, which is deleted unless it takes the target's place.
struct Draft(PathBuf);

impl Drop for Draft {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

impl Draft {
    fn write(target: &Path, bytes: &[u8]) -> io::Result<(Draft, File)> {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let draft = Draft(target.with_file_name(format!(".{name:.40}.{}.tmp", std::process::id())));
        let mut file = File::create(&draft.0)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok((draft, file))
    }
}

/// Writes a file that must not exist yet. On failure, nothing of it is left.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}

/// Writes or replaces a file. On failure, it is as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        // Such as /dev/stdout, which must not be renamed over.
        Ok(old) if !old.is_file() => fs::write(path, bytes),
        Ok(_) => rewrite(path, |_| Ok(bytes.to_vec())),
        Err(_) => fs::rename(&Draft::write(path, bytes)?.0.0, path),
    }
}

/// Fails if [`write_whole`] surely would.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(old) if old.is_file() => open_to_write(path).map(drop),
        Ok(_) => Ok(()),
        Err(_) => Draft::write(path, &[]).map(drop),
    }
}

fn open_to_write(path: &Path) -> io::Result<File> {
    // The system would let root write it anyway.
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    File::options().write(true).open(path)
}

/// Replaces a file with `change` of its contents, and keeps its links, owner and permissions. If
/// someone else saves it meanwhile, starts again from their version.
pub fn rewrite(path: &Path, change: impl Fn(&[u8]) -> io::Result<Vec<u8>>) -> io::Result<()> {
    const ATTEMPTS: usize = 5;
    // Resolving symbolic links keeps them links.
    let target = path.canonicalize()?;
    for _ in 0..ATTEMPTS {
        let old = open_to_write(&target)?.metadata()?;
        let before = fs::read(&target)?;
        let after = change(&before)?;
        let draft = match Draft::write(&target, &after) {
            Ok((draft, file)) => can_stand_in(&file, &old).then_some(draft),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => None,
            Err(error) => return Err(error),
        };
        if fs::read(&target)? == before {
            return match draft {
                Some(draft) => fs::rename(&draft.0, &target),
                None => overwrite(&target, &before, &after),
            };
        }
    }
    Err(io::Error::other("another program keeps changing the file"))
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
