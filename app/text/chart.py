"""A player's own map for a terminal: in words, and as a drawing in plain characters. Landmarks go by letters."""

from collections.abc import Iterator, Sequence
from itertools import product
from string import ascii_lowercase

import numpy as np

from ...game.arrays.geometry import distances_along, inside, resampled, to_points
from ...game.english import name
from ...game.maps import Landmark, Point
from ...game.view import View, landmark_dict

COLUMNS = 72  # the most that a drawing takes
TALL = 2.5  # a character's height, in widths
NEARBY = 6  # landmarks
LETTERS = ["".join(each) for size in (1, 2, 3) for each in product(ascii_lowercase, repeat=size)]
SIDES = {"left": "left of", "right": "right of"}


def lettered(view: View) -> dict[str, Landmark]:
    """From the top of the page down."""
    return dict(zip(LETTERS, sorted(view.landmarks, key=lambda each: each.at[::-1]), strict=False))


def place(at: Point) -> str:
    return f"{at[0]:.0f},{at[1]:.0f}"


def looks(landmark: Landmark) -> str:
    if plumage := landmark_dict(landmark).get("plumage"):
        return "bird: " + ", ".join(f"{value} {part.split()[0]}" for part, value in plumage.items() if value != "plain")
    hidden = " and ".join(attribute for attribute, value in landmark.attributes.items() if value is None)
    return name(landmark.attributes) + (f" ({hidden} under ink)" if hidden else "")


def landmark_lines(view: View) -> list[str]:
    return [f"  {letter}: {looks(each)}, at {place(each.at)}" for letter, each in lettered(view).items()]


def nearby_lines(view: View, pen: Point) -> Iterator[str]:
    """The landmarks nearest to the pen, and the way to each."""
    offsets = {letter: complex(*each.at) - complex(*pen) for letter, each in lettered(view).items()}
    for letter, landmark in sorted(lettered(view).items(), key=lambda each: abs(offsets[each[0]]))[:NEARBY]:
        across, down = round(offsets[letter].real), round(offsets[letter].imag)
        ways = [(abs(across), "right" if across > 0 else "left"), (abs(down), "down" if down > 0 else "up")]
        yield f"  {letter}: {looks(landmark)}, {' and '.join(f'{far} {way}' for far, way in ways if far) or 'here'}"


def route_lines(view: View) -> Iterator[str]:
    letters = {id(each): letter for letter, each in lettered(view).items()}
    for number, leg in enumerate(view.legs, 1):
        passed = " and ".join(f"{letters[id(each)]} ({looks(each)})" for each in leg.landmarks)
        yield f"  {number}. {leg.heading}, {SIDES.get(leg.side, leg.side)} {passed}"
    yield f"  STOP is at {place(view.route[-1])}."


def drawing(view: View, route: Sequence[Point], line: Sequence[Point]) -> Iterator[str]:
    """The page within rulers, with ink as colons, the route as dots and the line as stars."""
    wide = max(view.size[0] / COLUMNS, view.size[1] / TALL / 60, min(1.0, view.size[0] / 60))  # units to a character
    xs, ys = np.arange(0, view.size[0] + wide / 2, wide), np.arange(0, view.size[1] + wide * TALL / 2, wide * TALL)
    cells = np.full((len(ys), len(xs)), " ")

    def write(at: Point, text: str) -> None:
        column = min(max(0, round(at[0] / wide) - len(text) // 2), len(xs) - len(text))
        cells[min(round(at[1] / wide / TALL), len(ys) - 1), column : column + len(text)] = list(text)

    for blot in map(to_points, view.ink):
        cells[np.array([[inside(complex(x, y), blot) for x in xs] for y in ys])] = ":"
    for points, mark in ((to_points(route), "."), (to_points(line), "*")):
        for at in resampled(points, 2 + int(distances_along(points)[-1] / wide * 2)) if len(points) > 1 else ():
            write((at.real, at.imag), mark)
    for at, text in [(view.start, "START"), *((each, "STOP") for each in route[-1:])]:
        write(at, text)
    for letter, landmark in lettered(view).items():
        write(landmark.at, f"[{letter}]")
    for at in line[1:][-1:]:
        write(at, "@")
    yield "     " + "".join(f"{x:<10.0f}" for x in xs[::10]).rstrip()
    yield (rule := f"    +{'-' * len(xs)}+")
    yield from (
        f"{f'{y:.0f}' if i % 4 == 0 else '':>4}|{''.join(row)}|"
        for i, (y, row) in enumerate(zip(ys, cells, strict=True))
    )
    yield rule
