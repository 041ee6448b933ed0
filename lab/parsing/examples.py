"""Labelled lines to train on: from the grammar, and from the model-written files with their landmarks varied."""

import re
import string
import tomllib
from pathlib import Path
from random import Random
from typing import NamedTuple

from ...game.parser.tagger import LABELS, piece_numbers
from ...game.parser.words import split
from ...game.settings import Role

FOLDER = Path(__file__).parent
RULES = {name: text.split("\n") for name, text in tomllib.loads((FOLDER / "grammar.toml").read_text("utf-8")).items()}
SPAN = re.compile(r"\[([^][|]*)\|(\w+)(<?)#?\]")
PLACED = {*LABELS[LABELS.index("above") : LABELS.index("N")]} - {"between"}  # labels under which any landmark will do
HELD_OUT = 10  # one written line in this many is never trained on


class Example(NamedTuple):
    """A line's words, each with its label, whether it starts a span, and whether that is early."""

    role: Role
    words: list[str]
    targets: list[tuple[int, bool, bool]]


def read_markup(role: Role, line: str) -> Example:
    example, parts = Example(role, [], []), [*SPAN.split(line), "", "bare", ""]
    for bare, text, label, early in zip(*[iter(parts)] * 4, strict=True):
        example.words.extend([*split(bare), *split(text)])
        example.targets.extend([(0, False, False)] * len(split(bare)))
        example.targets.extend((LABELS.index(label), i == 0, bool(early)) for i in range(len(split(text))))
    return example


def written_lines(held_out: bool = False) -> list[tuple[Role, str]]:
    lines = [line for path in sorted(FOLDER.glob("lines/*.txt")) for line in path.read_text("utf-8").splitlines()]
    chosen = (line.partition(": ") for i, line in enumerate(filter(None, lines)) if (i % HELD_OUT == 0) == held_out)
    return [("giver" if role == "giver" else "follower", text) for role, _, text in chosen]


class Writer:
    """An endless, seeded source of examples."""

    def __init__(self, seed: int) -> None:
        self.chance, self.written = Random(seed), written_lines()
        self.rare = [word for word in list(piece_numbers())[4000:] if word.isascii() and word.isalpha() and word[3:]]

    def expand(self, rule: str) -> str:
        """One line of a rule. `<rule<>` makes its spans early."""
        if rule == "word":
            return self.chance.choice(self.rare)
        if rule == "gibberish":
            return "".join(self.chance.choices(string.ascii_lowercase, k=self.chance.randint(3, 9)))
        text, count = self.chance.choice([line for line in RULES[rule.rstrip("<")] if line]), 1
        while count:
            text, count = re.subn(r"\(([^()]*)\)", lambda found: self.chance.choice(found[1].split("/")), text)
        text = re.sub(r"<(\w+<?)>", lambda found: self.expand(found[1]), text)
        return text.replace("#]", "<]") if rule.endswith("<") else text

    def varied(self, line: str) -> str:
        def swap(span: re.Match) -> str:
            swapped = span[2] in PLACED and len(span[1]) > 5 and self.chance.random() < 0.5
            return f"[{self.expand('mark')}|{span[2]}{span[3]}]" if swapped else span[0]

        return SPAN.sub(swap, line)

    def untidy(self, line: str) -> str:
        """A line as a hurried typist may have it."""
        for pattern, instead, share in ((r"[,.!?;]", " ", 0.25), (r"\bthe ", "", 0.12), ("'", "", 0.3)):
            line = re.sub(pattern, instead, line) if self.chance.random() < share else line
        return line

    def example(self) -> Example:
        roll = self.chance.random()
        role: Role = "follower" if roll < 0.06 else "giver"
        if 0.05 < roll < 0.07:
            return read_markup(role, f"[{self.expand('noise')}|noise]")
        if roll < 0.45:
            return read_markup(role, self.untidy(self.expand(role)))
        role, line = self.chance.choice(self.written)
        if roll > 0.92 and role == "giver":
            line = self.chance.choice([f"{line}. {self.expand('clause')}", f"{self.expand('clause')}. {line}"])
        return read_markup(role, self.untidy(self.varied(line)))
