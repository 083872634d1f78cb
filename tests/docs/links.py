"""Checks the links, anchors and paths in the manual. Links to the web are not followed."""
import re
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT, Page, text_of

FOLDERS = r"(?:\.ci|\.github|bench|cli|docs|examples|lib|m4|man|tests|tools|tutorials)"
PATH = rf"(?<![\w/.-]){FOLDERS}/[\w./*-]*"
FILE_NAME = r"[\w/-]+(?:\.(?:c|h|cc|cu|cuh|js|mk|py|sh)|/)"
TOUR = "docs/tour.md"

# Files that the manual mentions, but that are not in the source tree.
ELSEWHERE = ("build/", "mistakes/NAME.diff", "NAME.c", "NAME.2.diff", "NAME.3.diff", "mul.c", "my-lessons/", "net.c", "setup.sh", "stepgrad.c", "stepgrad.h",
             "tape_yardstick.c", "torch_peer.py", "tour/", "two-files/")


def anchors(page: Page) -> set[str]:
    """The anchors that GitHub makes from the headings."""
    return {re.sub(r"[^\w -]", "", text_of(heading).lower()).replace(" ", "-") for heading in page.all("heading")}


def links_of(page: Page) -> Iterator[tuple[str, Path, str]]:
    """For each link: where it is, the file that it points to, and its anchor."""
    for link in page.all("link", "image"):
        file, _, anchor = link.get("destination", "").partition("#")
        if "://" not in file:
            here = ROOT / page.name
            yield page.place(link), (here.parent / file).resolve() if file else here, anchor


def links_lead_somewhere(pages: list[Page]) -> Iterator[str]:
    known = {ROOT / page.name: anchors(page) for page in pages}
    for page in pages:
        for place, file, anchor in links_of(page):
            if not file.exists():
                yield f"{place}: there is no {file}"
            elif anchor and anchor not in known.get(file, ()):
                yield f"{place}: {file.name} has no heading for #{anchor}"


def pages_are_listed(pages: list[Page], prefix: Path) -> Iterator[str]:
    listed = {file for _, file, _ in links_of(pages[0])}
    yield from (f"README.md has no link to {page.name}" for page in pages[1:] if ROOT / page.name not in listed)
    for page in pages:
        for place, file, _ in links_of(page):
            if file.exists() and not (prefix / "share/doc/stepgrad" / file.relative_to(ROOT)).exists():
                yield f"{place}: the link is dead once installed, since docs/local.mk lacks {file.name}"


def exists(path: str) -> bool:
    """A program counts as existing if its source file exists."""
    path = path.rstrip("./")
    return path in ("cli/stepgrad", "examples/gpt2/gpt2") or any(ROOT.glob(path)) or any(ROOT.glob(f"{path}.c"))


def paths_exist(pages: list[Page]) -> Iterator[str]:
    """A file name with no folder may be in any folder. In the tour, its section must have named that folder."""
    everywhere = [f"{top.name}/**/" for top in ROOT.iterdir() if re.fullmatch(FOLDERS, top.name)]
    for page in pages:
        folders: list[str] = []
        for element in page.all("heading", "code", "code_block"):
            text = text_of(element)
            paths = re.findall(PATH, text)
            yield from (f"{page.place(element)}: there is no {path}" for path in paths if not exists(path))
            folders = [] if element.tag == "heading" else folders + [p for p in paths if p.endswith("/")]
            if element.tag == "code" and not paths and re.fullmatch(FILE_NAME, text) and not text.startswith(ELSEWHERE):
                if not any(exists(folder + text) for folder in (folders if page.name == TOUR else everywhere)):
                    yield f"{page.place(element)}: there is no {text}"


def cited_pages_exist() -> Iterator[str]:
    """Checks the pages that comments, messages and man pages refer to."""
    for folder in "cli", "examples", "lib", "man", "tools", "tutorials":
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in (".c", ".h", ".cu", ".cuh", ".md", ".1", ".sh"):
                cited = re.findall(r"\bdocs/[\w-]+\.md", file.read_text("utf-8"))
                yield from (f"{file.relative_to(ROOT)}: there is no {page}" for page in cited if not exists(page))


def tour_is_whole(pages: list[Page]) -> Iterator[str]:
    """The tour must name each folder of lib/ and cli/, and each C file that scalar values need."""
    spans = [text_of(span) for page in pages if page.name == TOUR for span in page.all("code")]
    for folder in sorted({file.parent for top in ("lib", "cli") for file in (ROOT / top).rglob("*.[ch]*")}):
        if not any(f"{folder.name}/" in span for span in spans):
            yield f"{TOUR} leaves out {folder.relative_to(ROOT)}/"
    for file in [file for core in ("base", "graph", "scalar", "runtime") for file in ROOT.glob(f"lib/{core}/*.c")]:
        if not any(span in (file.name, str(file.relative_to(ROOT))) for span in spans):
            yield f"{TOUR} leaves out {file.relative_to(ROOT)}"
