#!/usr/bin/env python3
"""Writes the C++ that defines page_files(), from a folder of gzipped files."""

import argparse
import gzip
from pathlib import Path


def literal(data: bytes) -> str:
    escaped = "".join(f"\\{byte:o}" for byte in data)
    return f'{{"{escaped}", {len(data)}}}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it may be missing, for a server with no page")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    rows = []
    for file in sorted(arguments.folder.glob("*.gz")):
        packed = file.read_bytes()
        rows.append(f'{{"{file.stem}", {literal(gzip.decompress(packed))}, {literal(packed)}}},\n')
    arguments.output.write_text(
        '#include "server/web/web_routes.hpp"\n'
        "std::span<const tallyho::web::PageFile> tallyho::web::page_files() {\n"
        f"static const std::vector<PageFile> files{{\n{''.join(rows)}}};\n"
        "return files;\n}\n"
    )


if __name__ == "__main__":
    main()
