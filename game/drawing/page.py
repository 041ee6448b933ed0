"""One player's map. Each role's page is drawn from that role's own parts of the pair alone."""

import numpy as np
import pygame

from ..acts import Role
from ..compiled import Array
from ..geometry import to_points
from ..maps import Landmark, MapPair
from .labels import draw_badge, draw_name
from .lines import draw_line, spaced
from .outlines import ring
from .paper import blank, spill
from .sprites import sprite
from .style import HIT, ROUTE


def draw_page(pair: MapPair, role: Role, scale: float) -> pygame.Surface:
    """A new picture of what `role` sees, at `scale` pixels a unit."""
    page = blank((round(pair.size[0] * scale), round(pair.size[1] * scale))).copy()
    if role == "giver":
        draw_line(page, to_points(pair.route), scale, ROUTE)
    elif pair.ink:
        spill(page, [to_points(blot) for blot in pair.ink], spots_of(pair, role), pair.radius, scale)
    for landmark in landmarks_of(pair, role):
        picture = sprite(landmark.attributes, pair.radius * scale)
        page.blit(picture, picture.get_rect(center=[round(each * scale) for each in landmark.at]))
        if landmark.named:
            draw_name(page, str(landmark.attributes["category"]), complex(*landmark.at), pair.radius, scale)
    draw_start(page, pair, role, scale)
    if role == "giver":
        draw_stop(page, pair, role, scale)
    return page


def landmarks_of(pair: MapPair, role: Role) -> list[Landmark]:
    return pair.giver if role == "giver" else pair.seen_by_follower


def spots_of(pair: MapPair, role: Role) -> Array:
    return to_points([landmark.at for landmark in landmarks_of(pair, role)])


def taken(pair: MapPair, role: Role) -> Array:
    """Points all over the landmarks, which a badge should not cover."""
    return (spots_of(pair, role)[:, None] + np.append(0.9 * pair.radius * ring(8), 0)).ravel()


def draw_start(page: pygame.Surface, pair: MapPair, role: Role, scale: float) -> None:
    route = spaced(to_points(pair.route), 1) if role == "giver" else []
    draw_badge(page, "START", complex(*pair.start), scale, HIT, np.append(taken(pair, role), route))


def draw_stop(page: pygame.Surface, pair: MapPair, role: Role, scale: float) -> None:
    route = spaced(to_points(pair.route), 1)
    draw_badge(page, "STOP", route[-1], scale, ROUTE, np.append(taken(pair, role), route))
