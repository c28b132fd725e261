"""A site's files, their download, and a second upload."""

import os
import re
import shutil
import subprocess
import time
import urllib.request
from pathlib import Path

from chromium import wait_for
from page import ADDRESS, SITES, Page
from server import Server

NO_DOWNLOAD = "The game could not be downloaded. Check your connection."


class Download(Page):
    def test_a_site_is_few_files_named_by_their_contents_and_each_is_fetched_once(self) -> None:
        first, second = ({file.name for file in (SITES / site).iterdir()} for site in ("probe", "second-upload"))
        self.assertEqual(sorted(re.sub("-[0-9a-f]{16}", "", name) for name in first), ["assets.bin", "game.js", "game.wasm", "index.html"])
        self.assertLessEqual({name.split(".")[1] for name in first & second}, {"html", "js"})
        server = Server(SITES / "probe")
        self.browse().open(server.address)
        self.expect("frames=")
        self.assertEqual(sorted(path[1:] or "index.html" for path in server.asked), sorted(first))

    def test_critters_sends_its_assets_once_and_has_its_name_from_the_start(self) -> None:
        kinds = sorted(file.suffix for file in (SITES / "critters").iterdir())
        self.assertEqual(kinds, [".html", ".js", ".txt", ".wasm"])
        self.assertIn("<title>Critters</title>", (SITES / "critters/index.html").read_text())

    def test_a_failed_download_is_named_and_tried_again(self) -> None:
        self.browse()
        for suffix in ("bin", "wasm", "js"):
            file = next(self.changed_copy(f"broken-{suffix}").glob(f"*.{suffix}"))
            away = file.rename(file.with_name("away"))
            self.browser.open(f"{ADDRESS}/broken-{suffix}/")
            self.expect_failure(NO_DOWNLOAD, file.name)
            away.rename(file)
            self.press_button("Try again")
            self.expect("frames=")

    def test_a_damaged_file_of_the_right_length_does_not_stay_in_the_cache(self) -> None:
        browser = self.browse()
        for suffix in ("bin", "wasm", "js"):
            site = self.changed_copy(f"damaged-{suffix}")
            file, server = next(site.glob(f"*.{suffix}")), Server(site, {"Cache-Control": "max-age=86400"})
            whole = file.read_bytes()
            file.write_bytes(b"?" + whole[1:] if suffix != "js" else whole[:-2] + b"((")
            browser.open(server.address)
            self.expect_failure(NO_DOWNLOAD, file.name)
            file.write_bytes(whole)
            # The next visit finds the damaged copy in the cache, and needs no click.
            browser.open("about:blank")
            browser.open(f"{server.address}/?again")
            self.expect("frames=")

    def test_a_stalled_download_says_so_and_is_tried_again(self) -> None:
        server = Server(SITES / "probe")
        server.flowing.clear()
        self.browse().open(server.address)
        self.expect_message("stalled")
        self.press_button("Try again")
        wait_for("a second request", lambda: sum(path.endswith(".wasm") for path in server.asked) == 2)
        server.flowing.set()
        self.expect("frames=")
        self.assertEqual(self.message(), "")

    def test_the_tool_serves_the_site_and_the_page_follows_each_edit(self) -> None:
        command = ["cargo-pageflip", "web", "--port", "0"]
        with subprocess.Popen(command, cwd=os.environ["PROBE_CRATE"], stdout=subprocess.PIPE, text=True) as tool:
            try:
                assert tool.stdout
                address = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in tool.stdout)))[0]
                self.browse().open(address)
                self.expect("note=(héllo)")
                with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}{next((SITES / 'probe').glob('*.wasm')).name}") as wasm:
                    self.assertEqual(wasm.headers["Content-Type"], "application/wasm")
                source = Path(os.environ["PROBE_CRATE"], "src/main.rs")
                code = source.read_text()
                source.write_text(code.replace('"FIRST UPLOAD"', "1"))
                wait_for("the error", lambda: "mismatched types" in self.browser.evaluate("document.body.innerText"))
                source.write_text(code.replace("FIRST UPLOAD", "EDITED"))
                self.expect("EDITED")
            finally:
                tool.terminate()


class SecondUpload(Page):
    def upload(self, site: str, days_ago: int) -> None:
        """A server that sends only dates lets a browser keep each file for a tenth of its age."""
        shutil.rmtree(SITES / "hosted", ignore_errors=True)
        for file in shutil.copytree(SITES / site, SITES / "hosted").iterdir():
            os.utime(file, (time.time() - days_ago * 86400,) * 2)

    def test_a_player_with_a_warm_cache_gets_the_new_game(self) -> None:
        for headers in ({}, {"Cache-Control": "max-age=86400"}):
            for framed in (False, True):
                with self.subTest(headers=headers, framed=framed):
                    server, browser = Server(SITES / "hosted", headers), self.browse()
                    self.is_framed = False
                    for site, days_ago, build in [("probe", 100, "FIRST UPLOAD"), ("second-upload", 0, "SECOND UPLOAD")]:
                        self.upload(site, days_ago)
                        browser.open("about:blank")
                        (self.open_framed if framed else browser.open)(f"{server.address}/")
                        self.expect(build, "note=(héllo)")
                    self.doCleanups()

    def test_a_zip_has_true_dates(self) -> None:
        self.assertLess(abs((SITES / "fresh/index.html").stat().st_mtime - time.time()), 86400)
