#!/usr/bin/env python3
"""Fails unless the script API's reference and its annotations list just what the server has."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINDINGS = "server/game/modes/lua"
REFERENCE = "docs/scripts.md"
ANNOTATIONS = "server/game/modes/scripts/tallyho.d.lua"

# The function that returns each table, and how a script writes the table's names.
TABLES = {
    "match_functions": "tallyho.",
    "world_functions": "tallyho.",
    "player_properties": "player.",
    "player_methods": "player:",
    "object_properties": "object.",
    "object_methods": "object:",
}


def read(path: str) -> str:
    return (ROOT / path).read_text(encoding="utf-8")


def between(text: str, start: str, end: str) -> str:
    _, found, rest = text.partition(start)
    if not found:
        sys.exit(f"{Path(__file__).name}: found no {start!r}")
    return rest.partition(end)[0]


def quoted(text: str) -> set[str]:
    return set(re.findall(r'"(\w+)"', text))


def as_handlers(names: set[str]) -> set[str]:
    return {f'on("{name}")' for name in names}


def in_server() -> set[str]:
    source = "".join(file.read_text(encoding="utf-8") for file in (ROOT / BINDINGS).iterdir())
    # This one is in no table, as it must work on a handle whose subject has gone.
    names = {"player.exists", "object.exists"}
    for table, prefix in TABLES.items():
        rows = between(source, f" {table}() {{", "\n}")
        names |= {prefix + name for name in re.findall(r'\{"(\w+)",', rows)}
    hooks = quoted(between(source, "names_of(Hook) {", "\n}"))
    events = quoted(between(read("shared/sim/enums.hpp"), "names_of(EventType) {", "\n}"))
    withheld = re.findall(r"EventType::(\w+)", between(source, "bool is_offered(", "\n}"))
    return names | as_handlers(hooks | (events - set(withheld)))


def first_cells(markdown: str) -> str:
    return " ".join(re.findall(r"^\|([^|]*)\|", markdown, re.MULTILINE))


def in_reference() -> set[str]:
    text = read(REFERENCE)
    names = set(re.findall(r"`((?:tallyho|player|object)[.:]\w+)", first_cells(text)))
    handlers = between(text, "\n## Hooks\n", "\n## ") + between(text, "\n## Events\n", "\n## ")
    return names | as_handlers(set(re.findall(r"`(\w+)`", first_cells(handlers))))


def in_annotations() -> set[str]:
    text = read(ANNOTATIONS)
    names = {name.lower() for name in re.findall(r"^function ([\w.:]+)\(", text, re.MULTILINE)}
    for kind in ("Player", "Object"):
        fields = between(text, f"---@class {kind}\n", f"local {kind}")
        names |= {f"{kind.lower()}.{name}" for name in re.findall(r"@field (\w+)", fields)}
    comment = text.partition("function tallyho.on(")[0].rpartition("\n\n")[2]
    return names | as_handlers(quoted(comment))


def main() -> int:
    real = in_server()
    faults = []
    for path, listed in ((REFERENCE, in_reference()), (ANNOTATIONS, in_annotations())):
        faults += [f"{path}: lacks {name}" for name in sorted(real - listed)]
        faults += [f"{path}: the server has no {name}" for name in sorted(listed - real)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
