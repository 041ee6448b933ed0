"""A small transformer that continues a text, given a vector that stands for a class."""

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from .corpus import LONGEST
from .networks import WIDTH

SIZE, HEADS, DEPTH = 96, 4, 2
START, END, RARE = range(3)
NUCLEUS, BEAMS = 0.9, 5
Past = list[tuple[Tensor, Tensor] | None]  # each layer's keys and values so far


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project, self.merge = nn.Sequential(nn.LayerNorm(SIZE), nn.Linear(SIZE, 3 * SIZE)), nn.Linear(SIZE, SIZE)
        self.think = nn.Sequential(nn.LayerNorm(SIZE), nn.Linear(SIZE, 3 * SIZE), nn.GELU(), nn.Linear(3 * SIZE, SIZE))

    def forward(self, states: Tensor, past: tuple[Tensor, Tensor] | None) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        queries, keys, values = self.project(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        heeded = scaled_dot_product_attention(queries, keys, values, is_causal=not past)
        states = states + self.merge(heeded.transpose(1, 2).flatten(2))
        return states + self.think(states), (keys, values)


class Decoder(nn.Module):
    """A transformer decoder that keeps keys and values between steps, which torch's own, ten times slower, does not."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.words, self.places = nn.Embedding(words, SIZE), nn.Embedding(LONGEST + 1, SIZE)
        self.topic, self.blocks = nn.Linear(2 * WIDTH, SIZE), nn.ModuleList(Block() for _ in range(DEPTH))
        self.out = nn.Sequential(nn.LayerNorm(SIZE), nn.Linear(SIZE, words))

    def forward(self, topics: Tensor, tokens: Tensor, past: Past | None = None) -> Tensor:
        """Logits for the word after each. With a `past`, which it extends, only the last token is new."""
        first = 0 if past is None else tokens.shape[1] - 1
        places = self.places.weight[first : tokens.shape[1]]
        states = self.words(tokens[:, first:]) + places + self.topic(topics)[:, None]
        past = past or [None] * DEPTH
        for i, block in enumerate(self.blocks):
            states, past[i] = block(states, past[i])
        return self.out(states)

    def next_logs(self, topics: Tensor, tokens: Tensor, past: Past) -> Tensor:
        logits = self(topics, tokens, past)[:, -1]
        logits[:, [START, RARE]] = -torch.inf
        logits[tokens[:, -1] == END, END + 1 :] = -torch.inf
        return logits.log_softmax(1)

    @torch.no_grad()
    def sample(self, topics: Tensor, nucleus: float = NUCLEUS) -> Tensor:
        """One text for each topic, from the likeliest words that together have that chance."""
        tokens, past = topics.new_full((len(topics), 1), START, dtype=torch.long), Past([None] * DEPTH)
        while tokens.shape[1] <= LONGEST and (tokens[:, -1] != END).any():
            chances, order = self.next_logs(topics, tokens, past).exp().sort(1, descending=True)
            drawn = (chances * (chances.cumsum(1) - chances < nucleus)).multinomial(1)
            tokens = torch.cat([tokens, order.gather(1, drawn)], 1)
        return tokens

    @torch.no_grad()
    def search(self, topic: Tensor, beams: int = BEAMS) -> Tensor:
        """The likeliest texts for one topic, by beam search."""
        tokens, totals, past = topic.new_full((1, 1), START, dtype=torch.long), topic.new_zeros(1), Past([None] * DEPTH)
        while tokens.shape[1] <= LONGEST and (tokens[:, -1] != END).any():
            logs = self.next_logs(topic.expand(len(tokens), -1), tokens, past)
            totals, best = (totals[:, None] + logs).flatten().topk(min(beams, logs.numel()))
            rows = best // logs.shape[1]
            tokens = torch.cat([tokens[rows], best[:, None] % logs.shape[1]], 1)
            past = [each and (each[0][rows], each[1][rows]) for each in past]
        return tokens
