//! Tells a player who has no console.

/// Waits for the player. A program whose errors go to a console, a file or a pipe shows none.
#[cfg(windows)]
pub(super) fn show(title: &str, text: &str) {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};

    if std::io::stderr().as_raw_handle().is_null() {
        let [title, text] =
            [title, text].map(|text| text.replace('\0', "").encode_utf16().chain([0]).collect::<Vec<_>>());
        // SAFETY: both strings end in a nul.
        unsafe { MessageBoxW(0, text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND) };
    }
}

/// Starts the first of the desktop's own programs that there is. It does not wait, so no script can hang on it.
#[cfg(not(windows))]
pub(super) fn show(title: &str, text: &str) {
    use std::io::IsTerminal;
    use std::process::{Command, Stdio};

    let [title, text] = [title, text].map(|text| text.replace('\0', ""));
    let (title, text) = (title.as_str(), text.as_str());
    let script = "on run arguments\ndisplay alert (item 2 of arguments) message (item 1 of arguments) as critical\nend run";
    let programs: &[(&str, &[&str])] = match cfg!(target_os = "macos") {
        true => &[("osascript", &["-e", script, text, title])],
        false => &[
            ("zenity", &["--error", "--no-markup", "--title", title, "--text", text]),
            ("kdialog", &["--title", title, "--error", text]),
            ("xmessage", &["-center", "-title", title, text]),
        ],
    };
    if !std::io::stderr().is_terminal() {
        let start = |&(program, arguments): &(&str, &[&str])| {
            Command::new(program)
                .args(arguments)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .ok()
        };
        programs.iter().find_map(start);
    }
}
