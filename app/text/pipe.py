"""`maptask talk --json`: a turn a line in, and a JSON object a line out."""

import json
import re
import sys
from typing import Any

from pydantic import BaseModel, ConfigDict

from ...game.arrays.geometry import to_pairs
from ...game.errors import MapTaskError, blaming
from ...game.maps import Point
from ...game.moves import Move
from ...game.record import TurnEvent
from ...game.settings import Role
from ...game.view import View, turn_dict
from ...lab.play.session import Session


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    stroke: list[Point] | None = None


class Pipe:
    def __init__(self) -> None:
        self.out = sys.stdout

    def emit(self, event: str, **fields: Any) -> None:
        print(json.dumps({"event": event, **fields}, allow_nan=False), file=self.out, flush=True)

    def show_map(self, view: View, title: str) -> None:
        self.emit("map", **view.to_dict())

    def show_turn(self, turn: TurnEvent, to_move: Role | None) -> None:
        self.emit("turn", **turn_dict(turn.role, turn.acts, turn.text), to_move=to_move)

    def show_result(self, session: Session) -> None:
        self.emit("score", score=session.score and session.score.model_dump(), line=to_pairs(session.line))

    def show_error(self, message: str) -> None:
        self.emit("error", message=message)

    def prompt(self, view: View) -> None:
        """A program knows from the events that it is to move."""

    def read(self, line: str, view: View) -> Move:
        with blaming('expected text, or {"text": "...", "stroke": [[x, y], ...]}'):
            meant_as_json = re.match(r'\{|\[\s*([\[\]{"]|[-\d.]+\s*[,\]])', line)
            request = Request.model_validate_json(line) if meant_as_json else Request(text=line)
            if not ((text := (request.text or "").strip()) or request.stroke):
                raise MapTaskError("this says and draws nothing")
        return Move(text=text or None, stroke=request.stroke or ())
