"""The teacher: an image classifier, and a decoder that describes a class from how the classifier represents it.

A class's prototype is its vector in the classifier. Its exemplar is the picture that is most surely of it. One decoder
learns from either and from both. It sees only pixels, labels and captions.
"""

from collections import Counter
from collections.abc import Callable
from copy import copy, deepcopy
from typing import Literal, Self, get_args

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from ..support.progress import Progress
from .corpus import Corpus
from .decoder import END, RARE, START, Decoder
from .interpreter import LESSON, Interpreter
from .networks import WIDTH, ImageEncoder, batches, device, train

Representation = Literal["prototype", "exemplar", "both"]
type Decoding = Literal["beam", "nucleus", "listener"]
REPRESENTATIONS: tuple[Representation, ...] = get_args(Representation)
MOST_WORDS, BATCH, CANDIDATES = 3000, 64, 48  # the last: descriptions among which it picks, with a listener in mind
PUPILS, TRIES = 12, 8  # in each step of learning from feedback: classes, and descriptions of each


class Generator:
    decoder: Decoder
    listener: Interpreter  # its own idea of a listener, which shares nothing with the real one

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.labels = corpus, torch.from_numpy(corpus.labels).to(device())
        texts = [
            (label, text.split()) for label, each in zip(corpus.labels, corpus.captions, strict=True) for text in each
        ]
        common = Counter(word for _, words in texts for word in words).most_common(MOST_WORDS)
        self.words = ["", "", "", *(word for word, _ in common)]
        codes = {word: code for code, word in enumerate(self.words)}
        self.texts = [torch.tensor([START, *(codes.get(word, RARE) for word in words), END]) for _, words in texts]
        self.subjects = torch.tensor([label for label, _ in texts], device=device())

    def learn_to_see(self, steps: int, progress: Progress) -> None:
        self.encoder, classes = (
            ImageEncoder().to(device()),
            nn.Linear(WIDTH, self.corpus.classes, bias=False).to(device()),
        )
        pictures, order = torch.from_numpy(self.corpus.pictures), batches(len(self.labels), 128)

        def loss() -> Tensor:
            rows = next(order)
            return cross_entropy(classes(self.encoder(pictures[rows])), self.labels[rows], label_smoothing=0.1)

        train([*self.encoder.parameters(), *classes.parameters()], loss, steps, 8e-3, progress)
        seen, self.prototypes = self.encoder.look(self.corpus.pictures), classes.weight.detach()
        own = self.labels[:, None] == torch.arange(self.corpus.classes, device=device())
        exemplars = seen[(seen @ self.prototypes.T).log_softmax(1).masked_fill(~own, -torch.inf).argmax(0)]
        both = WIDTH**0.5 * torch.cat([normalize(self.prototypes), normalize(exemplars)], 1)
        halves = torch.tensor([[1.0, 0], [0, 1], [1, 1]], device=device()).repeat_interleave(WIDTH, 1)
        self.topics = halves[:, None] * both  # by representation and class

    def surprise(self, topics: Tensor, tokens: Tensor) -> Tensor:
        """The negative log likelihood of each text, in nats."""
        losses = cross_entropy(self.decoder(topics, tokens[:, :-1]).transpose(1, 2), tokens[:, 1:], reduction="none")
        return (losses * (tokens[:, :-1] != END)).sum(1)

    def imitation_loss(self, rows: Tensor) -> Tensor:
        tokens = pad_sequence([self.texts[i] for i in rows.tolist()], True, END).to(device())
        topics = self.topics[torch.randint(len(self.topics), rows.shape), self.subjects[rows]]
        return self.surprise(topics, tokens).mean()

    def learn_to_speak(self, steps: int, progress: Progress) -> None:
        self.decoder, order = Decoder(len(self.words)).to(device()), batches(len(self.texts), BATCH)
        train(self.decoder.parameters(), lambda: self.imitation_loss(next(order)), steps, 6e-3, progress)

    def coached(self, interpreter: Interpreter, steps: int, progress: Progress) -> Self:
        """A copy that has practised on the classes that the interpreter knows, by REINFORCE on its feedback.

        It goes on imitating captions meanwhile, so that it keeps to the language.
        """
        pupil = copy(self)
        pupil.decoder, order = deepcopy(self.decoder), batches(len(self.texts), BATCH // 2)
        lessons = batches(len(interpreter.known), PUPILS)

        def loss() -> Tensor:
            labels = interpreter.known[next(lessons).numpy()]
            topics = self.topics[-1, labels].repeat_interleave(TRIES, 0)
            texts = self.worded(tokens := pupil.decoder.sample(topics, nucleus=1.0))
            tried = ([[text] for text in texts[i * TRIES : (i + 1) * TRIES]] for i in range(len(labels)))
            rewards = torch.stack([interpreter.feedback(*each) for each in zip(labels, tried, strict=True)])
            advantages = (rewards - rewards.mean(1, keepdim=True)) / (rewards.std() + 1e-6)
            gain = (advantages.flatten() * pupil.surprise(topics, tokens)).mean()
            return gain + pupil.imitation_loss(next(order)) / 2

        train(pupil.decoder.parameters(), loss, steps, 5e-4, progress)
        return pupil

    def worded(self, tokens: Tensor) -> list[str]:
        return [" ".join(self.words[code] for code in row if code > RARE) for row in tokens.tolist()]

    def describe(
        self,
        label: int,
        representation: Representation = "both",
        decoding: Decoding = "listener",
        count: int = LESSON,
        faulty: Callable[[str], bool] = lambda text: False,
    ) -> list[str]:
        """Describe classes. With a `listener` in mind, each text is the sample that adds most to those before.

        It then passes over `faulty` samples, while it has others.
        """
        topic = self.topics[REPRESENTATIONS.index(representation), label]
        if decoding == "beam":
            return self.worded(self.decoder.search(topic))[:count]
        samples = self.worded(self.decoder.sample(topic.expand(count if decoding == "nucleus" else CANDIDATES, -1)))
        if decoding == "nucleus":
            return samples
        chosen = list[str]()
        for _ in range(count):
            gains = self.listener.feedback(label, [[*chosen, each] for each in samples]).tolist()
            chosen.append(samples.pop(max(range(len(samples)), key=lambda i: (not faulty(samples[i]), gains[i]))))
        return chosen
