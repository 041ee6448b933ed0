"""A mean and its 95% interval, from values that arrive in batches and are not kept."""

from dataclasses import dataclass

from scipy.special import stdtrit

from ...game.arrays.structs import Array


@dataclass
class Estimate:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, values: Array) -> None:
        self.count += len(values)
        self.total += float(values.sum())
        self.squares += float((values**2).sum())

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def margin(self) -> float | None:
        """Half the width of Student's interval. One value has none."""
        if self.count < 2:
            return None
        variance = max(0.0, self.squares - self.total * self.mean) / (self.count - 1)
        return float(stdtrit(self.count - 1, 0.975)) * (variance / self.count) ** 0.5

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}}" + ("" if self.margin is None else f" ± {self.margin:{spec}}")
