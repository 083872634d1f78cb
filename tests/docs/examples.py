"""Runs the code blocks of a page in order, in an empty folder.

    c, cpp    A whole program. It must compile without a warning, with gcc and with clang, end with
              status 0, and print the `text` block that comes next. It becomes ./example.
    console   Commands after "$ ", each followed by its whole output.
    diff      A change to stepgrad's source: "--- PATH", then lines that appear exactly once in that
              file, and new lines after "+". Later programs and commands use the changed build.
    any       If the paragraph before it is only `a/path`, the block is saved as that file.

Blocks in the languages of ONLY_SHOWN are not run here. Any other language is an error, so that no
block is skipped by accident.
"""
import difflib
import os
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from pages import ROOT, Fault, Page, run, text_of

ONLY_SHOWN = {"text", "sh", "python", "dockerfile", "yaml", "gdb"}
COMPILERS = {"c": ["clang -std=c11", "gcc -std=c11"], "cpp": ["clang++ -std=c++17", "g++ -std=c++17"]}
WARNINGS = "-O2 -Wall -Wextra -Wpedantic -Wshadow -Werror"

# A copy of the source leaves out the git history and the results of builds.
NOT_SOURCE = shutil.ignore_patterns(".git", ".deps", ".libs", ".dirstamp", "*.o", "*.lo", "*.la",
                                    "*.cache", "config.status", "config.h", "Makefile")


@dataclass
class Block:
    place: str
    language: str
    text: str
    path: str | None  # where to save it, if it is a file


def blocks_of(page: Page) -> list[Block]:
    paths = {block: text_of(before) for before, block in pairwise(page.tree)
             if before.tag == "paragraph" and [part.tag for part in before] == ["code"]}
    return [Block(page.place(block), block.get("info", ""), text_of(block), paths.get(block))
            for block in page.all("code_block")]


def compare(shown: str, printed: str) -> None:
    if shown != printed:
        lines = difflib.unified_diff(shown.splitlines(), printed.splitlines(), "shown", "printed", lineterm="")
        raise Fault("\n".join(["the output differs", *lines]))


def apply_change(change: str, source: Path) -> None:
    for part in ("\n" + change).split("\n--- ")[1:]:
        name, *lines = part.rstrip("\n").split("\n")
        old, new = ("".join(f"\n{line[1:]}" for line in lines if not line.startswith(other)) + "\n"
                    for other in "+-")
        text = (source / name).read_text("utf-8")
        if text.count(old) != 1:
            raise Fault(f"{name} should have this once, and has it {text.count(old)} times:{old}")
        (source / name).write_text(text.replace(old, new), "utf-8")


class Reader:
    """Follows the steps of one page, as a reader would."""

    def __init__(self, prefix: Path, folder: Path):
        self.prefix, self.folder = prefix, folder
        self.source = folder / "source"
        self.source_changed = False

    def shell(self, command: str, may_fail: bool = False) -> str:
        return run("sh", "-c", command, folder=self.folder, prefix=self.prefix, may_fail=may_fail)

    def change_source(self, change: str) -> None:
        if not self.source.exists():
            builds = {log.parent.name for log in ROOT.glob("*/config.log")}
            shutil.copytree(ROOT, self.source, symlinks=True,
                            ignore=lambda folder, names: NOT_SOURCE(folder, names) | builds)
        apply_change(change, self.source)
        self.source_changed = True

    def install_changes(self) -> None:
        self.prefix = self.folder / "changed"
        if not (self.source / "configure").exists():
            run("autoreconf", "-i", folder=self.source)
        if not (self.source / "Makefile").exists():
            run("./configure", f"--prefix={self.prefix}", "CFLAGS=-O0", "--enable-werror", "--disable-static",
                "--without-cuda", "--without-emulation", "--without-check", folder=self.source)
        run("make", f"-j{os.cpu_count()}", "install", folder=self.source)
        self.source_changed = False

    def run_program(self, program: Block, output: Block | None) -> None:
        if not output or output.language != "text":
            raise Fault("a program must be followed by a `text` block of what it prints")
        name = f"example.{program.language}"
        (self.folder / name).write_text(program.text, "utf-8")
        moved = shlex.quote(f"--define-variable=prefix={self.prefix}")
        for compiler in COMPILERS[program.language]:
            self.shell(f"{compiler} {WARNINGS} {name} -o example $(pkg-config {moved} --cflags --libs stepgrad)")
        compare(output.text, self.shell("./example"))

    def replay(self, transcript: str) -> None:
        commands = [line[2:] for line in transcript.splitlines() if line.startswith("$ ")]
        compare(transcript, "".join(f"$ {line}\n{self.shell(line, may_fail=True)}" for line in commands))

    def write_file(self, path: Path, text: str, later: list[Block]) -> None:
        if not any(block.language == "console" and path.parts[0] in block.text for block in later):
            raise Fault(f"no later `console` block uses {path.parts[0]}")
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, "utf-8")

    def follow(self, block: Block, later: list[Block]) -> None:
        if self.source_changed and block.language in ("console", *COMPILERS):
            self.install_changes()
        if block.path:
            self.write_file(Path(block.path), block.text, later)
        elif block.language in COMPILERS:
            self.run_program(block, later[0] if later else None)
        elif block.language == "console":
            self.replay(block.text)
        elif block.language == "diff":
            self.change_source(block.text)
        elif block.language not in ONLY_SHOWN:
            raise Fault(f'there is no check for a block in the language "{block.language}"')


def examples_work(page: Page, prefix: Path, scratch: Path) -> Iterator[str]:
    reader, blocks = Reader(prefix, scratch / page.name), blocks_of(page)
    reader.folder.mkdir(parents=True)
    for i, block in enumerate(blocks):
        try:
            reader.follow(block, blocks[i + 1:])
        except Fault as fault:
            yield f"{block.place}: {fault}"
            return
