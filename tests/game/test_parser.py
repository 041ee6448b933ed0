from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from maptask.game.acts import check_turn
from maptask.game.english import Wording, say
from maptask.game.errors import MapTaskError
from maptask.game.lexicon import IMAP
from maptask.game.parser import parse
from maptask.game.parser.tokens import phrasebook, split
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
        ("go halfway to the animals", "instruct halfway until [animals]"),
        ("go abvoe the stirped fsih", "instruct above [fish striped]"),
        ("pass the owl on the left", "instruct left [birds owl]"),
        ("down the left-hand side of the tree by the castle", "instruct down left [trees next to [buildings castle]]"),
        ("below the bugs that aren't red", "instruct below [bugs not red]"),
        ("right, go left 2 inches", "instruct left medium"),
        ("right, above them, and stop", "instruct right above [mentioned thing] STOP"),
        ("stop at the owl", "instruct until [birds owl]"),
        ("stop there", "finish STOP"),
        ("no, the other one", "other"),
        ("no, go left", "retry left"),
        ("go back", "back"),
        ("Hello! Do you have a green car?", "greet; ask [cars green]"),
        ("where are you?", "where"),
        ("what do you see", "what"),
        ("don't go above the bugs", "unclear"),
        ("I left my keys at home", "unclear"),
        ("turn on the light", "unclear"),
        ("", "unclear"),
        ("don't stop", "unclear"),
        ("this is going well", "unclear"),
        ("ignore the yellow trees", "unclear"),
        ("go under the second tree", "unclear"),
        ("is that right?", "unclear"),
        ("are you above the yellow trees?", "where"),
        ("you should see a purple factory", "ask [buildings factory purple]"),
        ("I like yellow trees", "tell [trees yellow]"),
        ("you went too far left", "back"),
        ("go back to the blue trees", "instruct until [blue trees]"),
        ("undo that", "back"),
        ("go back past it", "instruct past [mentioned thing]"),
        ("start over", "unclear"),
        ("before the castle go left", "unclear"),
        ("go up with the red church on the left", "unclear"),
        ("start over the owl", "instruct above [birds owl]"),
        ("go left 2 squares", "instruct left short"),
        ("go above the square sign", "instruct above [signs square]"),
        ("go up and slightly left", "instruct up; instruct left tiny"),
        ("between the trees and the yellow circle", "instruct between [trees] [round thing yellow]"),
        ("go through the two cars", "instruct between [cars] [cars]"),
        ("go through the two bugs", "instruct past [2 bugs]"),
        ("keep going", "instruct short"),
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
        ("between the owl and the duck on its left", "instruct left [birds owl]"),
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
        ("how many steps are left?", "unclear"),
        ("there are two groups of fish", "which"),
        ("never mind, found them", "okay"),
        ("ok but I only have 2", "okay; differs 2"),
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
    assert gist("under the mill", lexicon=NAMED) == "instruct below [mill]"


@pytest.mark.parametrize("speaker", ["random", "utility"])
@given(seed=st.integers(0, 10**6))
@example(seed=132)  # a pair of two categories, of which the first is just "the one"
@settings(max_examples=6)
def test_all_that_agents_say_parses_back_to_its_acts(speaker, seed):
    session, standing = Session(speaker, "mixed", Settings(world="varied", maps=4), seed), ()
    play_recorded(session)
    for turn in (turn for played in session.episode.maps for turn in played.turns):
        assert parse(turn.text, IMAP, turn.role, standing) == turn.acts, turn.text
        standing = turn.acts[0].landmarks if turn.acts[0].heading else standing


words = st.sampled_from(
    sorted(" ".join(phrase) for role in ("giver", "follower") for phrase in phrasebook(NAMED, role))
)
common = st.sampled_from(split("the go left of between and owl red not next to it 2 stop no , ? x top one past other"))


@given(st.text() | st.lists(words | common, max_size=25).map(" ".join), st.sampled_from(["giver", "follower"]))
@settings(max_examples=600)
def test_any_text_gives_a_turn_that_can_be_said(text, role):
    check_turn(acts := parse(text, NAMED, role), role)
    assert say(acts)


@pytest.mark.parametrize("word", ["the ", "red ", "x ", "1 ", "left ", "top ", "not red "])
def test_long_lines_are_read_up_to_the_limit(word):
    assert parse(word * (2000 // len(word)), IMAP, "giver")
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
