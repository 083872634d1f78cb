"""Checks the figures of docs/pretrained.md against transformers and timm. pretrained.sh runs it.

    python3 .ci/pretrained.py BUILD_FOLDER [GPT2_MODEL...]
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import timm
import torch
import transformers
from huggingface_hub import snapshot_download

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/reference"))
import gpt2 as reference
import resnet

Results = Iterator[tuple[bool, str]]  # whether each check passed, and what it measured
PROSE = Path("/usr/share/common-licenses/GPL-3")  # a long text that every Debian has
PROMPT = "The meaning of life is"


def download(name: str) -> str:
    return str(snapshot_download(name, allow_patterns=["config.json", "tokenizer.json", "model.safetensors"]))


def run(*command: object) -> tuple[str, float]:
    """Returns what the command prints, and its peak memory in MB."""
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout, int(done.stderr.split()[-1]) * 1024 / 1e6


def below(what: str, found: float, limit: float) -> tuple[bool, str]:
    return found < limit, f"{what}: {found:.3g} (the limit is {limit:g})"


def same_ids(what: str, printed: str, expected: list[int]) -> tuple[bool, str]:
    return list(map(int, printed.split())) == expected, f"{what}: the same {len(expected)} ids"


def losses_in(printed: str) -> np.ndarray:
    return np.array(re.findall(r"loss ([^,\s]+)", printed), dtype=float)


def check_gpt2(program: Path, name: str, scratch: Path) -> Results:
    folder, text, saved = download(name), scratch / "text", scratch / "logits.npy"
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.GPT2LMHeadModel.from_pretrained(folder).double().eval()

    text.write_text(reference.VARIED + PROSE.read_text(), encoding="utf-8")
    printed, _ = run(program, "tokenize", folder, "--file", text)
    yield same_ids("tokenizer", printed, tokenizer.encode(text.read_text("utf-8")))

    prompt = tokenizer.encode(PROMPT)
    greedy = reference.greedy(model, torch.tensor(prompt), 40)
    yield same_ids("greedy", run(program, "generate", folder, PROMPT, "--ids")[0], greedy)

    def logits_error(ids: list[int], *options: str) -> float:
        text.write_text(tokenizer.decode(ids))
        run(program, "score", folder, "--file", text, "--logits", saved, *options)
        with torch.no_grad():
            return float(np.abs(np.load(saved) - model(torch.tensor([ids])).logits[0].numpy()).max())

    # Rounding to float32 matters most at a few positions, and a long text has more of those.
    prose = tokenizer.encode(" ".join(PROSE.read_text().split()))
    yield below("error of the logits of that text", logits_error(prompt + greedy), 2e-4)
    yield below("error of the logits of 1,024 tokens", logits_error(prose[:1024]), 1e-3)
    yield below("the same, in float64", logits_error(prose[:1024], "--float64"), 1e-9)
    _, memory = run(program, "score", folder, "--file", text)
    yield below("peak MB on 1,024 tokens", memory, 700 if "distilgpt2" in name else 1000)

    ids, tuned = torch.tensor(prose[:65]), scratch / "tuned"
    text.write_text(tokenizer.decode(ids))
    printed, _ = run(program, "finetune", folder, "--file", text, "--output", tuned, "--length", 32, "--steps", 3)
    expected = reference.finetune(model, ids, length=32, lr=5e-5, steps=3)
    yield below("error of 3 fine-tuning losses", np.abs(losses_in(printed) - expected).max(), 1e-4)

    loss = reference.loss_of(model, ids, 64).item()
    printed, _ = run(program, "score", tuned, "--file", text)
    yield below("error of the saved model's loss", abs(losses_in(printed)[0] - loss), 1e-4)
    ids = torch.tensor(transformers.AutoTokenizer.from_pretrained(tuned).encode(text.read_text()))
    again = reference.loss_of(transformers.AutoModelForCausalLM.from_pretrained(tuned), ids, 64).item()
    yield below("the same, when transformers reads it", abs(again - loss), 1e-4)


def check_resnet(program: Path, name: str, scratch: Path) -> Results:
    weights, saved = Path(download(name)) / "model.safetensors", scratch / "logits.npy"
    blocks = np.random.default_rng(0).integers(0, 256, (32, 14, 14, 3), dtype=np.uint8)
    images = blocks.repeat(16, axis=1).repeat(16, axis=2)
    np.save(scratch / "images.npy", images)
    _, memory = run(program, weights, scratch / "images.npy", saved)
    expected = resnet.logits_of(timm.create_model(f"hf_hub:{name}", pretrained=True), images)
    yield below("error of the logits", np.abs(np.load(saved) - expected).max(), 1e-4)
    yield below("peak MB on 32 images", memory, 550)


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    examples = Path(sys.argv[1]) / "examples"
    jobs = [(check_gpt2, examples / "gpt2/gpt2", name) for name in sys.argv[2:] or ["distilbert/distilgpt2"]]
    jobs.append((check_resnet, examples / "resnet", "timm/resnet18.a1_in1k"))
    verdicts = []
    for check, program, name in jobs:
        with tempfile.TemporaryDirectory() as scratch:
            for passed, measured in check(program, name, Path(scratch)):
                print("ok     " if passed else "FAILED:", f"{name}, {measured}", flush=True)
                verdicts.append(passed)
    print(f"{sum(verdicts)} passed, {len(verdicts) - sum(verdicts)} failed")
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
