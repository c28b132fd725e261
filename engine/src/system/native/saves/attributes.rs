//! What a file has besides its bytes.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Unix lets a read-only file be replaced or removed, but a player who made it read-only wants to keep it.
pub(super) fn refuse_read_only(file: &Path) -> io::Result<()> {
    match file.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().readonly()) {
        true => Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only")),
        false => Ok(()),
    }
}

/// Copies the owner, permissions and extended attributes, where that is allowed. A save is replaced by a rename, which
/// would lose them.
pub(super) fn carry_over(old: &Path, new: &File) -> io::Result<()> {
    refuse_read_only(old)?;
    let Some(metadata) = old.metadata().ok().filter(|metadata| metadata.is_file()) else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away.
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(new, None, Some(metadata.gid())))
            .ok();
    }
    #[cfg(target_os = "linux")]
    extended(old, new).ok();
    new.set_permissions(metadata.permissions()).ok();
    Ok(())
}

/// Access control lists are among these.
#[cfg(target_os = "linux")]
fn extended(old: &Path, new: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fsetxattr, getxattr, listxattr};
    /// Linux's limit, for the list and for each value.
    const LONGEST: usize = 1 << 16;
    let (mut names, mut value) = (vec![0_u8; LONGEST], vec![0_u8; LONGEST]);
    let listed = listxattr(old, &mut names[..])?;
    for name in names[..listed].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        getxattr(old, name, &mut value[..])
            .and_then(|length| fsetxattr(new, name, &value[..length], XattrFlags::empty()))
            .ok();
    }
    Ok(())
}
