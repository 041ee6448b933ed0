"""Tuning the first layers of a pretrained encoder into the parser's tagger."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save
from torch.nn import functional

from ...game.arrays.structs import Array
from ...game.files import write_new
from ...game.parser.tagger import LABELS, LAYERS, MOST_PIECES, WEIGHTS, Operations, encode, network
from ..support.progress import Progress, silent
from .examples import Example, Writer, read_markup, written_lines

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"  # under the Apache License
PARTS = {
    "merge": "attention.output.dense",
    "first": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "second": "output.LayerNorm",
}
TORCH = Operations(
    functional.linear,
    lambda x, gain, bias: functional.layer_norm(x, gain.shape, gain, bias),
    lambda x: functional.gelu(x, approximate="tanh"),
    functional.scaled_dot_product_attention,
)
BATCH, RATE, WARM_UP = 640, 3e-4, 0.05  # pieces in a batch; the highest learning rate; and the share of steps before it


def pretrained() -> dict[str, Array]:
    """The encoder's weights, under the tagger's names."""
    source = load_file(hf_hub_download(ENCODER, "model.safetensors"))
    positions, kinds = (source[f"embeddings.{name}_embeddings.weight"] for name in ("position", "token_type"))
    weights = {
        "embeddings": source["embeddings.word_embeddings.weight"],
        "positions": positions[:MOST_PIECES] + kinds[0],
    }
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        for i in range(LAYERS):
            three = [source[f"encoder.layer.{i}.attention.self.{each}.{part}"] for each in ("query", "key", "value")]
            weights[f"{i}.attend.{part}"] = np.concatenate(three)
            weights |= {
                f"{i}.{ours}.{part}": source[f"encoder.layer.{i}.{theirs}.{part}"] for ours, theirs in PARTS.items()
            }
    blank = np.zeros((len(LABELS) + 2, kinds.shape[1]), np.float32)
    return weights | {"labels.weight": blank, "labels.bias": blank[:, 0].copy()}


def batches(writer: Writer) -> Iterator[list[Example]]:
    """Lines of one length go together, so that none needs padding."""
    waiting = defaultdict[int, list[Example]](list)
    while True:
        example = writer.example()
        if example.words and (length := len(encode(example.words, example.role)[0])) <= MOST_PIECES:
            waiting[length].append(example)
            if len(waiting[length]) * length >= BATCH / 2:
                yield waiting.pop(length)


def outputs(weights: dict[str, torch.Tensor], batch: list[Example]) -> tuple[torch.Tensor, torch.Tensor]:
    """The network's odds for each word of a batch, and the targets."""
    pieces, firsts = zip(*(encode(each.words, each.role) for each in batch), strict=True)
    embedded = weights["embeddings"][torch.tensor(pieces)]
    with torch.autocast("cpu", torch.bfloat16):
        odds = network(functional.dropout(embedded, 0.1, torch.is_grad_enabled()), weights, TORCH).float()
    rows = [row for row, each in enumerate(firsts) for _ in each]
    return odds[rows, [i for each in firsts for i in each]], torch.tensor([t for each in batch for t in each.targets])


def compact(weights: dict[str, torch.Tensor]) -> dict[str, Array]:
    """Each large matrix as bytes, with a scale for each row."""
    arrays = {name: each.detach().numpy() for name, each in weights.items()}
    for name in [name for name, each in arrays.items() if each.size > 100_000]:
        scale = arrays[f"{name}.scale"] = np.abs(arrays[name]).max(axis=1, keepdims=True) / 127
        arrays[name] = (arrays[name] / scale).round().astype(np.int8)
    return arrays


def train_tagger(out: Path, steps: int, seed: int = 0, progress: Progress = silent) -> float:
    """Train, and write the weights into a folder. Returns the share of words labelled rightly in held-out lines."""
    torch.manual_seed(seed)
    # The embeddings stay as they are, so that words which training never meets keep their place among those it does.
    weights = {name: torch.tensor(each, requires_grad=name != "embeddings") for name, each in pretrained().items()}
    learned = [each for each in weights.values() if each.requires_grad]
    head = [weights["labels.weight"], weights["labels.bias"]]
    groups: list[dict[str, Any]] = [{"params": learned[:-2]}, {"params": head, "lr": 10 * RATE}]
    optimiser = torch.optim.AdamW(groups, RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda i: min((i + 1) / steps / WARM_UP, 1 - i / steps))
    source = batches(Writer(seed))
    for _ in range(steps):
        for _ in range(2):
            odds, targets = outputs(weights, next(source))
            inside = targets[:, 0] > 0
            loss = functional.cross_entropy(odds[:, :-2], targets[:, 0], reduction="sum", label_smoothing=0.01)
            loss += functional.binary_cross_entropy_with_logits(
                odds[inside, -2:], targets[inside, 1:].float(), reduction="sum"
            )
            (loss / BATCH).backward()
        torch.nn.utils.clip_grad_norm_(learned, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        progress(1)
    write_new(out / WEIGHTS.name, save(compact(weights)))
    with torch.no_grad():
        results = [outputs(weights, [read_markup(*line)]) for line in written_lines(held_out=True)]
    return float(torch.cat([odds[:, :-2].argmax(1) == targets[:, 0] for odds, targets in results]).float().mean())
