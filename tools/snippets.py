#!/usr/bin/env python3
"""Keeps the files that a page quotes the same as the real ones.

A page quotes a file by naming it in a comment, `<!-- PATH -->`, on the line
before a fenced block.
"""

import argparse
import re
import sys
from pathlib import Path

QUOTE = re.compile(r"^(<!-- (\S+/\S+) -->\n```\w*\n).*?^```$", re.MULTILINE | re.DOTALL)


def requote(match: re.Match[str]) -> str:
    return f"{match[1]}{Path(match[2]).read_text()}```"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fix", action="store_true", help="rewrite the pages")
    parser.add_argument("pages", nargs="+", type=Path)
    arguments = parser.parse_args()

    status = 0
    for page in arguments.pages:
        text = page.read_text()
        current = QUOTE.sub(requote, text)
        if current == text:
            continue
        if arguments.fix:
            page.write_text(current)
        else:
            print(f"{page}: a quoted file has changed; run tools/lint --fix", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
