#!/usr/bin/env python3
"""Writes a .glb of rolling ground with spawn points, to test and measure large levels with."""

import argparse
import json
import math
import struct
from array import array
from pathlib import Path


def height(x: float, z: float) -> float:
    """In metres. No slope is too steep to walk, and hardly two heights are alike."""
    return (3 * math.sin(x / 17) * math.cos(z / 23) + 0.8 * math.sin(x / 5 + z / 7)
            + 0.05 * math.sin(x * 1.9) * math.sin(z * 2.3))


def terrain(cells: int, metres: float) -> bytes:
    side = cells + 1
    steps = [metres * (i / cells - 0.5) for i in range(side)]
    points = array("f", (v for z in steps for x in steps for v in (x, height(x, z), z)))
    firsts = (row * side + column for row in range(cells) for column in range(cells))
    corners = array("I", (first + step for first in firsts
                          for step in (0, side, side + 1, 0, side + 1, 1)))
    spots = [(metres * across / 5, metres * along / 40)
             for across in (-1, 1) for along in range(-4, 4)]
    nodes = [{"name": "Ground", "mesh": 0}] + [
        {"name": f"info_player_deathmatch_{'red' if x < 0 else 'blue'}",
         "translation": [x, height(x, z) + 1, z]} for x, z in spots]
    binary = points.tobytes() + corners.tobytes()
    text = json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"name": "grass",
                    "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": side * side, "type": "VEC3",
             "min": [min(points[axis::3]) for axis in range(3)],
             "max": [max(points[axis::3]) for axis in range(3)]},
            {"bufferView": 1, "componentType": 5125, "count": len(corners), "type": "SCALAR"}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 4 * len(points)},
            {"buffer": 0, "byteOffset": 4 * len(points), "byteLength": 4 * len(corners)}],
        "buffers": [{"byteLength": len(binary)}],
    }).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
            + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--cells", type=int, default=350, help="along each side [350]")
    parser.add_argument("--metres", type=float, default=200, help="along each side [200]")
    arguments = parser.parse_args()
    arguments.file.write_bytes(terrain(arguments.cells, arguments.metres))


if __name__ == "__main__":
    main()
