"""Writes tests/reference/gpt2/: a tiny GPT-2 with random weights, and what transformers computes
with it in float64. tests/programs/gpt2.sh compares examples/gpt2 with these files.

    python3 tests/reference/gpt2.py      # needs torch and transformers
"""

import json
from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

HERE = Path(__file__).with_suffix("")
MODEL = HERE / "model"
END = "<|endoftext|>"
CONTEXT = 80  # more than the 64 tokens that the example reads at once

VARIED = (
    "I'm sure they've said it's there, we'll see; he'd not, you're right, don't. IT'S 'there'!\n"
    "  two spaces,   three,\t\ta tab \n\n\nthe end  \n"
    "no\u00a0break \u00a0 wide\u3000\u3000space \u2028 next\u0085\u0085line \u180e\u180e x \x0b\x0c \x1c\x1c\x7f\n"
    "café cafe\u0301 naïve Straße Ελλάδα привет 你好，世界 こんにちは مرحبا नमस्ते 🙂👩\u200d👩\u200d👧 \u00ad\n"
    "3.14159 1,000,000 x2 ½ Ⅷ ٣٤ a_b->c() ... !!! aaaaa aaaa\n"
    f"one{END}two {END} {END}{END}\n<|endoftext| <|pad|>three   "
)
STORY = (
    "The gradient of the loss tells the model where to go, and then the model goes there.\n"
    "Then the loss is less.\n"
)


def write(name: str, numbers: Iterable[float]) -> None:
    (HERE / name).write_text(" ".join(f"{x:.8g}" for x in numbers) + "\n")


def make_tokenizer() -> int:
    """Learns merges from the two texts, and returns the size of the vocabulary."""
    bpe = Tokenizer(models.BPE())
    trainer = trainers.BpeTrainer(
        vocab_size=330,
        special_tokens=[END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    # Some merges cross the ends of words, so that a wrong split of the words gives other ids.
    bpe.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    pairs = ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'S", "x2", "  ", "\n\n", "e,", " \u180e"]
    bpe.train_from_iterator([VARIED, STORY] + 3 * pairs, trainer)
    bpe.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    bpe.add_special_tokens(["<|pad|>"])
    (MODEL / "tokenizer.json").write_text(bpe.to_str() + "\n", encoding="utf-8")
    return int(bpe.get_vocab_size())


def make_model(vocabulary: int) -> None:
    sizes = dict(vocab_size=vocabulary, n_positions=CONTEXT, n_embd=8, n_head=2, n_layer=2)
    settings = dict(model_type="gpt2", bos_token_id=0, eos_token_id=0, layer_norm_epsilon=1e-3)
    (MODEL / "config.json").write_text(json.dumps(settings | sizes, indent=2) + "\n")
    torch.manual_seed(0)
    model = GPT2LMHeadModel(GPT2Config.from_pretrained(MODEL))
    tensors = {name: 0.5 * torch.randn_like(p) for name, p in model.named_parameters()}
    for name, tensor in tensors.items():
        if ".ln_" in name and name.endswith("weight"):
            tensor += 1
    # A mask, which the published files hold too, and which is not a parameter.
    tensors["transformer.h.0.attn.bias"] = torch.ones(1, 1, CONTEXT, CONTEXT).tril().bool()
    save_file(tensors, MODEL / "model.safetensors", {"format": "pt"})


def loss_of(model: GPT2LMHeadModel, ids: torch.Tensor, length: int) -> torch.Tensor:
    """The loss on one batch, which holds all the whole sequences of this length."""
    used = (len(ids) - 1) // length * length
    logits = model(ids[:used].view(-1, length)).logits
    return torch.nn.functional.cross_entropy(logits.flatten(0, 1), ids[1 : used + 1])


def finetune(
    model: GPT2LMHeadModel, ids: torch.Tensor, length: int, lr: float, steps: int
) -> list[float]:
    adam = torch.optim.Adam(model.parameters(), lr)
    losses = []
    for _ in range(steps):
        loss = loss_of(model, ids, length)
        adam.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        adam.step()
        losses.append(loss.item())
    return losses


def greedy(model: GPT2LMHeadModel, ids: torch.Tensor, count: int) -> list[int]:
    both = model.generate(ids[None], do_sample=False, max_new_tokens=count)
    return list(both[0, len(ids) :].tolist())


def main() -> None:
    torch.set_num_threads(1)
    MODEL.mkdir(parents=True, exist_ok=True)
    make_model(make_tokenizer())
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = GPT2LMHeadModel.from_pretrained(MODEL).double().eval()
    (HERE / "varied.txt").write_text(VARIED, encoding="utf-8")
    (HERE / "story.txt").write_text(STORY)
    write("varied.ids", tokenizer.encode(VARIED))

    story = torch.tensor(tokenizer.encode(STORY))
    assert 64 < len(story) < CONTEXT, len(story)
    write("story.ids", story.tolist())
    write("last.logits", model(story[None]).logits[0, -1].tolist())
    write("story.loss", [loss_of(model, story, len(story) - 1).item()])
    write("story.greedy", greedy(model, story, CONTEXT + 1 - len(story)))
    write("short.greedy", greedy(model, torch.tensor(tokenizer.encode("The loss")), 40))
    write("finetune.losses", finetune(model, story, length=16, lr=0.01, steps=5))
    write("finetuned.loss", [loss_of(model, story, len(story) - 1).item()])


if __name__ == "__main__":
    main()
