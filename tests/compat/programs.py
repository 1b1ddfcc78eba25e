"""Runs the programs of one version of Tallyho: a release, or the build under test."""

import json
import os
import re
import subprocess
import time
import urllib.request
from pathlib import Path

# It guards against hangs, and is no measure of speed.
TIMEOUT_SECONDS = 120
ADMIN_TOKEN = "compat-admin-token"
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TALLYHO_")}
# No folder can be made there, so clients keep no level, and download each one.
ENVIRONMENT["XDG_CACHE_HOME"] = os.devnull


def run(*command, cwd=None, **variables):
    """What the command prints. It must exit with 0."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, cwd=cwd,
                          env=ENVIRONMENT | variables, timeout=TIMEOUT_SECONDS)
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def wait_for(condition):
    """The first true value of `condition`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Version:
    def __init__(self, prefix, header):
        self.server = Path(prefix, "bin/tallyho-server")
        self.client = Path(prefix, "bin/tallyho-client")
        self.libraries = next(Path(prefix).glob("lib*/**/libtallyho.so.1")).parent
        self.header = Path(header)

    def play(self, server, *arguments):
        """The result of one of the client's commands."""
        return json.loads(run(self.client, *arguments, "--connect", server.address, "--json"))

    def admin(self, server, *arguments):
        return json.loads(run(self.server, "admin", *arguments, "--http", server.http,
                              "--token", ADMIN_TOKEN, "--json"))


class Server:
    """A server on free loopback ports, with its data in `folder`, for a `with` block."""

    def __init__(self, version, folder, *flags, command="serve"):
        self._log = Path(folder, "log")
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [version.server, command, "--bind", "127.0.0.1", "--port", "0",
                 "--http", "127.0.0.1:0", *flags],
                cwd=folder, stdin=subprocess.DEVNULL, stderr=log,
                env=ENVIRONMENT | {"TALLYHO_HTTP_ADMIN_TOKEN": ADMIN_TOKEN})
        self._bots = []

    def __enter__(self):
        self.address = self.logged(r"listening on (\S+) ")
        self.http = self.logged(r"HTTP at (\S+)\n")
        return self

    def __exit__(self, *error):
        for process in [*self._bots, self._process]:
            process.terminate()
            process.wait(TIMEOUT_SECONDS)
        assert self._process.returncode == 0, self._log.read_text()

    def logged(self, pattern):
        """Waits for a line of the log, and returns the pattern's group."""
        def search():
            assert self._process.poll() is None, self._log.read_text()
            return re.search(pattern, self._log.read_text())
        return wait_for(search)[1]

    def get(self, path):
        request = urllib.request.Request(f"http://{self.http}{path}",
                                         headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=TIMEOUT_SECONDS) as response:
            return response.read().decode()

    def add_bots(self, version, count):
        """Returns once they are in the match. They play until the server stops."""
        self._bots.append(subprocess.Popen(
            [version.client, "bots", "--connect", self.address, "--count", str(count),
             "--behaviour", "play", "--seconds", str(TIMEOUT_SECONDS)],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT))
        wait_for(lambda: len(json.loads(self.get("/api/v1/status"))["players"]) >= count)
