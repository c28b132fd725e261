//! A session's folder under Cargo's target folder, and the socket whose address it holds for the game.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use tempfile::TempDir;

use crate::{Result, at};

const PREFIX: &str = "dev-";
const ADDRESS: &str = "tool";

/// Dropping it removes the folder.
pub(super) struct Folder {
    pub listener: TcpListener,
    folder: TempDir,
}

impl Folder {
    pub(super) fn new(within: &Path) -> Result<Self> {
        fs::create_dir_all(within).map_err(at(within))?;
        remove_abandoned(within);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let folder = Self {
            listener,
            folder: tempfile::Builder::new().prefix(PREFIX).tempdir_in(within).map_err(at(within))?,
        };
        folder.path().map(drop).map(|()| folder)
    }

    /// Makes it again if it has gone, as after `cargo clean`.
    pub(super) fn path(&self) -> Result<&Path> {
        let (path, address) = (self.folder.path(), self.listener.local_addr()?.to_string());
        if !path.join(ADDRESS).exists() {
            fs::create_dir_all(path)
                .and_then(|()| fs::write(path.join(ADDRESS), address))
                .map_err(at(path))?;
        }
        Ok(path)
    }
}

/// A session that was killed together with its game leaves its folder, and its address free.
fn remove_abandoned(within: &Path) {
    for folder in fs::read_dir(within).into_iter().flatten().flatten() {
        let address = fs::read_to_string(folder.path().join(ADDRESS)).unwrap_or_default();
        let is_free =
            address.parse::<std::net::SocketAddr>().is_ok_and(|address| TcpListener::bind(address).is_ok());
        if is_free && folder.file_name().to_string_lossy().starts_with(PREFIX) {
            fs::remove_dir_all(folder.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_session_removes_a_killed_ones_folder_and_spares_a_live_ones() {
        let target = tempfile::tempdir().unwrap();
        let (live, killed) = (Folder::new(target.path()).unwrap(), target.path().join("dev-killed"));
        fs::create_dir(&killed).unwrap();
        // Port 0 is always free.
        fs::write(killed.join(ADDRESS), "127.0.0.1:0").unwrap();
        let _next = Folder::new(target.path()).unwrap();
        assert!(live.folder.path().join(ADDRESS).exists() && !killed.exists());
    }
}
