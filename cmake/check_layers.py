#!/usr/bin/env python3
"""Fails on an include that runs against the layers, or a header that does not say what it is for.

The linker cannot see the first: a header alone is enough to tie two folders together.
"""

import argparse
import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent

IO = "shared/util/io"
HTTP = "shared/util/http"
WIRE = "protocol/codec protocol/crypto protocol/transport"
ENET = "protocol/transport/enet"
ENET_TRANSPORT = f"{ENET}/enet_transport.hpp"
WEBSOCKET = "protocol/transport/websocket"
WEBSOCKET_TRANSPORT = f"{WEBSOCKET}/websocket_transport.hpp"
TRANSPORTS = f"{ENET_TRANSPORT} {WEBSOCKET_TRANSPORT}"
MATCH = "server/game server/level"
BOTS = "client-stub/library client-stub/tools/bots"

# What each layer may include, besides itself, shared/util and shared/sim. A file belongs to the
# longest path here that it starts with.
LAYERS = {
    "shared/util": "",
    IO: "",
    HTTP: IO,
    "shared/sim": "",
    "shared/input_script": "",
    "shared/map_svg": "",
    "shared/nav": "",
    "shared/bot_ai": "shared/nav",
    "protocol/codec": "",
    "protocol/crypto": "",
    "protocol/token": "protocol/crypto",
    "protocol/transport": "protocol/codec protocol/crypto",
    ENET: f"{WIRE} {ENET_TRANSPORT}",
    ENET_TRANSPORT: WIRE,
    WEBSOCKET: f"{IO} {WIRE} {WEBSOCKET_TRANSPORT}",
    WEBSOCKET_TRANSPORT: f"{IO} {WIRE}",
    "server/level": f"{IO} shared/map_svg",
    "server/game": "server/level shared/nav",
    "server/bots": f"{MATCH} shared/bot_ai shared/nav",
    "server/store": f"{IO} protocol/crypto protocol/token",
    "server/net": f"{IO} {WIRE} {TRANSPORTS} server/game",
    "server/record": f"{IO} shared/input_script protocol/codec protocol/crypto {MATCH}",
    "server/ops": f"{IO} {HTTP} {WIRE} {MATCH} server/net server/store",
    "server/web": f"{HTTP} {WEBSOCKET_TRANSPORT}",
    "server/playback": f"{IO} {WIRE} {MATCH} server/net server/record",
    "server/runtime": f"{IO} {WIRE} protocol/token {MATCH} server/net server/ops server/record "
    "server/bots server/playback server/store server/web",
    "server/scenario": f"{IO} shared/input_script {MATCH} server/bots server/runtime",
    "server/cli": f"{IO} {HTTP} shared/input_script protocol/crypto protocol/token {MATCH} "
    "server/ops server/playback server/record server/runtime server/scenario server/store",
    "client-stub/library": WIRE,
    "client-stub/c_api": f"{WIRE} client-stub/library",
    "client-stub/tools/netsim": IO,
    "client-stub/tools/bots": f"{IO} shared/bot_ai client-stub/library",
    "client-stub/tools/report": f"shared/map_svg {BOTS}",
    "client-stub/tools/cli": f"{IO} {HTTP} shared/input_script protocol/crypto protocol/token "
    f"{TRANSPORTS} {BOTS} client-stub/tools/netsim client-stub/tools/report",
}


def layer_of(path: str) -> str:
    holders = [layer for layer in LAYERS if Path(path).is_relative_to(layer)]
    return max(holders, key=len, default="")


def may_include(layer: str, target: str) -> bool:
    if target.startswith("<"):
        return layer == ENET or not target.startswith("<enet/")
    base = ["shared/util"] + ([] if layer.startswith("shared/util") else ["shared/sim"])
    return layer_of(target[1:]) in [layer, *base, *LAYERS[layer].split()]


def faults_in(path: str, text: str) -> Iterator[str]:
    if path.endswith(".hpp") and not text.startswith("// "):
        yield f"{path}:1: a header opens with a comment that says what it is for"
    if path.startswith("tests/"):
        return
    layer = layer_of(path)
    if not layer:
        yield f"{path}: is in no layer; add its folder to {Path(__file__).name}"
        return
    for number, line in enumerate(text.splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*([<"][^>"]+)', line)
        if include and not may_include(layer, include[1]):
            yield f"{path}:{number}: {layer} may not include {include[1][1:]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=ROOT, help="the tree to check")
    root = parser.parse_args().root
    faults = [
        fault
        for folder in ("shared", "protocol", "server", "client-stub", "tests")
        for path in sorted((root / folder).rglob("*.[ch]pp"))
        if "node_modules" not in path.parts
        for fault in faults_in(path.relative_to(root).as_posix(), path.read_text())
    ]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
