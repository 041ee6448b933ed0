"""The learned part of the parser: a small transformer that finds a line's meaningful spans, and what each may mean.

It is the first layers of MiniLM (Wang et al. 2020), tuned by `maptask parser`. `lab/parsing/markup.md` has the labels.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import ThreadpoolController

from ..arrays.structs import Array
from ..settings import Role

WEIGHTS, PIECES = Path(__file__).with_name("tagger.safetensors"), Path(__file__).with_name("wordpieces.txt")
LABELS = """bare noise
above below left right nw ne sw se between onleft onright around cw ccw past through to toward level before from avoid
ask tell mean near refleft refright refabove refbelow N S E W NE NW SE SW turnL turnR ownL ownR on reverse not
tiny short medium long half measure stop maybestop back instead yes no other guess greet where what
okay which again undo lacks hidden differs check here side way far whatis help ending""".split()  # noqa: SIM905
LAYERS, HEADS, MOST_PIECES = 4, 12, 256
LIKELY = 0.05  # the least weight of a reading that is kept


class Span(NamedTuple):
    """Words that go together. If `early`, they come on the route before the heading that was written before them."""

    words: tuple[str, ...]
    readings: dict[str, float]  # the weight of each likely label, the likeliest first
    early: bool

    @property
    def label(self) -> str:
        return next(iter(self.readings))


def softmax(odds: Array) -> Array:
    """Along the last axis. SciPy has one, but importing that would slow the game's start."""
    weights = np.exp(odds - odds.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


class Operations(NamedTuple):
    """What `network` is made of. Training passes torch's, so that the network is written once."""

    linear: Callable[..., Any] = lambda x, weight, bias: x @ weight.T + bias
    norm: Callable[..., Any] = lambda x, gain, bias: (x - x.mean(-1)[..., None]) / x.std(-1)[..., None] * gain + bias
    gelu: Callable[..., Any] = lambda x: x / 2 * (1 + np.tanh(0.797885 * (x + 0.044715 * x * x * x)))
    attend: Callable[..., Any] = lambda q, k, v: softmax(q @ k.swapaxes(-1, -2) / k.shape[-1] ** 0.5) @ v


def network(embedded: Any, weights: Mapping[str, Any], do: Operations = Operations()) -> Any:  # noqa: B008
    """For each piece of each line, the log odds of each label, of starting a span, and of being early."""

    def apply(operation: Callable[..., Any], name: str, x: Any) -> Any:
        return operation(x, weights[f"{name}.weight"], weights[f"{name}.bias"])

    lines, length, width = embedded.shape
    x = apply(do.norm, "norm", embedded + weights["positions"][:length])
    for i in range(LAYERS):
        parts = apply(do.linear, f"{i}.attend", x).reshape(lines, length, 3 * HEADS, -1).swapaxes(1, 2)
        attended = do.attend(parts[:, :HEADS], parts[:, HEADS:-HEADS], parts[:, -HEADS:])
        x = x + apply(do.linear, f"{i}.merge", attended.swapaxes(1, 2).reshape(lines, length, width))
        x = apply(do.norm, f"{i}.first", x)
        x = x + apply(do.linear, f"{i}.narrow", do.gelu(apply(do.linear, f"{i}.widen", x)))
        x = apply(do.norm, f"{i}.second", x)
    return apply(do.linear, "labels", x)


@cache
def piece_numbers() -> dict[str, int]:
    """BERT's word pieces, which are also a list of some 20,000 real words."""
    return {piece: number for number, piece in enumerate(PIECES.read_text("utf-8").rstrip("\n").split("\n"))}


@lru_cache(maxsize=50_000)
def pieces_of(word: str) -> tuple[int, ...]:
    """A word as its longest known pieces, from the left."""
    numbers, found, rest = piece_numbers(), list[int](), word
    while rest:
        prefix = "##" * bool(found)
        size = next((size for size in range(min(len(rest), 18), 0, -1) if prefix + rest[:size] in numbers), 0)
        if not size or len(found) == 6:
            return (numbers["[UNK]"],)
        found, rest = [*found, numbers[prefix + rest[:size]]], rest[size:]
    return tuple(found)


def encode(words: Sequence[str], role: Role) -> tuple[list[int], list[int]]:
    """A line's pieces, and the position of each word's first."""
    pieces, firsts = [piece_numbers()["[CLS]"], *pieces_of("guide" if role == "giver" else "follower")], []
    for word in words:
        firsts.append(len(pieces))
        pieces += pieces_of(word)
    return [*pieces, piece_numbers()["[SEP]"]], firsts


@cache
def load_weights() -> dict[str, Array]:
    """Matrices are stored as bytes with a scale for each row. The embeddings stay so, as few rows are ever used."""
    weights = load_file(WEIGHTS)
    for name in [name for name in weights if f"{name}.scale" in weights and name != "embeddings"]:
        weights[name] = np.asfortranarray(weights[name] * weights.pop(f"{name}.scale"))
    return weights


thread_pools = cache(ThreadpoolController)


def embed(pieces: Sequence[int]) -> Array:
    weights = load_weights()
    return weights["embeddings"][list(pieces)] * weights["embeddings.scale"][list(pieces)]


@lru_cache(maxsize=4096)
def tag(words: tuple[str, ...], role: Role) -> list[Span]:
    """The spans of a line, leaving out its bare words. A line that is too long to take in is all noise."""
    pieces, firsts = encode(words, role)
    if len(pieces) > MOST_PIECES:
        return [Span(words, {"noise": 1.0}, False)]
    with thread_pools().limit(limits=1, user_api="blas"):  # on a busy machine, threads make small products far slower
        odds = network(embed(pieces)[None], load_weights())[0, firsts]
    chances, runs = softmax(odds[:, :-2]), list[list[int]]()
    for i in np.flatnonzero(chances[:, 0] < 0.5).tolist():
        alike = runs and runs[-1][-1] == i - 1 and odds[i, -2] < 0
        runs[-1].append(i) if alike else runs.append([i])
    spans = []
    for run in runs:
        # Rounding keeps a last digit, which differs between processors, from changing a line that is drawn.
        weights = (chances[run, 1:].sum(axis=0) / chances[run, 1:].sum()).astype(float).round(2)
        order = np.argsort(-weights, stable=True).tolist()
        readings = {LABELS[1 + i]: float(weights[i]) for i in order if weights[i] >= LIKELY or i == order[0]}
        spans.append(Span(tuple(words[i] for i in run), readings, bool(odds[run, -1].mean() > 0)))
    return spans
