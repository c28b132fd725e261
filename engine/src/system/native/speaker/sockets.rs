//! Where a PulseAudio or PipeWire server may listen, in the order in which libpulse tries.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

const SYSTEM_SOCKET: &str = "/var/run/pulse/native";
const SYSTEM_SETTINGS: &str = "/etc/pulse/client.conf";

/// `variable` reads the environment, and `read` a file.
pub(super) fn sockets(
    variable: impl Fn(&str) -> Option<OsString>,
    read: impl Fn(&Path) -> Option<String>,
) -> Vec<PathBuf> {
    let under = |name: &str, rest: &str| {
        variable(name).filter(|value| !value.is_empty()).map(|folder| Path::new(&folder).join(rest))
    };
    let settings = [
        variable("PULSE_CLIENTCONFIG").map(PathBuf::from),
        under("HOME", ".pulse/client.conf"),
        under("XDG_CONFIG_HOME", "pulse/client.conf").or(under("HOME", ".config/pulse/client.conf")),
        Some(SYSTEM_SETTINGS.into()),
    ];
    let in_settings = || {
        let text = settings.iter().flatten().find_map(|file| read(file))?;
        let mut pairs = text.lines().filter_map(|line| line.split(['#', ';']).next()?.split_once('='));
        pairs.rfind(|(key, _)| key.trim() == "default-server").map(|(_, value)| value.trim().to_owned())
    };
    let named = variable("PULSE_SERVER")
        .and_then(|list| list.into_string().ok())
        .filter(|list| !list.is_empty())
        .or_else(in_settings);
    match named.filter(|list| !list.is_empty()) {
        // An entry may start with a machine's id in braces. Any other than a path is on the network.
        Some(list) => {
            let paths = list
                .split_whitespace()
                .filter_map(|entry| entry.rsplit('}').next())
                .map(|entry| entry.trim_start_matches("unix:"));
            paths.filter(|path| path.starts_with('/')).map(PathBuf::from).collect()
        }
        None => {
            let own = under("PULSE_RUNTIME_PATH", "native").or(under("XDG_RUNTIME_DIR", "pulse/native"));
            own.into_iter().chain([SYSTEM_SOCKET.into()]).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(variables: &[(&str, &str)], settings: &str) -> Vec<PathBuf> {
        let variable =
            |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.into());
        sockets(variable, |file| {
            (file == Path::new("/me/.config/pulse/client.conf")).then(|| settings.into())
        })
    }

    #[test]
    fn a_named_server_comes_alone_and_else_the_users_comes_before_the_systems() {
        let user = [("HOME", "/me"), ("XDG_RUNTIME_DIR", "/run/me")];
        let with = |extra| [&user[..], &[extra]].concat();
        assert_eq!(
            found(&user, "; default-server = /no"),
            ["/run/me/pulse/native", SYSTEM_SOCKET].map(PathBuf::from)
        );
        assert_eq!(
            found(&with(("PULSE_RUNTIME_PATH", "/p")), ""),
            ["/p/native", SYSTEM_SOCKET].map(PathBuf::from)
        );
        assert_eq!(found(&user, "a = b\r\n default-server = unix:/set # mine"), [PathBuf::from("/set")]);
        let listed = with(("PULSE_SERVER", "tcp:localhost {1f}unix:/a /b"));
        assert_eq!(found(&listed, "default-server = /set"), ["/a", "/b"].map(PathBuf::from));
    }
}
