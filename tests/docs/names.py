"""Compares the names in the installed headers with the names that the manual explains."""
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pages import ROOT, Fault, Page, run, text_of


@dataclass(frozen=True)
class Name:
    text: str
    kind: str  # from ctags: "macro", "prototype", "member" and so on
    struct: str  # the struct that a member belongs to


def public_names(prefix: Path) -> list[Name]:
    """Leaves out the private names: include guards, names that end in _, and the fields of a node."""
    tags = run("ctags", "--options=NONE", "--quiet", "--language-force=C", "--kinds-C=+px",
               "--extras=-{anonymous}", "-I", "SG_PUBLIC_BEGIN_,SG_PUBLIC_END_", "-x",
               "--_xformat=tag,%N,%K,%s", *prefix.glob("include/stepgrad.h"), *prefix.glob("include/stepgrad/*.h"))
    names = {Name(*tag.split(",")[1:]) for tag in tags.split() if tag.startswith("tag,")}
    if not {"macro", "prototype", "typedef", "enumerator", "member"} <= {name.kind for name in names}:
        raise Fault(f"ctags missed a whole kind of name in {prefix}/include")
    return [name for name in sorted(names, key=str)
            if not re.fullmatch(r"\w+_|STEPGRAD_(\w+_)?H", name.text) and name.struct != "sg_node"]


def explained(pages: list[Page], names: list[Name], prefix: Path) -> set[str]:
    """A pattern such as `sg_tensor_NAME` explains the function that the short name sg_NAME calls."""
    words = {word for page in pages for word in page.words_in_code()}
    patterns = [word for word in words if re.fullmatch(r"sg_\w*NAME\w*", word)]
    short = [name.text for name in names if name.kind == "macro" and name.text in words]
    fitting = {pattern.replace("NAME", name.removeprefix("sg_")) for pattern in patterns for name in short}
    headers = "".join(file.read_text("utf-8") for file in prefix.glob("include/stepgrad/*.h"))
    macros = "\n".join(re.findall(r"^#define .*", headers.replace("\\\n", " "), re.MULTILINE))
    return words | (fitting & set(re.findall(r"\w+", macros)))


def names_are_explained(pages: list[Page], prefix: Path) -> Iterator[str]:
    names = public_names(prefix)
    known, words = explained(pages, names, prefix), [page.words_in_code() for page in pages]
    for name in names:
        if name.kind == "member" and not any({name.struct, name.text} <= on_page for on_page in words):
            yield f"no page has both `{name.struct}` and its field `{name.text}`"
        elif name.kind != "member" and name.text not in known:
            yield f"no page has `{name.text}` ({name.kind})"


def source_text(*folders: str) -> str:
    return "".join(path.read_text("utf-8") for folder in folders for path in (ROOT / folder).rglob("*")
                   if path.suffix in (".c", ".h", ".cu", ".cuh"))


def variables_are_explained(pages: list[Page]) -> Iterator[str]:
    """Each environment variable that the source reads must be in the manual."""
    variables = set(re.findall(r'"(STEPGRAD_\w+)"', source_text("lib", "cli", "examples", "tutorials")))
    words = {word for page in pages for word in page.words_in_code()}
    return (f"no page has `{variable}`" for variable in sorted(variables - words))


def names_exist(pages: list[Page], prefix: Path) -> Iterator[str]:
    """A page may also mention private names, and names that its own `diff` blocks add."""
    known = {name.text for name in public_names(prefix)}
    known |= set(re.findall(r"\w+", source_text("lib", "cli", "examples", "tools", "tutorials")))
    for page in pages:
        own = {word for block in page.all("code_block") if block.get("info") == "diff"
               for word in re.findall(r"\w+", text_of(block))}
        for span in page.all("code"):
            for word in re.findall(r"\b(?:sg|SG|STEPGRAD)_\w*[^\W_]\b", text_of(span)):
                if word not in known and word not in own and "NAME" not in word:
                    yield f"{page.place(span)}: there is no {word}"
