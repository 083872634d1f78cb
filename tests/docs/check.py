#!/usr/bin/env python3
"""Checks the manual against the source, and against a stepgrad that is installed under PREFIX.

    python3 tests/docs/check.py PREFIX [WORD]

With a word, such as "api" or "link", it runs only the checks whose description contains that word.
"""
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True  # the source may be read-only, and must stay clean for `make dist`

import commands
import examples
import lessons
import links
import names
import wording
from pages import Fault, read_pages

# The programs that the checks run, and Debian's package for each.
TOOLS = {"cmark-gfm": "cmark-gfm", "mandoc": "mandoc", "ctags": "universal-ctags", "pkg-config": "pkg-config",
         "gcc": "gcc", "g++": "g++", "clang": "clang", "cmake": "cmake"}


def checks(prefix: Path, scratch: Path) -> dict[str, Iterator[str]]:
    """Maps the description of each check to a generator of the problems that it finds."""
    pages, texts, readmes = read_pages(), lessons.read_lessons("*.md"), lessons.read_lessons("README.md")
    return {
        **{f"the examples of {page.name} work": examples.examples_work(page, prefix, scratch) for page in pages},
        "every public name is explained": names.names_are_explained(pages, prefix),
        "every environment variable is explained": names.variables_are_explained(pages),
        "every name in the manual exists": names.names_exist(pages, prefix),
        "the manual and the man pages have every command and option": commands.commands_are_explained(pages, prefix),
        "every link leads somewhere": links.links_lead_somewhere(pages + texts),
        "every page is listed and installed": links.pages_are_listed(pages, prefix),
        "every path exists": links.paths_exist(pages),
        "every page that the source cites exists": links.cited_pages_exist(),
        "the manual, the man pages and the lessons use standard terms": wording.terms_are_standard(pages + texts),
        "the tour leaves out no folder": links.tour_is_whole(pages),
        "every lesson has a figure and its last sections": lessons.lessons_are_complete(readmes),
        "every lesson quotes the library exactly": lessons.quotes_match(readmes),
        "the glossary names lessons that use its terms": lessons.glossary_is_right(readmes),
        "a wrong answer guards each diagnosis of a check": lessons.diagnoses_are_guarded("tutorials/*/check.c"),
        "a wrong answer guards each diagnosis of a header": lessons.diagnoses_are_guarded("tutorials/**/*.h"),
    }


def faults_of(check: Iterator[str]) -> list[str]:
    try:
        return list(check)
    except Fault as fault:
        return [str(fault)]


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    prefix, word = Path(sys.argv[1]).resolve(), "".join(sys.argv[2:])
    if not (prefix / "include/stepgrad.h").exists():
        sys.exit(f"stepgrad is not installed under {prefix}")
    if missing := [package for tool, package in TOOLS.items() if not shutil.which(tool)]:
        sys.exit(f"The checks of the manual need these packages: {' '.join(missing)}")
    for variable in [name for name in os.environ if name.startswith(("STEPGRAD_", "MAKE", "MFLAGS"))]:
        del os.environ[variable]

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        chosen = {claim: check for claim, check in checks(prefix, Path(scratch)).items() if word in claim}
        if not chosen:
            sys.exit(f'No check has "{word}" in its description.')
        failed = {claim: faults for claim, faults in zip(chosen, pool.map(faults_of, chosen.values())) if faults}
    for claim, faults in failed.items():
        print(f"FAILED: {claim}", *faults, sep="\n")
    print(f"{len(chosen) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
