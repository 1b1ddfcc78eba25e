#!/usr/bin/env python3
"""Measure Debian's ioquake3 server in an OpenArena deathmatch of UDP bots, on loopback.

Prints one JSON object. Exits with 1, naming the check, unless every bot joined and moved and was
sent deltas, as the figures would then be those of a lighter load.
"""

import argparse
import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

import debian_packages
from processes import cpu_us, resident_mib, running

MAX_CLIENTS = 64
LOAD_PROGRAM = "tallyho-ioquake3-load"
LOOPBACK = "127.0.0.1"
START_SECONDS = 20
IDLE_SECONDS = 2

# The engine reads these before any file, and its command line holds only some 30 commands.
STARTUP_SETTINGS: dict[str, object] = {
    "dedicated": 1,  # 2 would announce the server to the master servers
    **{f"sv_master{number}": '""' for number in range(1, 6)},
    "com_standalone": 1,  # or it would ask an authorisation server about clients
    "net_enabled": 1,  # IPv4 alone, since net_ip does not bind IPv6
    "net_ip": LOOPBACK,
    "net_port": -1,  # any free port
    "com_basegame": "baseoa",
    "com_protocol": 71,
    "com_legacyprotocol": 0,
    "vm_game": 0,  # the native game module, so that bytecode does not slow it
    "bot_enable": 0,
}
MATCH_SETTINGS: dict[str, object] = {
    "sv_pure": 0,  # the bots have no game files to show checksums of
    "sv_minRate": 100_000_000,  # or a fragmented snapshot is throttled and the next one skipped
    "g_gametype": 0,
    "g_doWarmup": 0,
    "fraglimit": 0,
    "timelimit": 0,
    "g_log": '""',
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--bin", type=Path, required=True, help="the built programs")
    parser.add_argument("--map", default="oa_thor", help="an OpenArena map")
    parser.add_argument("--clients", type=int, default=MAX_CLIENTS, help="how many bots play")
    parser.add_argument("--sv-fps", type=int, default=125,
                        help="the tick rate; ticks are whole milliseconds, so 60 gives 62.5")
    parser.add_argument("--seconds", type=int, default=10, help="of the timed window")
    parser.add_argument("--seed", type=int, default=1, help="of the bots' input")
    parser.add_argument("--spread", action="store_true", help="stagger the bots over each tick")
    args = parser.parse_args()
    limits = {"clients": (1, MAX_CLIENTS), "sv_fps": (10, 1000), "seconds": (1, 600),
              "seed": (0, 1_000_000)}
    for name, (low, high) in limits.items():
        if not low <= getattr(args, name) <= high:
            parser.error(f"--{name.replace('_', '-')} must be from {low} to {high}")
    args.bin = args.bin.resolve()
    args.tick_ms = 1000 // args.sv_fps
    return args


def check_can_run(programs: Path, maps: list[str], clients: int) -> None:
    if clients > MAX_CLIENTS:
        sys.exit(f"ioquake3 takes at most {MAX_CLIENTS} clients")
    if not (programs / LOAD_PROGRAM).is_file():
        sys.exit(f"{programs / LOAD_PROGRAM} is missing; ./dev bench builds it")
    with zipfile.ZipFile(debian_packages.openarena_maps(programs)) as archive:
        known = sorted(Path(name).stem for name in archive.namelist() if name.endswith(".bsp"))
    for name in maps:
        if name not in known:
            sys.exit(f"ioquake3 cannot play {name}. Its maps are {', '.join(known)}")


def write_game_folder(args: argparse.Namespace, home: Path) -> None:
    """Only what a server reads. The rest of OpenArena is 300 MB of art and other maps."""
    game = home / "baseoa"
    game.mkdir()
    for file in (
        debian_packages.find_file("openarena-server", "**/baseoa/qagame*.so", args.bin),
        debian_packages.find_file("openarena-data", "**/baseoa/pak0.pk3", args.bin),
        debian_packages.openarena_maps(args.bin),
    ):
        (game / file.name).symlink_to(file)
    settings = {**MATCH_SETTINGS, "sv_fps": args.sv_fps, "sv_maxclients": args.clients}
    lines = [f"set {name} {value}\n" for name, value in settings.items()]
    (game / "match.cfg").write_text("".join(lines))


def server_command(engine: Path, map_name: str, home: Path) -> list[object]:
    command: list[object] = [engine]
    for name, value in [*STARTUP_SETTINGS.items(), ("fs_basepath", home), ("fs_homepath", home)]:
        command += ["+set", name, value]
    return command + ["+exec", "match.cfg", "+map", map_name]


def loopback_port(pid: int) -> int | None:
    """The server's UDP port, once it has one. It does not print the one that it was given."""
    port = None
    files = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):  # closed since it was listed
            files.add(os.readlink(descriptor))
    loopback = f"{int.from_bytes(socket.inet_aton(LOOPBACK), sys.byteorder):08X}"
    for table in Path("/proc/net").glob("udp*"):
        for row in map(str.split, table.read_text().splitlines()[1:]):
            if f"socket:[{row[9]}]" not in files:
                continue
            address, port_in_hex = row[1].split(":")
            if address != loopback:
                sys.exit(f"ioquake3 bound another address than {LOOPBACK}, so it was stopped")
            port = int(port_in_hex, 16)
    return port


def answers(port: int) -> bool:
    """It answers only once the map has loaded."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.settimeout(1)
        probe.sendto(b"\xff\xff\xff\xffgetinfo", (LOOPBACK, port))
        try:
            return b"infoResponse" in probe.recv(2048)
        except TimeoutError:
            return False


def log_tail(log: Path) -> str:
    return "The server's log ends:\n" + log.read_text(errors="replace")[-1000:]


def wait_until_serving(server: "subprocess.Popen[str]", log: Path) -> int:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        port = loopback_port(server.pid)
        if port is not None and answers(port):
            return port
        time.sleep(0.1)
    sys.exit(f"ioquake3 did not start. {log_tail(log)}")


def measure_empty(pid: int, tick_ms: int) -> float:
    """CPU microseconds a tick with nobody playing, most of which is a busy-wait for the tick."""
    start, before = time.monotonic(), cpu_us(pid)
    time.sleep(IDLE_SECONDS)
    return (cpu_us(pid) - before) / ((time.monotonic() - start) * 1000 / tick_ms)


def measure_loaded(args: argparse.Namespace, command: list[object], pid: int,
                   log: Path) -> dict[str, Any]:
    with running(command, stdout=subprocess.PIPE) as load:
        assert load.stdout is not None
        if not load.stdout.readline():
            sys.exit(f"the bots could not join. {log_tail(log)}")
        start, before = time.monotonic(), cpu_us(pid)
        report = load.stdout.readline()
        if not report:
            sys.exit(f"the bots did not last the run. {log_tail(log)}")
        seconds, used_us = time.monotonic() - start, cpu_us(pid) - before
    seen = json.loads(report)
    # A server that falls behind skips snapshots, so its cost is shared over those that it sent.
    snapshots = seconds * args.clients * seen["snapshots_per_client_s"]
    return {
        "seconds": round(seconds, 2),
        "cpu_percent": round(used_us / seconds / 1e4, 1),
        "cpu_us_per_snapshot": round(used_us / max(snapshots, 1), 2),
        "rss_mib": round(resident_mib(pid), 1),
        **seen,
    }


def failed_checks(figures: dict[str, Any], pid: int, log: Path) -> list[str]:
    entered = set(re.findall(rb"ClientBegin: (\d+)", log.read_bytes()))
    checks = {
        "the game module was native": "/baseoa/qagame" in Path(f"/proc/{pid}/maps").read_text(),
        "every bot entered the game": len(entered) == figures["clients"],
        "every bot moved": figures["slowest_client_speed"] > 20,
        "all input was simulated": abs(figures["simulated_share"] - 1) < 0.05,
        "snapshots were deltas": figures["delta_share"] > 0.95,
    }
    return [name for name, passed in checks.items() if not passed]


def measure(args: argparse.Namespace, home: Path) -> dict[str, Any]:
    engine = debian_packages.find_file("ioquake3-server", "usr/lib/ioquake3/ioq3ded", args.bin)
    write_game_folder(args, home)
    log = home / "server.log"
    with log.open("w") as output, running(
        server_command(engine, args.map, home), env={"HOME": str(home)},
        stdin=subprocess.DEVNULL, stdout=output, stderr=output,
    ) as server:
        port = wait_until_serving(server, log)
        load = [args.bin / LOAD_PROGRAM, engine, "--port", port, "--clients", args.clients]
        load += ["--tick-ms", args.tick_ms, "--seconds", args.seconds, "--seed", args.seed]
        load += ["--spread"] if args.spread else []
        figures = {
            "map": args.map,
            "clients": args.clients,
            "tick_hz": 1000 / args.tick_ms,
            "spread": args.spread,
            "seed": args.seed,
            "empty_server_cpu_us_per_tick": round(measure_empty(server.pid, args.tick_ms)),
            **measure_loaded(args, load, server.pid, log),
        }
        return {**figures, "failed_checks": failed_checks(figures, server.pid, log)}


def main() -> None:
    args = parse_arguments()
    check_can_run(args.bin, [args.map], args.clients)
    # The default action would leave the server running.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    with tempfile.TemporaryDirectory() as home:
        figures = measure(args, Path(home))
    print(json.dumps(figures))
    if figures["snapshots_per_client_s"] < 0.98 * figures["tick_hz"]:
        print(f"ioquake3 sent {figures['snapshots_per_client_s']:.0f} of {figures['tick_hz']:.0f} "
              "snapshots a second, so its bytes are fewer than on a faster or idler machine",
              file=sys.stderr)
    if figures["failed_checks"]:
        sys.exit("these checks failed: " + "; ".join(figures["failed_checks"]))


if __name__ == "__main__":
    main()
