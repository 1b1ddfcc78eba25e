#!/usr/bin/env python3
"""Measure the whole server under bots, beside a bare ENet host and, if asked, ioquake3."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import debian_packages
import measure_ioquake3
from processes import cpu_us, resident_mib, running

Figures = dict[str, float]

SETTLING_SECONDS = 3
COLUMNS = {
    "cpu_us": "CPU per client-tick (us)",
    "bytes_down": "Bytes down per client-second",
    "bytes_up": "Bytes up",
    "memory_mib": "Memory (MiB)",
    "error_p99": "Interpolation error, p99 (units)",
    "withheld_percent": "Hidden enemies withheld (%)",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--bin", type=Path, required=True, help="the built programs")
    parser.add_argument("--maps", nargs="+", default=["oa_thor", "sleekgrinder"],
                        help="OpenArena maps, level files, or farm")
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--tick-rate", type=int, default=125)
    parser.add_argument("--seconds", type=int, default=10, help="of each timed window")
    parser.add_argument("--runs", type=int, default=3, help="the table shows their median")
    parser.add_argument("--peer", metavar="ioquake3|SCRIPT",
                        help="also measure Debian's ioquake3, or run a script of your own that "
                             "does; see docs/performance.md")
    return parser.parse_args()


def find_map(name: str, programs: Path) -> str:
    if name == "farm":
        return name
    if Path(name).is_file():
        return str(Path(name).resolve())
    maps = debian_packages.openarena_maps(programs)
    with zipfile.ZipFile(maps) as archive:
        if f"maps/{name}.bsp" not in archive.namelist():
            sys.exit(f"{name} is neither a file nor a map in {maps.name}")
        return archive.extract(f"maps/{name}.bsp", programs.parent / "bench-maps")


def watch(pid: int, args: argparse.Namespace) -> Figures:
    """What a server uses over the timed window."""
    start, before = time.monotonic(), cpu_us(pid)
    time.sleep(args.seconds)
    used_us = cpu_us(pid) - before
    client_ticks = (time.monotonic() - start) * args.tick_rate * args.clients
    return {"cpu_us": used_us / client_ticks, "memory_mib": resident_mib(pid)}


def wait_for_log(log: Path, pattern: str, count: int = 1) -> str:
    for _ in range(600):
        found: list[str] = re.findall(pattern, log.read_text())
        if len(found) >= count:
            return found[0]
        time.sleep(0.1)
    sys.exit(f"the server's log never showed '{pattern}':\n{log.read_text()[-2000:]}")


def measure_tallyho(args: argparse.Namespace, level: str, seed: int, folder: Path) -> Figures:
    log = folder / "server.log"
    serve = [args.bin / "tallyho-server", "--map", level, "--tick-rate", args.tick_rate]
    serve += ["--max-players", args.clients, "--bind", "127.0.0.1", "--port", 0]
    serve += ["--http", "127.0.0.1:0", "--set", "match.score_limit=100000"]
    with log.open("w") as errors, running(serve, cwd=folder, stderr=errors) as server:
        load = [args.bin / "tallyho-client", "bots", "--count", args.clients, "--seed", seed]
        load += ["--connect", wait_for_log(log, r"listening on (\S+)"), "--json"]
        load += ["--seconds", args.seconds + SETTLING_SECONDS + 1]
        with running(load, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as bots:
            wait_for_log(log, "Join: ", args.clients)
            time.sleep(SETTLING_SECONDS)
            figures = watch(server.pid, args)
            output, complaints = bots.communicate()
    if bots.returncode != 0:
        sys.exit(f"the bots failed:\n{output}{complaints}")
    seen = json.loads(output)
    if seen["snapshots_per_client_s"] < 0.98 * args.tick_rate:
        sys.exit(f"the server or the bots fell behind, so the figures would flatter:\n{output}")
    figures["bytes_down"] = seen["bytes_down_per_client_s"]
    figures["bytes_up"] = seen["bytes_up_per_client_s"]
    figures["withheld_percent"] = 100 * (seen["hidden_withheld_share"] or 0)
    figures["error_p99"] = seen["interpolation_error_p99"]
    return figures


def measure_floor(args: argparse.Namespace) -> Figures:
    seconds = args.seconds + SETTLING_SECONDS + 1
    floor, sizes = args.bin / "tallyho-floor", [args.clients, args.tick_rate, seconds]
    with running([floor, "server", *sizes, 0], stdout=subprocess.PIPE) as server:
        assert server.stdout is not None
        port = server.stdout.readline().strip()
        with running([floor, "clients", *sizes, port], stdout=subprocess.DEVNULL):
            time.sleep(SETTLING_SECONDS)
            figures = watch(server.pid, args)
            received = int(server.stdout.readline())
    if received < 0.95 * args.clients * args.tick_rate * seconds:
        sys.exit(f"the bare ENet host received only {received} packets")
    return {"cpu_us": figures["cpu_us"]}


def find_peer(args: argparse.Namespace) -> list[object]:
    """The command that measures the peer. What cannot work is refused before any run."""
    if args.peer == "ioquake3":
        measure_ioquake3.check_can_run(args.bin, args.maps, args.clients)
        return [sys.executable, measure_ioquake3.__file__, "--bin", args.bin]
    if not shutil.which(args.peer):
        sys.exit(f"--peer: {args.peer} is neither ioquake3 nor an executable file")
    return [args.peer]


def measure_peer(args: argparse.Namespace, name: str, seed: int) -> Figures:
    command = [*args.peer_command, "--map", name, "--clients", args.clients]
    command += ["--sv-fps", args.tick_rate, "--seconds", args.seconds, "--seed", seed]
    with running(command, stdout=subprocess.PIPE) as peer:
        output, _ = peer.communicate()
    if peer.returncode != 0:
        sys.exit(f"{output}measuring {args.peer} failed on {name}")
    seen = json.loads(output)
    # It spins before each tick. That is not work, so it is not held against it.
    spin_us = seen["empty_server_cpu_us_per_tick"] / args.clients
    figures = {
        "cpu_us": seen["cpu_us_per_snapshot"] - spin_us,
        "bytes_down": seen["down_bytes_per_client_s"],
        "memory_mib": seen["rss_mib"],
    }
    if "up_bytes_per_client_s" in seen:
        figures["bytes_up"] = seen["up_bytes_per_client_s"]
    return figures


def measure_map(args: argparse.Namespace, name: str) -> dict[str, Figures]:
    """The subjects take turns, so that a change in the machine's speed falls on all alike."""
    level = find_map(name, args.bin)
    runs: dict[str, list[Figures]] = {}
    for seed in range(1, args.runs + 1):
        with tempfile.TemporaryDirectory() as folder:
            run = {"Tallyho": measure_tallyho(args, level, seed, Path(folder))}
        run["bare ENet"] = measure_floor(args)
        if args.peer:
            run["ioquake3"] = measure_peer(args, name, seed)
        print(f"{name}, run {seed}: {json.dumps(run)}", file=sys.stderr)
        for subject, figures in run.items():
            runs.setdefault(subject, []).append(figures)
    return {
        subject: {key: statistics.median(run[key] for run in results) for key in results[0]}
        for subject, results in runs.items()
    }


def print_table(results: dict[str, dict[str, Figures]]) -> None:
    def row(name: str, subject: str, figures: Figures) -> None:
        cells = [
            "" if key not in figures else f"{figures[key]:.{0 if figures[key] > 1000 else 2}f}"
            for key in COLUMNS
        ]
        print("| " + " | ".join([name, subject, *cells]) + " |")

    print("| " + " | ".join(["Map", "Server", *COLUMNS.values()]) + " |")
    print("|---" * (2 + len(COLUMNS)) + "|")
    for name, subjects in results.items():
        for subject, figures in subjects.items():
            row(name, subject, figures)
        ours = subjects.pop("Tallyho")
        for subject, theirs in subjects.items():
            row(name, f"Tallyho / {subject}", {key: ours[key] / theirs[key] for key in theirs})


def main() -> None:
    args = parse_arguments()
    args.bin = args.bin.resolve()
    if args.peer:
        args.peer_command = find_peer(args)
    print_table({Path(name).stem: measure_map(args, name) for name in args.maps})


if __name__ == "__main__":
    main()
