"""One run: train a generator and an interpreter apart, let one teach the other, and test the other on pictures."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from ..support.progress import Progress, silent
from .corpus import Corpus
from .generator import REPRESENTATIONS, Decoding, Generator
from .interpreter import LESSON, Interpreter
from .metrics import Metrics

STEPS = {"see": 350, "speak": 2200, "imagine": 300, "interpret": 700, "coach": 80}
SHARES = {"see": 0.12, "speak": 0.4, "imagine": 0.04, "interpret": 0.32, "coach": 0.12}  # of the time
DECODINGS: tuple[Decoding, ...] = "beam", "nucleus", "listener"
DRAWS = 5  # lessons that are drawn afresh for each row of the results
BEST = "both, listener"  # settled beforehand, and not picked from the results


@dataclass
class Pair:
    generator: Generator
    coached: Generator
    interpreter: Interpreter


def train_interpreter(training: Corpus, seed: int, steps: int, progress: Progress = silent) -> Interpreter:
    torch.manual_seed(seed)
    return Interpreter(training.seen(), steps, progress)


def train_pair(training: Corpus, seed: int, effort: float = 1.0, progress: Progress = silent) -> Pair:
    def stage(name: str) -> tuple[int, Progress]:
        return max(2, round(effort * STEPS[name])), lambda share: progress(SHARES[name] * share)

    interpreter, generator = train_interpreter(training, seed, *stage("interpret")), Generator(training)
    generator.learn_to_see(*stage("see"))
    generator.learn_to_speak(*stage("speak"))
    generator.listener = Interpreter(training, *stage("imagine"), encoder=generator.encoder)
    return Pair(generator, generator.coached(interpreter, *stage("coach")), interpreter)


def examine(scores: torch.Tensor, labels: np.ndarray) -> dict[str, float]:
    truth = torch.from_numpy(labels).to(scores.device)
    ranks = (scores >= scores.gather(1, truth[:, None])).sum(1).float()
    measures = {
        "loss": cross_entropy(scores, truth),
        "mean_rank": ranks,
        "accuracy1": ranks <= 1,
        "accuracy5": ranks <= 5,
    }
    return {name: float(each.float().mean()) for name, each in measures.items()}


def evaluate(pair: Pair, training: Corpus, testing: Corpus, seed: int) -> dict[str, dict[str, float]]:
    """The interpreter's results on unseen species for each teacher; and on seen ones, with the reference teacher."""
    interpreter, metrics, chance = pair.interpreter, Metrics(training, testing), Random(seed)
    features, unseen = interpreter.see(testing.pictures), np.isin(testing.labels, testing.unseen)
    new, known = np.flatnonzero(unseen).tolist(), np.flatnonzero(~unseen).tolist()

    def reference(label: int) -> Sequence[str]:
        captions = training.captions_of(label)
        return chance.sample(captions, min(LESSON, len(captions)))

    teachers = {"reference": reference} | {
        f"{kind}, {decoding}": partial(pair.generator.describe, representation=kind, decoding=decoding)
        for kind in REPRESENTATIONS
        for decoding in DECODINGS
    }
    teachers["both, feedback"] = partial(pair.coached.describe, decoding="nucleus")
    rows = defaultdict[str, list[dict[str, float]]](list)
    for name, teach in teachers.items():
        for _ in range(1 if name.endswith("beam") else DRAWS):
            start = time.perf_counter()
            lessons = {label: teach(label) for label in testing.unseen}
            timing = {"seconds": (time.perf_counter() - start) / len(lessons)}
            scores = interpreter.scores(features, lessons)
            rows[name].append(examine(scores[new], testing.labels[new]) | metrics(lessons) | timing)
            if name == "reference":
                rows["seen"].append(examine(scores[known], testing.labels[known]))
    return {name: {key: float(np.mean([each[key] for each in row])) for key in row[0]} for name, row in rows.items()}
