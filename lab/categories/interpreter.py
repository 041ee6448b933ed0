"""The learner: it knows some classes from pictures, and can take a new one from descriptions alone.

A class is a vector, which scores a picture's features. For a known class the vector is learned. For a described one it
is a sum over the pairs of words that share a phrase, such as (red, crown). Training mixes the two kinds at random, so
that neither outbids the other.
"""

import re
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from ..support.progress import Progress, silent
from .corpus import Corpus
from .networks import WIDTH, ImageEncoder, batches, device, train

LESSON, BATCH, MOST_PAIRS = 5, 128, 2000  # descriptions that teach a class; pictures; pairs of words that it knows
BREAKS = re.compile(r",|\b(?:an?|the|and|with|that|this|has|have|its?|bird|one)\b")


def phrases(text: str) -> list[str]:
    return [*filter(None, map(str.strip, BREAKS.split(text)))]


def word_pairs(text: str) -> list[tuple[str, str]]:
    return [pair for each in phrases(text) for pair in combinations_with_replacement(sorted(each.split()), 2)]


class Interpreter(nn.Module):
    """Learns classes from descriptions, using only its corpus. Given `encoder`, it learns only to read."""

    def __init__(
        self, corpus: Corpus, steps: int, progress: Progress = silent, encoder: ImageEncoder | None = None
    ) -> None:
        super().__init__()
        self.known, labels = np.unique(corpus.labels, return_inverse=True)
        texts = [text for each in corpus.captions for text in each]
        self.counter = CountVectorizer(analyzer=word_pairs, binary=True, max_features=MOST_PAIRS, dtype=np.float32)
        self.said, self.labels = self.counter.fit_transform(texts), torch.from_numpy(labels).to(device())
        self.encoder, self.head = encoder or ImageEncoder(), nn.Linear(WIDTH, WIDTH)
        self.vectors = nn.Parameter(torch.zeros(len(self.known), WIDTH + 1))
        self.meanings = nn.Parameter(0.01 * torch.randn(self.said.shape[1], WIDTH + 1))
        self.to(device())
        self.study(corpus, steps, progress, encoder.look(corpus.pictures) if encoder else None)
        self.eval().requires_grad_(False)
        self.memories = self.see(corpus.pictures)

    def features(self, seen: Tensor) -> Tensor:
        return pad(self.head(seen) / 4, (0, 1), value=1.0)

    def see(self, pictures: np.ndarray) -> Tensor:
        return self.features(self.encoder.look(pictures))

    def read(self, counts: Tensor) -> Tensor:
        """Turn descriptions into class vectors. Hearing a thing again counts for less than hearing it first."""
        return counts.pow(0.3) @ self.meanings

    def count(self, lessons: Sequence[Sequence[str]]) -> Tensor:
        counts = np.concatenate([self.counter.transform(each).sum(axis=0).A for each in lessons])
        return torch.from_numpy(counts).to(device())

    def study(self, corpus: Corpus, steps: int, progress: Progress, seen: Tensor | None) -> None:
        counts, order = np.array([*map(len, corpus.captions)]), batches(len(corpus.labels), BATCH)
        firsts, pictures = counts.cumsum() - counts, torch.from_numpy(corpus.pictures)
        rng = np.random.default_rng(torch.initial_seed())
        by_class = np.bincount(self.labels.cpu(), counts).astype(int)

        def heard(first: np.ndarray, count: np.ndarray) -> Tensor:
            """A random lesson for each class, of 1 to LESSON of its captions."""
            chosen = first[:, None] + rng.integers(count[:, None], size=(len(count), LESSON))
            used = np.arange(LESSON) < rng.integers(1, LESSON + 1, (len(count), 1))
            rows = self.said[chosen.ravel()].toarray().reshape(*chosen.shape, -1)
            return self.read(torch.from_numpy(np.einsum("clf,cl->cf", rows, used.astype(np.float32))).to(device()))

        def loss() -> Tensor:
            rows = next(order)
            features = self.features(self.encoder(pictures[rows]) if seen is None else seen[rows])
            pictured, described = features @ self.vectors.T, features @ heard(by_class.cumsum() - by_class, by_class).T
            mixed = torch.where(torch.rand_like(pictured) < 0.5, pictured, described)
            own = features @ heard(firsts[rows], counts[rows]).T  # a picture's own captions tell individuals apart
            places = torch.arange(len(rows), device=device())
            return cross_entropy(mixed, self.labels[rows]) + cross_entropy(own, places) + cross_entropy(own.T, places)

        learning = [each for name, each in self.named_parameters() if seen is None or not name.startswith("encoder")]
        train(learning, loss, steps, 8e-3, progress)

    def scores(self, features: Tensor, lessons: dict[int, Sequence[str]]) -> Tensor:
        """The logit of each picture (a row) for each class, known or taught."""
        vectors = self.vectors.new_zeros(max(self.known.max(), *lessons) + 1, WIDTH + 1)
        vectors[:, -1] = -torch.inf
        vectors[self.known], vectors[list(lessons)] = self.vectors, self.read(self.count([*lessons.values()]))
        return features @ vectors.T

    def recognition(self, features: Tensor, lessons: Sequence[Sequence[str]], but: int | None = None) -> Tensor:
        """The log chance of each picture (a row) being of the class that each lesson teaches, and of no known one."""
        rivals = (features @ self.vectors[torch.from_numpy(self.known != but)].T).logsumexp(1, keepdim=True)
        return nn.functional.logsigmoid(features @ self.read(self.count(lessons)).T - rivals)

    def feedback(self, label: int, lessons: Sequence[Sequence[str]]) -> Tensor:
        """How well each lesson would have taught it a class that it knows."""
        own = self.memories[self.labels == int(np.searchsorted(self.known, label))]
        return self.recognition(own, lessons, but=label).clamp(min=-8).mean(0)
