#!/usr/bin/env python3
"""Writes the enums of the .fbs files beside this script as C++, C, C# and JavaScript.

The build runs it whenever a schema changes. What it writes is committed, so that tallyho.h and
Tallyho.cs can be copied into a game as they stand. With --check it writes nothing, and fails if
any of those files is out of date.
"""

import argparse
import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

SCHEMAS = Path(__file__).resolve().parent
ROOT = SCHEMAS.parent.parent
WIDTH = 100
BANNER = "Written by protocol/schema/generate_enums.py: edit the schema instead."

# A value whose comment ends with this is left out of C and C#.
INTERNAL = "Not in the C API."

# The simulation has no use for these, so in C++ they belong to the protocol.
PROTOCOL_ENUMS = ("Capability", "PoseFlags", "Reason")


@dataclass(frozen=True)
class Value:
    name: str
    index: int
    comment: str


@dataclass(frozen=True)
class Enum:
    name: str
    comment: str
    is_flags: bool
    values: list[Value]


@dataclass(frozen=True)
class Exported:
    """How the C API spells an enum."""

    c_prefix: str
    csharp: str
    # When set, 0 is NONE, with this comment, and the schema's values start at 1.
    none: str = ""


EXPORTED = {
    "Ability": Exported("ABILITY", "Ability"),
    "ActuatorKind": Exported("MOVER", "MoverKind : uint"),
    "Button": Exported("BUTTON", "Buttons : uint"),
    "Duck": Exported("DUCK", "Duck : uint"),
    "EntityKind": Exported("KIND", "Kind : uint"),
    "EventType": Exported("EVENT", "MatchEventType : uint"),
    "HudKind": Exported("HUD", "HudKind : uint"),
    "Medium": Exported("MEDIUM", "Medium : uint"),
    "ObjectShape": Exported("SHAPE", "ObjectShape : uint"),
    "Phase": Exported("PHASE", "Phase : uint"),
    "PlayerClass": Exported("CLASS", "PlayerClass : uint"),
    "PoseFlags": Exported("FLAG", "PoseFlags : uint"),
    "Reason": Exported("END", "EndReason : uint", none="it has not ended"),
    "Skill": Exported("SKILL", "Skill : uint"),
    "Team": Exported("TEAM", "Team : uint", none="when you ask for a team: the server picks one"),
    "Weapon": Exported("WEAPON", "Weapon : uint"),
}

# The enums that the live view needs.
IN_JAVASCRIPT = ("EntityKind", "FoxState", "HudKind", "ObjectShape", "PlayerClass", "Team")


def comment_text(lines: str) -> str:
    return " ".join(line.strip() for line in re.findall(r"///(.*)", lines))


def parse_values(enum: str, body: str) -> list[Value]:
    item = r"\s*((?:///.*\s+)*)([a-z_0-9]+)\s*(?:,|\Z)"
    if not re.fullmatch(f"(?:{item})+\\s*", body):
        sys.exit(f"enum {enum}: expected lower-case names with no numbers, and /// comments")
    return [
        Value(name, index, comment_text(comment))
        for index, (comment, name) in enumerate(re.findall(item, body))
    ]


def read_enums() -> dict[str, Enum]:
    """flatc can dump a parsed schema, but Debian ships nothing that reads the dump."""
    declaration = r"^((?:///.*\n)*)enum (\w+) *: *\w+ *(\(bit_flags\))?\s*\{([^}]*)\}"
    return {
        name: Enum(name, comment_text(comment), bool(flags), parse_values(name, body))
        for schema in sorted(SCHEMAS.glob("*.fbs"))
        for comment, name, flags, body in re.findall(declaration, schema.read_text(), re.MULTILINE)
    }


def wrapped(text: str, prefix: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=prefix, subsequent_indent=prefix)


def camel_case(name: str) -> str:
    return name.title().replace("_", "")


def cpp_enum(enum: Enum) -> list[str]:
    """A flag is its bit's number."""
    lines = wrapped(enum.comment, "/// ") + [f"enum class {enum.name} : std::uint8_t {{"]
    for value in enum.values:
        lines += wrapped(value.comment.removesuffix(INTERNAL), "  /// ") + [f"  {value.name},"]
    names = ", ".join(f'"{value.name}"' for value in enum.values)
    lines += ["};", "", f"constexpr auto names_of({enum.name}) {{"]
    lines += ["  return std::to_array<std::string_view>({", *wrapped(names, "      "), "  });"]
    return lines + ["}", ""]


def cpp_header(purpose: str, namespace: str, enums: list[Enum]) -> str:
    lines = [f"// {purpose}", f"// {BANNER}", "#pragma once", "", "#include <cstdint>", ""]
    lines += ['#include "shared/util/names.hpp"', "", "// clang-format off"]
    lines += [f"namespace {namespace} {{", ""]
    lines += [line for enum in enums for line in cpp_enum(enum)]
    return "\n".join(lines + [f"}}  // namespace {namespace}", ""])


def exported_values(enum: Enum) -> list[Value]:
    none = EXPORTED[enum.name].none
    return ([Value("none", 0, none)] if none else []) + [
        Value(value.name, 1 << value.index if enum.is_flags else value.index + bool(none),
              value.comment)
        for value in enum.values
        if not value.comment.endswith(INTERNAL)
    ]


def c_enum(enum: Enum) -> list[str]:
    values = exported_values(enum)
    lines = ["enum {"]
    for value in values:
        name = f"TALLYHO_{EXPORTED[enum.name].c_prefix}_{value.name.upper()}"
        line = f"  {name} = {value.index}{'' if value is values[-1] else ','}"
        comment = f"/* {value.comment} */"
        if not value.comment:
            lines.append(line)
        elif len(line) + len(comment) < WIDTH:
            lines.append(f"{line} {comment}")
        else:
            lines += wrapped(comment, "  ") + [line]
    return lines + ["};"]


def csharp_enum(enum: Enum) -> list[str]:
    values = ([Value("none", 0, "")] if enum.is_flags else []) + exported_values(enum)
    return [
        *(["    [Flags]"] if enum.is_flags else []),
        f"    public enum {EXPORTED[enum.name].csharp}",
        "    {",
        *(f"        {camel_case(value.name)} = {value.index}," for value in values),
        "    }",
    ]


def javascript_module(enums: list[Enum]) -> str:
    lines = ["// The names of the server's enums, in the order of their numbers.", f"// {BANNER}"]
    for enum in enums:
        constant = re.sub(r"(?<=.)(?=[A-Z])", "_", enum.name).upper() + "_NAMES"
        names = ", ".join(f'"{value.name}"' for value in enum.values)
        lines += ["", f"/** @typedef {{typeof {constant}[number]}} {enum.name} */"]
        lines += [f"export const {constant} = /** @type {{const}} */ (["]
        lines += wrapped(names + ",", "  ") + ["]);"]
    return "\n".join(lines) + "\n"


def with_regions(path: Path, enums: dict[str, Enum], write: Callable[[Enum], list[str]]) -> str:
    """The file, with what lies between each pair of markers written anew."""
    region = r"(^ */\* From the schema: (\w+) \*/\n).*?(^ */\* End \*/\n)"
    return re.sub(
        region,
        lambda found: found[1] + "\n".join(write(enums[found[2]])) + "\n" + found[3],
        path.read_text(),
        flags=re.DOTALL | re.MULTILINE,
    )


def outputs(enums: dict[str, Enum]) -> dict[Path, str]:
    c_header = ROOT / "client-stub/c_api/tallyho.h"
    csharp = ROOT / "client-stub/bindings/csharp/Tallyho.cs"
    return {
        ROOT / "shared/sim/enums.hpp": cpp_header(
            "The enums that the simulation shares with the wire.", "tallyho",
            [enum for enum in enums.values() if enum.name not in PROTOCOL_ENUMS]),
        ROOT / "protocol/codec/enums.hpp": cpp_header(
            "The enums that only the protocol needs.", "tallyho::protocol",
            [enum for enum in enums.values() if enum.name in PROTOCOL_ENUMS]),
        ROOT / "server/ops/live/page/enums.js": javascript_module(
            [enums[name] for name in IN_JAVASCRIPT]),
        c_header: with_regions(c_header, enums, c_enum),
        csharp: with_regions(csharp, enums, csharp_enum),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    check = parser.parse_args().check
    for path, text in outputs(read_enums()).items():
        # A file that is left alone makes nothing compile again.
        if path.exists() and path.read_text() == text:
            continue
        if check:
            sys.exit(f"{path.relative_to(ROOT)} is out of date: run {sys.argv[0]}")
        path.write_text(text)


if __name__ == "__main__":
    main()
