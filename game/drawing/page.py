"""One player's map. Each role's page is drawn from that role's own parts of the pair alone."""

import numpy as np
import pygame

from ..arrays.geometry import to_points
from ..arrays.structs import Array
from ..maps import Landmark, MapPair
from ..settings import Role
from .labels import Labeller
from .lines import draw_line
from .outlines import ring, spaced
from .paper import blank, spill
from .plumage import resident_sprite
from .sprites import sprite
from .style import HIT, ROUTE

FOOTPRINT = np.append(ring(8), 0)


def draw_page(pair: MapPair, role: Role, scale: float) -> pygame.Surface:
    """A new picture of what `role` sees, at `scale` pixels a unit."""
    page = draw_land(pair, role, scale)
    route = to_points(pair.route) if role == "giver" else None
    if route is not None:
        draw_line(page, route, scale, ROUTE)
    draw_words(page, pair, role, scale, route)
    return page


def picture_of(landmark: Landmark, radius: float) -> pygame.Surface:
    """A landmark's sprite. A bird of `wildlife` is larger, as there is more of it to see."""
    return (
        resident_sprite(landmark.look, round(1.15 * radius)) if landmark.look else sprite(landmark.attributes, radius)
    )


def draw_land(pair: MapPair, role: Role, scale: float) -> pygame.Surface:
    """Paper, ink and landmarks."""
    page = blank((round(pair.size[0] * scale), round(pair.size[1] * scale))).copy()
    landmarks = pair.seen_by(role)
    if role == "follower" and pair.ink:
        spots = to_points([each.at for each in landmarks])
        spill(page, [to_points(blot) for blot in pair.ink], spots, pair.radius, scale)
    for landmark in landmarks:
        picture = picture_of(landmark, pair.radius * scale)
        page.blit(picture, picture.get_rect(center=[round(each * scale) for each in landmark.at]))
    return page


def draw_words(page: pygame.Surface, pair: MapPair, role: Role, scale: float, route: Array | None) -> None:
    """Names and START; and STOP, if the page shows a `route`."""
    landmarks, start = pair.seen_by(role), complex(*pair.start)
    reaches = pair.radius * np.array([0.4 if each.named else 0.9 for each in landmarks])
    busy = [to_points([each.at for each in landmarks])[:, None] + reaches[:, None] * FOOTPRINT, start + FOOTPRINT]
    if route is not None:
        busy += [spaced(route, 1), route[-1] + FOOTPRINT]
    labeller = Labeller(page, scale, np.concatenate(busy, axis=None))
    for landmark in landmarks:
        if landmark.named:
            labeller.name(str(landmark.attributes["category"]), complex(*landmark.at), pair.radius)
    labeller.badge("START", start, HIT)
    if route is not None:
        labeller.badge("STOP", route[-1], ROUTE)
