"""What the generator and the interpreter are both built from, and how they are trained."""

from collections.abc import Callable, Iterable, Iterator

import torch
from torch import Tensor, nn

from ...game.arrays.structs import Array
from ..support.progress import Progress
from .corpus import SIDE

WIDTH = 128  # of a picture's features


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class ImageEncoder(nn.Module):
    """A network from RGB bytes to features. It keeps where things are, as a red wing is not a red crown."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for before, after, size in ((3, 16, 4), (16, 32, 3), (32, 64, 3), (64, 96, 3)):
            layers += [nn.Conv2d(before, after, size, 2, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(inplace=True)]
        self.layers = nn.Sequential(
            *layers, nn.Flatten(), nn.Linear(96 * (SIDE // 16) ** 2, WIDTH), nn.BatchNorm1d(WIDTH)
        )

    def forward(self, pictures: Tensor) -> Tensor:
        if self.training:
            pictures = pictures.roll(torch.randint(-2, 3, (2,)).tolist(), (1, 2))
        return self.layers(pictures.to(device()).permute(0, 3, 1, 2) / 127.5 - 1)

    @torch.no_grad()
    def look(self, pictures: Array) -> Tensor:
        self.eval()
        return torch.cat([self(batch) for batch in torch.from_numpy(pictures).split(256)])


def batches(count: int, size: int) -> Iterator[Tensor]:
    """Random batches of indices, without end."""
    while True:
        yield from torch.randperm(count).split(min(size, count))[: max(1, count // size)]


def train(
    parameters: Iterable[nn.Parameter], loss: Callable[[], Tensor], steps: int, rate: float, progress: Progress
) -> None:
    """Optimise a network. `progress` is told each share of the work that is done."""
    optimiser = torch.optim.AdamW(parameters, rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps + 20, pct_start=0.15)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()
        progress(1 / steps)
