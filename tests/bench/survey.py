#!/usr/bin/env python3
"""Play every OpenArena map with the server's own bots, and say on which the game works.

A level passes when each team delivers a chicken within the minute, and the bots are stuck for under
5% of their living time. docs/navigation.md has the method.
"""

import argparse
import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import debian_packages

# In the order that the game reads them: a map in a later one replaces its namesake.
ARCHIVES = {
    "openarena-081-maps": "pak1-maps.pk3",
    "openarena-085-data": "pak6-patch085.pk3",
    "openarena-088-data": "pak6-patch088.pk3",
}
LEAST_PASSING_MAPS = 65
MAX_STUCK_SHARE = 0.05


@dataclass
class Run:
    seed: int
    red: int
    blue: int
    living_ticks: int
    stuck_ticks: int

    @property
    def stuck_share(self) -> float:
        return self.stuck_ticks / max(self.living_ticks, 1)

    @property
    def passed(self) -> bool:
        return self.red > 0 and self.blue > 0 and self.stuck_share < MAX_STUCK_SHARE

    def __str__(self) -> str:
        verdict = "" if self.passed else "FAIL"
        return f"{self.red:3} {self.blue:4} {self.stuck_share:6.1%} {verdict:4}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev survey", description=__doc__)
    parser.add_argument("levels", nargs="*", help="more levels, each of which must pass")
    parser.add_argument("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seeds", type=int, default=1, help="play each level this many times")
    parser.add_argument("--no-openarena", action="store_true", help="play only the levels given")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="levels at a time")
    arguments = parser.parse_args()
    if arguments.no_openarena and not arguments.levels:
        parser.error("--no-openarena leaves no level to play")
    if arguments.seeds < 1 or arguments.jobs < 1:
        parser.error("--seeds and --jobs must be at least 1")
    return arguments


def openarena_levels(programs: Path) -> list[str]:
    levels = {}
    for package, name in ARCHIVES.items():
        archive = debian_packages.find_file(package, f"**/baseoa/{name}", programs)
        with zipfile.ZipFile(archive) as files:
            for path in map(Path, files.namelist()):
                if path.suffix == ".bsp":
                    levels[path.stem] = f"{archive}:{path.stem}"
    return [levels[name] for name in sorted(levels)]


def play(level: str, arguments: argparse.Namespace) -> list[Run] | str:
    """A run for each seed, or the reason why there is none."""
    command = [arguments.bin / "tallyho-survey", level, "--seeds", str(arguments.seeds)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        return done.stderr.strip() or f"exit code {done.returncode}"
    return [Run(**json.loads(line)) for line in done.stdout.splitlines()]


def survey(title: str, levels: list[str], least: int, arguments: argparse.Namespace) -> bool:
    """Whether all the levels load, and with each seed at least `least` of them pass."""
    print(f"{title:24}" + " | red blue  stuck     " * arguments.seeds)
    runs: list[Run] = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for level, result in zip(levels, pool.map(lambda level: play(level, arguments), levels)):
            cells = [result] if isinstance(result, str) else map(str, result)
            print(f"{Path(level).name.split(':')[-1]:24} |", " | ".join(cells), flush=True)
            runs += [] if isinstance(result, str) else result
    counts = [sum(run.passed for run in runs if run.seed == seed)
              for seed in range(1, arguments.seeds + 1)]
    stuck = sum(run.stuck_ticks for run in runs) / max(sum(run.living_ticks for run in runs), 1)
    print(f"Of {len(levels)}, these many pass with each seed: {', '.join(map(str, counts))}; "
          f"{least} must. Stuck for {stuck:.2%} of all living time.\n")
    return len(runs) == len(levels) * arguments.seeds and min(counts) >= least


def main() -> int:
    arguments = parse_arguments()
    passed = True
    if not arguments.no_openarena:
        levels = openarena_levels(arguments.bin)
        passed &= survey("OpenArena", levels, LEAST_PASSING_MAPS, arguments)
    if arguments.levels:
        passed &= survey("Other levels", arguments.levels, len(arguments.levels), arguments)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
