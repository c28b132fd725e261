"""A private X server with a window manager, and a private sound server."""

import array
import os
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import IO

from chromium import wait_for

WIDTH, HEIGHT = 900, 750


class Desktop:
    """What it starts sees nothing of the user's environment, and ends with `close`."""

    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="pageflip-", ignore_cleanup_errors=True)
        self.folder = Path(self.scratch.name)
        self.processes: list[subprocess.Popen[bytes]] = []
        self.variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "PULSE_SERVER": f"unix:{self.folder}/sound",
            "ALSA_CONFIG_PATH": os.devnull,
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        }
        screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", str(self.folder)]
        number = self.output_of("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", *screen).readline()
        self.display = self.variables["DISPLAY"] = f":{int(number)}"
        self.output_of("openbox", "--startup", "echo ready").readline()

    def start(self, *command: str, output: IO[bytes] | int = subprocess.DEVNULL, errors: int = subprocess.DEVNULL) -> None:
        self.processes.append(
            subprocess.Popen(command, env=self.variables, cwd=self.folder, stdout=output, stderr=errors, start_new_session=True)
        )

    def output_of(self, *command: str) -> IO[bytes]:
        self.start(*command, output=subprocess.PIPE)
        assert self.processes[-1].stdout
        return self.processes[-1].stdout

    def close(self) -> None:
        # A browser is many processes, and each of ours leads a group.
        for process in reversed(self.processes):
            os.killpg(process.pid, signal.SIGTERM if process is self.processes[0] else signal.SIGKILL)
            process.wait()
            if process.stdout:
                process.stdout.close()
        self.scratch.cleanup()

    def xdotool(self, *arguments: str) -> None:
        subprocess.run(["xdotool", *arguments], env=self.variables, check=True)

    def screen(self) -> bytes:
        """Four bytes a pixel, blue first. Xvfb keeps them at the end of this file."""
        return (self.folder / "Xvfb_screen0").read_bytes()[-WIDTH * HEIGHT * 4 :]

    def start_sound(self) -> None:
        sink = "--load=module-null-sink sink_name=test rate=48000 norewinds=1"
        socket = f"--load=module-native-protocol-unix auth-anonymous=1 socket={self.folder}/sound"
        self.start("pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm", sink, socket)
        asked = ["pactl", "info"]
        wait_for("the sound server", lambda: subprocess.run(asked, env=self.variables, capture_output=True, check=False).returncode == 0)

    def loudness(self) -> float:
        """The peak of the next quarter of a second at the speakers, from 0 to 1."""
        record = ["parec", "--device=test.monitor", "--format=float32ne", "--rate=8000", "--channels=1", "--latency-msec=50"]
        with subprocess.Popen(record, env=self.variables, stdout=subprocess.PIPE) as recorder:
            assert recorder.stdout
            samples = array.array("f", recorder.stdout.read(8000))
            recorder.kill()
        return max(map(abs, samples))
