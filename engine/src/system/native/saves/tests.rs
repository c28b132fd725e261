use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::SystemTime;
use std::{env, thread};

use tempfile::TempDir;

use super::*;

const SAVE_LENGTH: usize = 1 << 18;

fn scratch() -> (TempDir, SaveFolder) {
    let root = tempfile::tempdir().unwrap();
    let saves = SaveFolder { path: Some(root.path().join("mon jeu")) };
    (root, saves)
}

fn listing(saves: &SaveFolder) -> Vec<String> {
    let entries = fs::read_dir(saves.path().unwrap()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn assert_whole(saves: &SaveFolder) {
    let bytes = saves.read("slot").unwrap().unwrap();
    assert!(bytes == [bytes[0]; SAVE_LENGTH], "a torn save of {} bytes", bytes.len());
}

#[test]
fn only_a_write_makes_the_folder_and_it_replaces_the_save() {
    let (_root, saves) = scratch();
    assert_eq!(saves.read("slot").unwrap(), None);
    saves.remove("slot").unwrap();
    assert!(saves.list().unwrap().is_empty() && !saves.path().unwrap().exists());
    saves.write("slot", b"the first").unwrap();
    saves.write("slot", b"second").unwrap();
    assert_eq!(saves.read("slot").unwrap().unwrap(), b"second");
    assert_eq!(listing(&saves), ["slot"]);
}

#[test]
fn the_folder_is_directly_in_the_users_data_folder() {
    assert_eq!(SaveFolder::new("Été").path, dirs::data_dir().map(|data| data.join("Été")));
}

#[test]
fn without_a_home_everything_is_an_error_that_says_so() {
    let saves = SaveFolder { path: None };
    for error in [
        saves.read("a").err(),
        saves.write("a", b"").err(),
        saves.list().err(),
        saves.remove("a").err(),
        saves.write_keeping_old("a", b"", "unreadable").err(),
    ] {
        assert!(error.unwrap().to_string().contains("no home"));
    }
}

#[test]
fn a_failure_leaves_nothing_behind() {
    let (_root, saves) = scratch();
    fs::create_dir_all(saves.path().unwrap().join("slot")).unwrap();
    assert!(saves.write("slot", b"x").is_err());
    assert!(saves.read("slot").is_err());
    assert!(saves.write_keeping_old("missing", b"", "unreadable").is_err());
    assert_eq!(listing(&saves), ["slot"]);
}

#[test]
fn every_save_that_is_set_aside_is_kept() {
    let (_root, saves) = scratch();
    let kept = ["one", "two"].map(|text| {
        saves.write("slot", text.as_bytes()).unwrap();
        saves.write_keeping_old("slot", b"new", "unreadable").unwrap()
    });
    assert_eq!(kept.map(|file| fs::read_to_string(file).unwrap()), ["one", "two"]);
    assert_eq!(listing(&saves), ["slot", "slot.unreadable-1", "slot.unreadable-2"]);
}

#[test]
fn a_write_removes_old_temporary_files_and_nothing_else() {
    let (_root, saves) = scratch();
    saves.write("slot", b"").unwrap();
    let (old, future) = (SystemTime::now() - STALE_AFTER * 2, SystemTime::now() + STALE_AFTER * 60);
    for (name, time) in [(".saving-slot-1", future), (".saving-slot-2", old), ("old", old)] {
        File::create(saves.path().unwrap().join(name)).unwrap().set_modified(time).unwrap();
    }
    saves.write("slot", b"").unwrap();
    assert_eq!(listing(&saves), [".saving-slot-1", "old", "slot"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_changes_only_the_bytes_and_leaves_a_read_only_save_alone() {
    use std::os::unix::fs::PermissionsExt;
    let (_root, saves) = scratch();
    let path = saves.path().unwrap().join("slot");
    saves.write("slot", b"first").unwrap();
    fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    let tagged = rustix::fs::setxattr(&path, "user.tag", b"mine", rustix::fs::XattrFlags::empty());
    saves.write("slot", b"second").unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(rustix::fs::getxattr(&path, "user.tag", &mut [0_u8; 8][..]), tagged.map(|()| 4));

    fs::set_permissions(&path, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(
        saves
            .write_keeping_old("slot", b"third", "unreadable")
            .unwrap_err()
            .to_string()
            .contains("read-only")
    );
    assert!(saves.remove("slot").unwrap_err().to_string().contains("read-only"));
    assert_eq!((fs::read(path).unwrap(), listing(&saves)), (b"second".into(), vec!["slot".into()]));
}

#[test]
fn writers_at_the_same_time_do_not_clash() {
    let (_root, saves) = scratch();
    thread::scope(|scope| {
        for byte in 0..3 {
            let saves = &saves;
            scope.spawn(move || {
                for _ in 0..10 {
                    saves.write("slot", &[byte; SAVE_LENGTH]).unwrap();
                    assert_whole(saves);
                }
            });
        }
    });
    assert_eq!(listing(&saves), ["slot"]);
}

/// The test runs itself again as the writers.
#[test]
fn killed_writers_leave_a_whole_save() {
    const FOLDER: &str = "SAVE_TEST_WRITER_FOLDER";
    if let Some(folder) = env::var_os(FOLDER) {
        let saves = SaveFolder { path: Some(folder.into()) };
        for byte in (0..=255).cycle() {
            saves.write("slot", &[byte; SAVE_LENGTH]).unwrap();
            // Fails, and so ends the writer, if the parent has gone.
            writeln!(io::stdout(), "saved").unwrap();
        }
    }
    let (_root, saves) = scratch();
    let test = format!("{}::killed_writers_leave_a_whole_save", module_path!().split_once("::").unwrap().1);
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &test]).env(FOLDER, saves.path().unwrap()).stdout(Stdio::piped());
    for round in 0..15 {
        let mut writers = [(); 2].map(|()| command.spawn().unwrap());
        for writer in &mut writers {
            let mut lines = BufReader::new(writer.stdout.as_mut().unwrap()).lines();
            assert!(lines.any(|line| line.unwrap().ends_with("saved")), "the writer did not start");
        }
        // Reading also moves the moment of the kill.
        (0..round * 5).for_each(|_| assert_whole(&saves));
        for writer in &mut writers {
            assert_eq!(writer.try_wait().unwrap(), None, "the writer failed");
            writer.kill().unwrap();
            writer.wait().unwrap();
        }
        assert_whole(&saves);
    }
}

#[test]
#[cfg(unix)]
fn a_link_stays_one_whether_it_is_relative_chained_dangling_or_set_aside() {
    use std::os::unix::fs::symlink;
    let (root, saves) = scratch();
    let (link, synced) = (root.path().join("mon jeu/slot"), root.path().join("synced"));
    saves.write("other", b"").unwrap();
    symlink("../between", &link).unwrap();
    symlink(&synced, root.path().join("between")).unwrap();
    for text in ["first", "second"] {
        saves.write("slot", text.as_bytes()).unwrap();
        assert_eq!(fs::read_to_string(&synced).unwrap(), text);
    }
    assert_eq!(
        fs::read(saves.write_keeping_old("slot", b"third", "unreadable").unwrap()).unwrap(),
        b"second"
    );
    saves.remove("slot").unwrap();
    assert!(!synced.exists() && !saves.list().unwrap().contains(&"slot".into()));
    assert!(link.is_symlink() && root.path().join("between").is_symlink());

    symlink("circle", link.with_file_name("circle")).unwrap();
    assert!(saves.write("circle", b"").unwrap_err().to_string().contains("leads back to itself"));
}
