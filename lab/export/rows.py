"""The rows of an export. The data dictionary in docs/data.md explains each column."""

import hashlib
from random import Random
from typing import Any, NamedTuple

from ...game.arrays.structs import Array
from ...game.english import Wording
from ...game.errors import blaming
from ...game.lexicon import Attributes
from ...game.maps import MapPair
from ...game.parser import unknown_words
from ...game.record import HUMAN, PERSON, TurnEvent
from ..annotation.archive import Round
from ..annotation.mentions import Correction, Mention, mentions_of, unread
from ..play.replay import final_line
from ..review.exchanges import counterparts

Row = dict[str, Any]
UNREAD: Row = {"act": "unclear"}


class Drawn(NamedTuple):
    item: str
    player: str
    line: Array


class PlayerRows(NamedTuple):
    """All that an export keeps of one player's records."""

    expressions: list[Row]
    maps: list[Row]
    turns: list[Row]
    landmarks: dict[str, list[Row]]  # by item
    lines: list[Drawn]
    pairs: dict[str, str]  # by item, as map files


def item_of(pair: MapPair) -> str:
    """A name for a pair of maps, which is the same whoever plays it."""
    content = [pair.route, *([(each.at, each.attributes) for each in side] for side in (pair.giver, pair.follower))]
    return (
        f"{pair.factors.category if pair.factors else 'map'}-{hashlib.sha256(repr(content).encode()).hexdigest()[:6]}"
    )


def critical(attributes: Attributes) -> object:
    return next((value for name, value in attributes.items() if name not in ("category", "colour")), None)


def landmark_rows(pair: MapPair) -> list[Row]:
    rows, legs = [], {i: n for n, leg in reversed([*enumerate(pair.legs, 1)]) for i in leg.landmarks}
    for i, (landmark, twin) in enumerate(zip(pair.giver, counterparts(pair), strict=True)):
        mine, theirs = landmark.attributes, {} if twin is None else pair.seen_by_follower[twin].attributes
        hidden = {name for name, value in theirs.items() if value is None}
        differing = {name for name, value in theirs.items() if value != mine.get(name)} - hidden
        facts = {
            "missing": twin is None,
            "inked": "colour" in hidden,
            "blotted": bool(hidden - {"colour"}) and not landmark.look,
        }
        facts |= {"colour_mismatch": "colour" in differing, "critical_mismatch": bool(differing - {"colour"})}
        values = {"colour": mine.get("colour"), "critical": None if landmark.named else str(critical(mine))}
        rows.append(
            {"landmark": i, "x": landmark.at[0], "y": landmark.at[1], "leg": legs.get(i), "category": mine["category"]}
            | values
            | facts
        )
    return rows


def about_expression(mention: Mention, landmark: Row, wording: Wording) -> Row:
    if mention.unmatched:
        landmark = dict.fromkeys(landmark)
    return {
        "act": mention.act.kind,
        "parse": " ".join(wording.refer(mention.said).split()),
        **{f"says_{way}": way in mention.ways for way in ("colour", "critical", "place", "relation")},
        "landmark": landmark["landmark"],
        "source": mention.source,
        "sure": None if mention.unmatched else round(mention.sure, 3),
        "first_mention": mention.first,
        **{f"landmark_{name}": landmark[name] for name in ("leg", "category", "colour", "critical")},
        **{name: landmark[name] for name in ("missing", "inked", "blotted", "colour_mismatch", "critical_mismatch")},
    }


def acts_in(turn: TurnEvent) -> str:
    return " ".join(":".join(filter(None, (act.kind, act.attribute))) for act in turn.acts)


def turn_rows(round_: Round) -> list[Row]:
    where = {"participant": round_.player, "map": round_.number, "practice": round_.practice}
    return [
        where | {"turn": number, "by": turn.role, "acts": acts_in(turn), "text": turn.text, "time": turn.time}
        for number, turn in enumerate(round_.played.turns, 1)
    ]


def expression_row(round_: Round, index: int, number: int, about: Row) -> Row:
    played, correction = round_.played, round_.corrections.get((index, number), Correction(None, ""))
    turn, reply = played.turns[index], played.turns[index + 1] if index + 1 < len(played.turns) else None
    since, typed = played.turns[index - 1].time if index else played.began, round_.header.speaker == PERSON
    return {
        "turn": index + 1,
        "expression": number + 1,
        "text": turn.text,
        "unknown_words": " ".join(unknown_words(turn.text, played.pair.lexicon)) if typed else "",
        **about,
        "reply": reply and acts_in(reply),
        "reply_text": reply and reply.text,
        "time": turn.time,
        "seconds_to_speak": None if index in played.resumed else round(turn.time - since, 3),
        "seconds_to_reply": None if not reply or index + 1 in played.resumed else round(reply.time - turn.time, 3),
        "correct_landmark": correction.landmark,
        "correct_text": correction.text,
    }


def map_row(round_: Round, rows: list[Row]) -> Row:
    firsts = [row for row in rows if row.get("first_mention")]
    played, score = round_.played, None if round_.played.stopped else round_.played.score
    scores = {name: getattr(score, name, None) for name in ("words", "cost", "route_deviation")}
    return {
        "finished": score is not None,
        "resumed": bool(played.resumed),
        "legs": len(played.pair.legs),
        "missed": len(score.missed) if score else None,
        "turns": (len(played.turns) + 1) // 2,
        **scores,
        "seconds": round(played.turns[-1].time - played.began, 3) if played.turns else None,
        "first_mentions": len(firsts),
        **{
            f"{way}_rate": sum(row[f"says_{way}"] for row in firsts) / len(firsts) if firsts else None
            for way in ("colour", "critical")
        },
        "unread_turns": sum(row["act"] == "unclear" for row in rows),
        "unmatched": sum(row["act"] != "unclear" and row["landmark"] is None for row in rows),
        "naming_errors": sum(not each.right for each in played.namings),
    }


def shared_columns(round_: Round, item: str) -> Row:
    header, factors = round_.header, round_.played.pair.factors
    return {
        "participant": round_.player,
        "simulated": bool(
            header.study.simulated if header.study else {header.speaker, header.follower}.isdisjoint(HUMAN)
        ),
        "map": round_.number,
        "practice": round_.practice,
        "role": round_.role,
        "giver": header.speaker,
        "follower": header.follower,
        "item": item,
        **{name: getattr(factors, name, None) for name in ("category", "animate", "mixed")},
        "orderly": factors.orderly if factors and round_.played.pair.ink else None,
    }


def rows_of(rounds: list[Round]) -> PlayerRows:
    found, wording = PlayerRows([], [], [], {}, [], {}), Wording(Random(0))
    for round_ in rounds:
        pair = round_.played.pair
        item = item_of(pair)
        shared, landmarks = shared_columns(round_, item), landmark_rows(pair)
        found.landmarks[item] = landmarks
        with blaming(round_.key):
            mentions = mentions_of(round_.played, round_.corrections)
        said = {(i, 0): UNREAD for i, turn in enumerate(round_.played.turns) if unread(turn)}
        said |= {
            (each.turn, each.number): about_expression(each, landmarks[each.landmark], wording) for each in mentions
        }
        rows = [
            {"id": f"{round_.key}/{turn + 1}/{number + 1}"} | shared | expression_row(round_, turn, number, about)
            for (turn, number), about in sorted(said.items())
        ]
        found.expressions.extend(rows)
        found.maps.append(shared | map_row(round_, rows))
        found.turns.extend(turn_rows(round_))
        found.lines.append(Drawn(item, round_.player, final_line(round_.played)))
        found.pairs[item] = pair.model_dump_json()
    return found
