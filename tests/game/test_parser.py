from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maptask.game.acts import Act, check_turn
from maptask.game.english import Wording, say
from maptask.game.errors import MapTaskError
from maptask.game.lexicon import IMAP
from maptask.game.parser import parse
from maptask.game.parser.words import phrasebook, split
from maptask.game.settings import Settings
from maptask.lab.play.session import Session
from maptask.lab.simulate import play_recorded

NAMED = IMAP.with_names(["east lake", "west lake", "old mill", "well", "round rocks"])


def gist(text, role="giver", lexicon=IMAP):
    """The acts of a text, in a line."""

    def landmark(each):
        words = [
            *sorted(map(str, each.attributes.values())),
            *(f"not {value}" for value in (each.excluded or {}).values()),
        ]
        return (
            f"[{' '.join(filter(None, [each.place, *words, each.relation, each.relatum and landmark(each.relatum)]))}]"
        )

    parts = [
        (act.kind, act.heading, act.distance, act.side, *map(landmark, act.landmarks), act.stop and "STOP", act.value)
        for act in parse(text, lexicon, role)
    ]
    return "; ".join(" ".join(str(part) for part in act if part and part != "onward") for act in parts)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("GO NORTH-EAST past the owl", "instruct upper right past [birds owl]"),
        ("up a bit then left to the 3 blue ladybirds", "instruct up short; instruct left until [3 blue bugs]"),
        ("between the red and the blue fish", "instruct between [fish red] [blue fish]"),
        ("go round the round sign", "instruct around [round signs]"),
        ("walk south until you reach the church", "instruct down until [buildings church]"),
        ("go halfway to the animals", "instruct halfway toward [animals]"),
        ("go abvoe the stirped fsih", "instruct above [fish striped]"),
        ("pass the owl on the left", "instruct on left [birds owl]"),
        ("down the left-hand side of the tree by the castle", "instruct down left [trees next to [buildings castle]]"),
        ("below the bugs that aren't red", "instruct below [bugs not red]"),
        ("right, go left 2 inches", "instruct left medium"),
        ("stop at the owl", "instruct until [birds owl]"),
        ("stop there", "finish STOP"),
        ("no, the other one", "other"),
        ("no, go left", "retry left"),
        ("go back", "back"),
        ("Hello! Do you have a green car?", "greet; ask [cars green]"),
        ("where are you?", "where"),
        ("what do you see", "what"),
        ("don't go above the bugs", "warn [bugs]"),
        ("I left my keys at home", "aside"),
        ("turn on the light", "aside"),
        *((text, "unclear") for text in ("", "?!", "qwfp zxcv jkl", "geh nach links und dann unter das Haus")),
        *((text, "unclear") for text in ("baja hasta el castillo rojo", "往左走", "go left " * 200)),
        ("you're a star, honestly. now amble down beneath the cottage", "instruct down below [buildings house]"),
        ("head south once you get to the church", "instruct until [buildings church]; instruct down"),
        ("circle the penguin clockwise", "instruct clockwise [birds penguin]"),
        ("keep the duck and the owl on your right", "instruct on right [birds duck]; instruct on right [birds owl]"),
        ("go up until you are level with the owl", "instruct up level [birds owl]"),
        ("do a u-turn", "instruct reverse"),
        ("go left past the violet rhombus", "instruct left past [diamond purple thing]"),
        ("stay under the white owl", "instruct below [birds owl white]"),
        ("go down to the fork", "instruct down until [unknown]"),
        ("don't stop", "aside"),
        ("this is going well", "aside"),
        ("ignore the yellow trees", "warn [trees yellow]"),
        ("go under the second tree", "instruct below [trees]"),
        ("are you above the yellow trees?", "where"),
        ("you should see a purple factory", "ask [buildings factory purple]"),
        ("I like yellow trees", "tell [trees yellow]"),
        ("you went too far left", "back"),
        ("go back to the blue trees", "instruct until [blue trees]"),
        ("undo that", "back"),
        ("go back past it", "instruct past [mentioned thing]"),
        ("start over", "aside"),
        ("before the castle go up", "instruct before [buildings castle]; instruct up"),
        ("go up with the red church on the left", "instruct up on left [buildings church red]"),
        ("go left 2 squares", "instruct left short"),
        ("go above the square sign", "instruct above [signs square]"),
        ("go up and slightly left", "instruct upper left"),
        ("between the trees and the yellow circle", "instruct between [trees] [round thing yellow]"),
        ("go through the two cars", "instruct between [cars] [cars]"),
        ("go through the two bugs", "instruct through [2 bugs]"),
        ("keep going", "instruct"),
        ("go left 0.5 inches", "instruct left tiny"),
        ("go up an inch and a half", "instruct up short"),
        ("go left I mean right", "instruct right"),
        ("go left, no wait, right", "instruct right"),
        ("go to the yellow, sorry, red trees", "instruct until [red trees]"),
        ("go to the owl, actually the duck", "instruct until [birds duck]"),
        ("go to the fish, not the birds", "instruct until [fish]"),
        ("go to the red trees not the blue trees", "instruct until [red trees]"),
        ("go below the owl not above", "instruct below [birds owl]"),
        ("go below the fish and the owl", "instruct below [fish]; instruct below [birds owl]"),
        ("go past the factory on its left", "instruct left [buildings factory]"),
        ("go to the middle of the map", "instruct until [middle the page]"),
        ("if you have a castle go above it", "ask [buildings castle]; instruct above [mentioned thing]"),
    ],
)
def test_what_givers_write(text, meaning):
    assert gist(text) == meaning


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("mine are orange", "differs orange"),
        ("it's under the ink", "hidden"),
        ("the one by the two trees?", "check [thing next to [2 trees]]"),
        ("which side?", "which_side"),
        ("I'm not sure", "which"),
        ("yes but which one", "which"),
        ("ok wait", "unclear"),
        ("there are two groups of fish", "which"),
        ("never mind, found them", "okay"),
        ("ok but I only have 2", "okay; differs 2"),
        ("right, I've got there", "okay"),
        ("am I supposed to go clockwise round it?", "which_side"),
        ("how does drawing work?", "help"),
        ("I don't have a castle", "not_found [buildings castle]"),
    ],
)
def test_what_followers_write(text, meaning):
    assert gist(text, "follower") == meaning


def test_names_come_from_the_lexicon():
    assert gist("well, go east of the west lake", lexicon=NAMED) == "instruct right [west lake]"
    assert (
        gist("go round the round rocks to the well", lexicon=NAMED)
        == "instruct around [round rocks]; instruct until [well]"
    )
    assert gist("under the mill", lexicon=NAMED) == "instruct below [old mill]"
    assert gist("under the lake", lexicon=NAMED) == "instruct below [lake]"


@pytest.mark.parametrize("speaker", ["random", "utility"])
def test_what_agents_say_parses_back_to_its_acts(speaker):
    """A learned parser may miss the heading in "Right, above the owl", but a description is never to be changed."""
    session, standing, same = Session(speaker, "mixed", Settings(world="varied", maps=6), 132), (), []
    play_recorded(session)
    for turn in (turn for played in session.episode.maps for turn in played.turns):
        acts = parse(turn.text, IMAP, turn.role, standing)
        assert [act.landmarks for act in acts] == [act.landmarks for act in turn.acts], turn.text
        same.append(acts == turn.acts)
        standing = turn.acts[0].landmarks if turn.acts[0].heading else standing
    assert sum(same) > 0.98 * len(same)


words = st.sampled_from(sorted(map(" ".join, phrasebook(NAMED))))
common = st.sampled_from(split("the go left of between and owl red not next to it 2 stop no , ? x top one past other"))


@given(st.text() | st.lists(words | common, max_size=25).map(" ".join), st.sampled_from(["giver", "follower"]))
@settings(max_examples=600)
def test_any_text_gives_a_turn_that_can_be_said(text, role):
    check_turn(acts := parse(text, NAMED, role), role)
    assert say(acts)


@pytest.mark.parametrize("word", ["the ", "red ", "x ", "1 ", "left ", "top ", "not red "])
def test_long_lines_are_read_up_to_the_limit(word):
    assert parse(word * (2000 // len(word)), IMAP, "giver") == [Act(kind="unclear")]
    with pytest.raises(MapTaskError, match="at most 2,000"):
        parse(word * 1001, IMAP, "giver")


def test_a_speaker_keeps_to_words_that_worked_and_gets_briefer():
    wording, step, okay = (
        Wording(Random(0)),
        parse("go up above the red bugs", IMAP, "giver"),
        parse("ok", IMAP, "follower"),
    )
    lines = []
    for _ in range(20):
        lines.append(wording.say(step))
        wording.hear(okay, {"bugs": "ladybird"})
    assert all(wording.proven["side", "above"] in line for line in lines) and "ladybirds" in lines[1]
    assert min(map(len, lines[4:])) < min(map(len, lines[:3]))
    assert "the red ones" in wording.say(parse("I mean the red bugs", IMAP, "giver"))
