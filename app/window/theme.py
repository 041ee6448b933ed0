"""How pygame_gui's widgets look."""

from typing import Any

from pygame_gui import UIManager

from ...game.drawing import typeface
from ...game.drawing.style import BACKDROP, HIT, INK, MUTED, RGB, ROUTE, TEXT, WHITE, blend
from .canvas import EDGE, Canvas


def colours(ground: RGB, text: RGB, border: RGB) -> dict[str, str]:
    grounds = {"normal": ground, "hovered": blend(ground, ROUTE, 0.1), "active": blend(ground, ROUTE, 0.25)}
    grounds |= {"selected": ground, "disabled": blend(BACKDROP, WHITE, 0.4)}
    found = {"dark_bg": WHITE, "text_cursor": TEXT}
    for state, fill in grounds.items():
        usable = state != "disabled"
        found |= {f"{state}_bg": fill, f"{state}_border": border if usable else EDGE}
        found[f"{state}_text"] = text if usable else blend(MUTED, BACKDROP, 0.4)
    return {name: "#{:02x}{:02x}{:02x}".format(*colour) for name, colour in found.items()}


def draw_any_script(manager: UIManager) -> None:
    """Put our typeface inside pygame_gui's fonts, which cannot fall back on others for a missing glyph."""
    for name, resource in manager.get_theme().get_font_dictionary().loaded_fonts.items():  # type: ignore[attr-defined]
        if name.startswith("lato"):
            resource.loaded_font._GUIFontPygame__internal_font = typeface.font(resource.size, "Bold" in name)


def theme(canvas: Canvas) -> dict[str, Any]:
    def font(size: int, weight: str) -> dict[str, Any]:
        return {
            "name": f"lato{weight}{size}",
            "size": str(canvas.pixels(size)),
            "regular_path": str(typeface.FONTS / f"Lato-{weight}.ttf"),
        }

    shape = {"shape": "rounded_rectangle", "shape_corner_radius": str(canvas.pixels(8)), "shadow_width": "0"}
    shape |= {"border_width": str(canvas.pixels(1)), "enable_arrow_buttons": "0"}
    plain, strong = colours(WHITE, TEXT, blend(EDGE, ROUTE, 0.2)), colours(HIT, WHITE, HIT)
    return {
        "defaults": {"colours": plain},
        "button": {"misc": shape, "font": font(15, "Regular")},
        "text_entry_line": {
            "misc": shape | {"padding": f"{canvas.pixels(8)},{canvas.pixels(2)}"},
            "font": font(17, "Regular"),
        },
        "#main": {"colours": strong, "misc": shape, "font": font(17, "Bold")},
        "#chosen": {"colours": colours(INK, WHITE, INK), "misc": shape, "font": font(15, "Regular")},
        "horizontal_slider": {"misc": shape | {"sliding_button_width": str(canvas.pixels(22))}},
        "horizontal_slider.#sliding_button": {"colours": strong, "misc": shape},
    }
