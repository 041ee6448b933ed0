"""How like the reference captions some descriptions are, and how much they say about their class."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np
from sacrebleu.metrics import BLEU
from scipy.stats import entropy
from sklearn.feature_extraction.text import TfidfVectorizer

from .corpus import Corpus
from .interpreter import phrases

REFERENCES = 50  # captions of each class that a description is compared with
Lessons = Mapping[int, Sequence[str]]


class Metrics:
    """Scores texts against the captions of test pictures. Training captions say how informative a phrase is."""

    def __init__(self, training: Corpus, testing: Corpus) -> None:
        self.references = [testing.captions_of(label)[:REFERENCES] for label in range(testing.classes)]
        self.vectorisers = [TfidfVectorizer(analyzer=self.ngrams(n)).fit(self.references) for n in range(1, 5)]
        counts = defaultdict[str, Counter[int]](Counter)
        for label, texts in zip(training.labels.tolist(), training.captions, strict=True):
            for phrase in (phrase for text in texts for phrase in phrases(text)):
                counts[phrase][label] += 1
        self.informativeness = {
            phrase: training.classes / np.exp(entropy([*each.values()])) for phrase, each in counts.items()
        }

    @staticmethod
    def ngrams(n: int) -> object:
        return lambda texts: [
            each for words in map(str.split, texts) for each in zip(*(words[i:] for i in range(n)), strict=False)
        ]

    def bleu(self, lessons: Lessons, order: int) -> float:
        texts = [text for each in lessons.values() for text in each]
        streams = list(zip_longest(*(self.references[label] for label, each in lessons.items() for _ in each)))
        return BLEU(tokenize="none", max_ngram_order=order).corpus_score(texts, streams).score / 100

    def cider(self, lessons: Lessons) -> float:
        """The mean cosine with the references, over 1- to 4-grams weighted by TF-IDF, times ten."""
        cosines = [
            (
                each.transform([[text] for text in texts])
                @ each.transform([[text] for text in self.references[label]]).T
            ).mean()
            for label, texts in lessons.items()
            for each in self.vectorisers
        ]
        return 10 * float(np.mean(cosines))

    def __call__(self, lessons: Lessons) -> dict[str, float]:
        found = [
            [self.informativeness.get(each, 1.0) for each in phrases(text)] or [1.0]
            for texts in lessons.values()
            for text in texts
        ]
        return {
            "bleu1": self.bleu(lessons, 1),
            "bleu4": self.bleu(lessons, 4),
            "cider": self.cider(lessons),
            "mean_discriminativity": float(np.mean([*map(np.mean, found)])),
            "max_discriminativity": float(np.mean([*map(max, found)])),
        }
