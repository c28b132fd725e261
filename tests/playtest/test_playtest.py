"""`cargo pageflip playtest` on a game with known faults. Run it in a crate whose main.rs is faulty_game.rs."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

MAIN = Path("src/main.rs")
WORKSPACE = Path(subprocess.check_output(["cargo", "locate-project", "--workspace", "--message-format=plain"], text=True)).parent
PACKAGE = Path.cwd().relative_to(WORKSPACE)


def playtest(faults: str, runs: int, *options: str) -> tuple[int, str]:
    command = ["cargo-pageflip", "playtest", "--offline", "--seed", "1", "--runs", str(runs), *options, "--", *faults.split()]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    return done.returncode, done.stdout


def place_of(code: str) -> str:
    lines = MAIN.read_text().splitlines()
    return f"{PACKAGE / MAIN}:{next(number for number, line in enumerate(lines, 1) if code in line)}"


def inputs(report: str) -> list[str]:
    return re.findall(r"^ +[\d.]+ s  (?!it fails)(.*)$", report, re.MULTILINE)


def failures(report: str) -> list[str]:
    return sorted(re.findall(r"^Failure \d+: (.*)$", report, re.MULTILINE))


def replay(recording: str, faults: str) -> subprocess.CompletedProcess[str]:
    variables = {**os.environ, "ENGINE_REPLAY": recording, "ENGINE_HEADLESS": "1"}
    return subprocess.run(["cargo", "run", "--", faults], env=variables, capture_output=True, text=True, check=False)


class Playtest(unittest.TestCase):
    def setUp(self) -> None:
        home = tempfile.TemporaryDirectory()
        self.addCleanup(home.cleanup)
        self.saves = Path(home.name)
        os.environ["XDG_DATA_HOME"] = home.name

    def test_a_panic_is_shrunk_and_its_recording_is_a_test(self) -> None:
        status, report = playtest("panic", 30)
        self.assertEqual(status, 1)
        self.assertRegex(report, f"Failure 1: {place_of('Key::X')}: panicked: luck")
        self.assertEqual(sorted(line.split()[1] for line in inputs(report)), ["K", "X"], report)
        [recording] = re.findall(r"ENGINE_RESUME=(\S+) cargo pageflip dev --offline -- panic$", report, re.MULTILINE)
        self.assertIn("luck", replay(recording, "panic").stderr)
        self.assertEqual(replay(recording, "mended").returncode, 0)

        os.mkdir("tests")
        self.addCleanup(shutil.rmtree, "tests")
        shutil.copy(recording, "tests/kept.rec")
        self.assertIn("tests/kept.rec fails by itself", playtest("panic", 1)[1])
        self.assertEqual(playtest("mended", 10)[0], 0)

    def test_each_kind_of_failure_is_reported_once_and_the_same_on_any_number_of_cores(self) -> None:
        faults = "error asset second-start"
        status, report = playtest(faults, 150, "--jobs", "1")
        self.assertEqual((status, report), playtest(faults, 150, "--jobs", "3"))
        self.assertEqual(len(failures(report)), 3, report)
        for words in ["the game's input failed: bad luck", "cannot find assets/secret.png", "welcome back"]:
            self.assertEqual(sum(words in failure for failure in failures(report)), 1, report)
        self.assertIn("the saves that an earlier run left: visits", report)
        self.assertIn('on "Secret"', report)

    def test_a_process_that_dies_is_a_failure_and_one_that_exits_is_not(self) -> None:
        self.assertEqual(failures(playtest("abort quit", 12)[1]), ["the process ended with signal: 6 (SIGABRT)"])

    def test_a_frame_that_never_ends_is_found_with_its_place(self) -> None:
        report = playtest("hang", 8)[1]
        self.assertRegex("\n".join(failures(report)), rf"^{PACKAGE / MAIN}:\d+: the game's update never ends$")
        self.assertEqual([line.split()[1] for line in inputs(report)], ["H"])

    def test_a_game_that_cannot_start_is_reported_at_once(self) -> None:
        report = playtest("bad-start", 1_000_000)[1]
        self.assertEqual(failures(report), [f"{place_of('Ship.png')}: cannot find assets/Ship.png"])

    def test_it_goes_deep_by_the_state_or_by_what_is_drawn(self) -> None:
        self.assertIn("the lock is open", playtest("lock", 400)[1])
        self.assertIn("the lock is open", playtest("lock no-state", 200)[1])

    def test_it_repeats_a_run_on_the_saves_that_the_run_left(self) -> None:
        self.assertIn("told before", playtest("same-story", 400)[1])

    def test_it_makes_every_kind_of_mischief_and_none_that_a_player_could_not(self) -> None:
        report = playtest("mischief", 150)[1]
        self.assertEqual(failures(report), [f"{place_of('met everything')}: panicked: it has met everything"])

    def test_a_game_that_does_not_replay_gets_one_warning_and_no_blame(self) -> None:
        for fault in ["clock", "left-out"]:
            status, report = playtest(fault, 20)
            self.assertEqual((status, report.count("warning:")), (0, 1), report)
            self.assertIn(f"{place_of('SystemTime::now')}: SystemTime", report)

    def test_an_editor_harms_no_real_file(self) -> None:
        source = MAIN.read_text()
        self.addCleanup(MAIN.write_text, source)
        MAIN.write_text(source.replace('Path::new(".")', 'Path::new(env!("CARGO_MANIFEST_DIR"))'))
        Path("assets/level.txt").write_text("original")
        status, report = playtest("editor", 20)
        self.assertEqual((status, Path("assets/level.txt").read_text()), (0, "original"), report)
        self.assertFalse(Path("assets/new.txt").exists() or (Path.home() / "notes.txt").exists())
        self.assertEqual(list(self.saves.iterdir()), [])
        self.assertTrue(Path(os.environ["CARGO_TARGET_DIR"], "pageflip/playtest/workspace", PACKAGE, "assets/new.txt").exists())
