"""Helpers for all the checks: they parse the manual with cmark-gfm, and run commands."""
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ROOT = Path(__file__).resolve().parents[2]


class Fault(Exception):
    """Something is wrong with the manual, and the check cannot continue."""


def run(*command: str | Path, folder: Path | None = None, prefix: Path | None = None,
        may_fail: bool = False, stdin: str = "") -> str:
    """Returns all that the command prints. The command uses the stepgrad that is installed under `prefix`."""
    settings = dict(os.environ)
    if prefix:
        settings |= {"PATH": f"{prefix}/bin:{settings['PATH']}", "LD_LIBRARY_PATH": f"{prefix}/lib",
                     "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    done = subprocess.run(command, cwd=folder, env=settings, input=stdin, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="utf-8", errors="replace", check=False)
    if done.returncode != 0 and not may_fail:
        raise Fault(f"{' '.join(map(str, command))} gave status {done.returncode}:\n{done.stdout[-4000:]}")
    return done.stdout


def text_of(element: Element) -> str:
    return "".join(part.text or "" for part in element.iter() if len(part) == 0)


@dataclass
class Page:
    name: str  # its path, relative to the root of the source tree
    tree: Element

    def all(self, *tags: str) -> Iterator[Element]:
        return (element for element in self.tree.iter() if element.tag in tags)

    def place(self, element: Element) -> str:
        return f"{self.name}:{element.get('sourcepos', '').split(':')[0]}"

    def words_in_code(self) -> set[str]:
        """The words in backticks. Code blocks do not count, since an example is not an explanation."""
        return {word for span in self.all("code") for word in re.findall(r"\w+", text_of(span))}


def parse_markdown(name: str, text: str) -> Page:
    xml = run("cmark-gfm", "--extension", "table", "--sourcepos", "--to", "xml", stdin=text)
    return Page(name, ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", xml)))


def read_pages() -> list[Page]:
    return [parse_markdown(str(path.relative_to(ROOT)), path.read_text("utf-8"))
            for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]]
