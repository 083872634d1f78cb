"""Checks that the man pages and the manual have everything that each --help lists."""
import re
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT, Fault, Page, run, text_of

# The page of the manual for each command.
PAGES = {"learn": ["course", "lessons"], "grade": ["grading"], "explain": ["explain"], "train": ["train"],
         "predict": ["train"], "export": ["export"], "show": ["files"], "info": ["api"], "problems": ["teaching"]}


def help_of(prefix: Path, *command: str) -> str:
    return run(prefix / "bin/stepgrad", *command, "--help", prefix=prefix)


def options_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)) - {"--help"}


def words_listed(usage: str, *command: str) -> set[str]:
    """The subcommands, options and functions in a --help text. Elementwise ops are left out: --help
    lists a new one automatically, and only api.md has to explain it."""
    ops = re.findall(r"^(?:UNARY|BINARY)\((\w+)", (ROOT / "lib/scalar/rules.h").read_text("utf-8"), re.MULTILINE)
    rows = re.findall(r"^  (?!stepgrad)([a-z]+)(?: \[\S+\])? +[a-z]", usage, re.MULTILINE)
    forms = re.findall(rf"^(?:Usage:| {{6}}) {' '.join(['stepgrad', *command])} ([a-z]+)", usage, re.MULTILINE)
    letters = re.findall(r"^  (-\w),", usage, re.MULTILINE)
    functions = set(re.findall(r"(?<=  )(\w+)\(", usage)) - set(ops)
    return {*rows, *forms, *letters, *functions, *options_in(usage.partition("Try:")[0])}


def lacking(text: str, wanted: set[str]) -> list[str]:
    return sorted(wanted - set(re.findall(r"[\w-]+", text)))


def man_page_agrees(prefix: Path, usage: str, *command: str) -> Iterator[str]:
    """Only words in bold count, so that a word in an ordinary sentence is not taken for a command."""
    file = prefix / "share/man/man1" / f"{'-'.join(['stepgrad', *command])}.1"
    if not file.exists():
        yield f"{file.name} is not installed"
        return
    yield from run("mandoc", "-T", "lint", "-W", "warning", file, may_fail=True).splitlines()
    shown = run("mandoc", "-T", "ascii", "-O", "width=1000", file)  # a bold c is printed as c, backspace, c
    bold = " ".join(match[0][::3] for match in re.finditer(r"(?:(.)\x08\1)+", shown))
    yield from (f"{file.name} lacks {word}" for word in lacking(bold, words_listed(usage, *command)))
    yield from (f"{file.name} has {word}, but --help does not" for word in lacking(usage, options_in(bold)))


def commands_are_explained(pages: list[Page], prefix: Path) -> Iterator[str]:
    code = {page.name: " ".join(map(text_of, page.all("code"))) for page in pages}
    usage = help_of(prefix)
    commands = {word for word in words_listed(usage) if not word.startswith("-")}
    if commands != set(PAGES):
        raise Fault(f"--help has the commands {sorted(commands)}, and commands.py has {sorted(PAGES)}")
    yield from man_page_agrees(prefix, usage)
    yield from (f"no page has {word}" for word in lacking(" ".join(code.values()), words_listed(usage)))
    for command, names in PAGES.items():
        usage, text = help_of(prefix, command), " ".join(code[f"docs/{name}.md"] for name in names)
        yield from man_page_agrees(prefix, usage, command)
        yield from (f"docs/{names[0]}.md lacks {word}"
                    for word in lacking(text, {command, *words_listed(usage, command)}))
