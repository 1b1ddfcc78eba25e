"""Uses what ./dev sdk left in build/sdk/ as a game's programmer would, against $BUILD's server."""

import asyncio
import json
import os
import random
import re
import shutil
import sys
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/compat"))

from programs import Server, Version, run  # noqa: E402

SDK = ROOT / "build/sdk"
HEADER = SDK / "include/tallyho.h"
FUNCTIONS = set(re.findall(r"^TALLYHO_API .* (tallyho_\w+)\(", HEADER.read_text(), re.M))
OURS = Version(Path(os.environ["BUILD"]).resolve(), HEADER)
WINE = ROOT / "tests/sdk/wine"
STRICT_C = ("-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{HEADER.parent}")


class BadLink(asyncio.DatagramProtocol):
    """One client's way to a server on loopback: 150 ms round trip, and 5% lost each way."""

    def __init__(self, server):
        host, port = server.split(":")
        self._server, self._client = (host, int(port)), None
        self._random = random.Random(1)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)

    def __enter__(self):
        self._socket, _ = self._loop.run_until_complete(
            self._loop.create_datagram_endpoint(lambda: self, local_addr=("127.0.0.1", 0)))
        self._thread.start()
        return "127.0.0.1:{1}".format(*self._socket.get_extra_info("sockname"))

    def __exit__(self, *error):
        self._loop.call_soon_threadsafe(self._socket.close)
        self._loop.call_soon_threadsafe(self._loop.call_soon, self._loop.stop)
        self._thread.join()
        self._loop.close()

    def datagram_received(self, data, sender):
        if sender != self._server:
            self._client = sender
        if self._random.random() >= 0.05:
            receiver = self._client if sender == self._server else self._server
            self._loop.call_later(0.075, self._socket.sendto, data, receiver)


class Sdk(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def walk_twice(self, *command, **variables):
        """Over a bad link, and with one identity file, which must name one account."""
        with Server(OURS, self.folder) as server:
            server.add_bots(OURS, 3)
            for seconds in (12, 0):
                with BadLink(server.address) as address:
                    printed = run(*command, address, "keys/me.key", seconds, cwd=self.folder,
                                  **variables)
                print(printed.splitlines()[-1], file=sys.stderr)
                found = re.search(r"farm has [1-9]\d* triangles and \d+ movers; "
                                  r"(\d+) ms, (\d+) ticks compared, "
                                  r"0 mispredictions", printed)
                self.assertTrue(found, printed)
                self.assertGreater(int(found[2]), 20 * seconds)
                self.assertGreaterEqual(int(found[1]), 150)
        key = run(OURS.server, "keygen", "--show", self.folder / "keys/me.key").strip()
        accounts = re.findall(r'Connect: \d+ "walker" .* as "key:(\w+)"',
                              (self.folder / "log").read_text())
        self.assertEqual((set(accounts), len(accounts) >= 2), ({key}, True))
        self.assertEqual(os.listdir(self.folder / "keys"), ["me.key"])


class Linux(Sdk):
    LIBRARIES = SDK / "linux-x64"

    def test_it_needs_only_the_runtimes_and_throws_nothing(self):
        library = self.LIBRARIES / "libtallyho.so"
        needed = set(re.findall(r"NEEDED +([a-z+_]+)", run("objdump", "-p", library)))
        self.assertLessEqual(needed, {"ld", "libc", "libm", "libgcc_s", "libstdc++"})
        symbols = run("nm", "-D", library)
        self.assertEqual(set(re.findall(r" [TDBRWV] (\w+)", symbols)), FUNCTIONS)
        self.assertNotIn("__cxa_throw", symbols)

    def test_the_c_example_plays(self):
        run("cc", *STRICT_C, SDK / "examples/c/walk.c", f"-L{self.LIBRARIES}", "-ltallyho", "-o",
            self.folder / "walk")
        self.walk_twice(self.folder / "walk", LD_LIBRARY_PATH=str(self.LIBRARIES))

    def test_a_client_only_build_installs(self):
        run("cmake", "--install", ROOT / "build/client-linux-x64", "--prefix", self.folder / "usr")
        run("cmake", "-G", "Ninja", "-S", SDK / "examples/c", "-B", self.folder / "build",
            f"-DCMAKE_PREFIX_PATH={self.folder}/usr")
        run("cmake", "--build", self.folder / "build")


class Windows(Sdk):
    LIBRARIES = SDK / "windows-x64"

    def build(self, source):
        shutil.copy(self.LIBRARIES / "tallyho.dll", self.folder)
        run("x86_64-w64-mingw32-gcc-posix", *STRICT_C, source, self.LIBRARIES / "tallyho.lib", "-o",
            self.folder / "program.exe")
        return self.folder / "program.exe"

    def test_it_needs_only_windows(self):
        listing = run("x86_64-w64-mingw32-objdump", "-p", self.LIBRARIES / "tallyho.dll")
        needed = set(re.findall(r"DLL NAME: (\w+)", listing.upper()))
        self.assertLessEqual(needed, {"ADVAPI32", "KERNEL32", "MSVCRT", "WINMM", "WS2_32"})
        self.assertEqual(set(re.findall(r"^\t\[ *\d+\] (\w+)$", listing, re.M)), FUNCTIONS)

    def test_the_c_example_plays_under_wine(self):
        self.walk_twice(WINE, self.build(SDK / "examples/c/walk.c"))

    def test_a_path_is_utf_8(self):
        (self.folder / "key.c").write_text("""
            #include <stdio.h>
            #include <tallyho.h>
            int main(void) {
              char key[65] = "";
              return tallyho_identity_key("Zoë/鍵.key", key) != TALLYHO_OK || puts(key) < 0;
            }""", encoding="utf-8")
        key = run(WINE, self.build(self.folder / "key.c"), cwd=self.folder, LC_ALL="C.UTF-8")
        self.assertEqual(run(OURS.server, "keygen", "--show", self.folder / "Zoë/鍵.key"), key)


class WebAssembly(Sdk):
    def test_it_exports_the_api_and_asks_its_host_for_a_socket(self):
        said = json.loads(run("node", "--no-warnings", "--experimental-wasi-unstable-preview1",
                              ROOT / "tests/sdk/connect.mjs", SDK / "wasm/tallyho.wasm"))
        self.assertEqual(set(said["exports"]),
                         FUNCTIONS | {"_initialize", "memory", "malloc", "free"})
        self.assertEqual(said["asked"], ["ws://127.0.0.1:1/socket"])
        self.assertEqual((said["result"], said["error"]),
                         (-3, "the page cannot open a WebSocket to 'ws://127.0.0.1:1/socket'"))


if __name__ == "__main__":
    unittest.main()
