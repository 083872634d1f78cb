#!/usr/bin/env python3
"""Follows docs/tour.md as a student would, and checks what it says about the core.

    python3 .ci/tour.py SOURCE_FOLDER
"""
import difflib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(sys.argv[1]).resolve()
TOUR = (ROOT / "docs/tour.md").read_text("utf-8")
MOST_LINES, MOST_MUL_STEPS, MOST_BACKWARD_STEPS = 450, 45, 80


class Failure(Exception):
    """The tour and the code disagree."""


def require(condition: bool, message: str) -> None:
    if not condition:
        raise Failure(message)


def blocks(language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```$", TOUR, re.DOTALL | re.MULTILINE)


def shell(command: str, folder: Path, typed: str = "") -> str:
    done = subprocess.run(command, shell=True, cwd=folder, input=typed, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, check=False)
    require(done.returncode == 0, f"{command} failed:\n{done.stdout}")
    return done.stdout


def build(source: Path, program: str) -> str:
    """Runs the tour's own commands, and returns what the program prints."""
    (source / "tour").mkdir(exist_ok=True)
    (source / "tour/mul.c").write_text(program, "utf-8")
    return shell("set -e\n" + next(block for block in blocks("sh") if "amalgamate" in block), source)


def gdb(source: Path, commands: list[str]) -> list[str]:
    """The answer to each command, without the addresses and line numbers, which vary."""
    text = shell("gdb -q -nx -iex 'set width 0' ./mul", source / "tour", "".join(f"{c}\n" for c in commands))
    text = re.sub(r"0x[0-9a-f]+ in ", "", text)
    text = re.sub(r"0x[0-9a-f]+", "...", text)
    text = re.sub(r" at \S+\.c:\d+", "", text)
    answers = [re.sub(r"^\d+\t", "", answer, flags=re.MULTILINE) for answer in text.split("(gdb) ")[1:-1]]
    noise = re.compile(r"$|Temporary breakpoint \d+ at|Starting program|Continuing|Run till exit|.*libthread_db|warning: ")
    return ["".join(f"{line}\n" for line in answer.splitlines() if not noise.match(line)) for answer in answers]


def the_core_is_short(source: Path) -> str:
    files = re.findall(r"^\| \d \| `(\S+)`", TOUR, re.MULTILINE)
    lines = sum((source / file).read_text("utf-8").count("\n") for file in files)
    require(len(files) >= 8 and lines <= MOST_LINES, f"{len(files)} files have {lines} lines")
    return f"{lines} lines in {len(files)} files"


def the_core_links_alone(source: Path) -> str:
    return shell(f"cc -std=c11 -Wall -Wextra -Werror -Ilib {ROOT}/tests/graph/core_alone.c lib/graph/*.c "
                 "lib/scalar/*.c -lm -o alone && ./alone", source).strip()


def the_program_runs(source: Path) -> str:
    printed = build(source, blocks("c")[0])
    require(printed in blocks("text"), f"it prints {printed}")
    return printed.strip()


def gdb_needs_few_steps(source: Path) -> str:
    """Counts `step` commands, which enter every function."""
    stops = gdb(source, ["tbreak mul.c:10", "run", "delete", *["step"] * 200])[3:]

    def steps_until(text: str, start: int = 0) -> int:
        found = [i + 1 for i in range(start, len(stops)) if text in stops[i]]
        require(bool(found), f"gdb never shows {text}")
        return found[0]

    mul = steps_until("sg_backward(y);")
    require(steps_until("return a * b;") < mul, "gdb does not show the multiplication")
    # The gradient of a has arrived when gdb shows the line after the addition.
    backward = steps_until("has_grad = true", steps_until("mul_backward (")) - mul
    figures = f"{mul} steps in sg_mul, and {backward} until the first gradient"
    require(mul <= MOST_MUL_STEPS and backward <= MOST_BACKWARD_STEPS, figures)
    return figures


def the_transcript_is_true(source: Path) -> str:
    shown = "".join(blocks("gdb"))
    commands = re.findall(r"^\(gdb\) (.*)$", shown, re.MULTILINE)
    printed = "".join(f"(gdb) {c}\n{answer}" for c, answer in zip(commands, gdb(source, commands)))
    difference = difflib.unified_diff(shown.splitlines(), printed.splitlines(), "shown", "printed", lineterm="")
    require(bool(commands) and shown == printed, "\n".join(difference))
    return f"{len(commands)} commands"


def the_new_op_works(source: Path) -> str:
    for part in ("\n" + "".join(blocks("diff"))).split("\n--- ")[1:]:
        name, *lines = part.rstrip("\n").split("\n")
        old = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
        text = (source / name).read_text("utf-8")
        require(text.count(old) == 1, f"{name} should have this once:\n{old}")
        (source / name).write_text(text.replace(old, "".join(f"{line[1:]}\n" for line in lines)), "utf-8")
    printed = build(source, blocks("c")[0].replace("sg_mul(a, b)", "sg_mul(sg_atan(a), b)"))
    require(printed in blocks("text"), f"it prints {printed}")
    return printed.strip()


def its_loop_is_vectorised(source: Path) -> str:
    if shell("uname -m", source).strip() != "x86_64":
        return "not tried: libmvec's atan is for x86-64"
    names = shell("echo '#define HAVE_LIBMVEC 1' >config.h && gcc -std=c11 -O2 -fopenmp-simd -fno-math-errno "
                  "-fno-trapping-math -I. -Ilib -c lib/kernels/cpu/float32.c && nm -u float32.o", source)
    require("_ZGVbN4v_atanf" in names, f"the float32 loops call only:\n{names}")
    return "it calls libmvec's atanf"


def main() -> int:
    checks: list[Callable[[Path], str]] = [
        the_core_is_short, the_core_links_alone, the_program_runs, gdb_needs_few_steps,
        the_transcript_is_true, the_new_op_works, its_loop_is_vectorised]
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch)
        for folder in ("lib", "tools"):
            shutil.copytree(ROOT / folder, source / folder)
        for file in ("configure.ac", "LICENSE"):
            shutil.copy(ROOT / file, source)
        for check in checks:
            name = check.__name__.replace("_", " ")
            try:
                print(f"ok      {name}: {check(source)}")
            except Failure as failure:
                print(f"FAILED  {name}: {failure}")
                failed += 1
    print(f"{len(checks) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
