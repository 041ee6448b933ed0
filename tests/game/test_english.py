import pytest
from pydantic import ValidationError
from scenes import INKED, OKAY, go

from maptask.game.acts import Act, pack, unpack
from maptask.game.arrays.turns import PackedTurn
from maptask.game.english import name, say
from maptask.game.lexicon import IMAP
from maptask.game.settings import Settings
from maptask.lab.play.session import Session
from maptask.lab.simulate import play_recorded


@pytest.mark.parametrize(
    ("attributes", "words"),
    [
        ({"category": "bugs", "colour": "red", "number": 4}, "four red bugs"),
        ({"category": "trees", "number": 1}, "single tree"),
        ({"category": "birds", "colour": "blue", "kind": "owl"}, "blue owl"),
        ({"category": "signs", "shape": "diamond", "colour": None}, "diamond-shaped sign"),
        ({"category": "camera shop"}, "camera shop"),
    ],
)
def test_names(attributes, words):
    assert name(attributes) == words


def test_wording_varies():
    assert len({say([go(colour="red")], seed) for seed in range(40)}) > 10


def test_a_remark_joins_its_acknowledgement():
    assert say([OKAY, INKED], 0).endswith("the colour.") and ", though I can't" in say([OKAY, INKED], 0)


def test_all_that_agents_say_is_a_sentence_and_survives_packing():
    session, turn = Session("random", "mixed", Settings(world="varied"), 0), PackedTurn.zeros(1)[0]
    play_recorded(session)
    for event in (event for played in session.episode.maps for event in played.turns):
        assert event.text[0].isupper() and event.text[-1] in ".?" and not {"{", "  ", "None"} & {*event.text.split(" ")}
        pack(event.acts, IMAP, turn)
        assert unpack(turn, IMAP) == event.acts


@pytest.mark.parametrize("fields", [{"kind": "instruct"}, {"kind": "okay", "stop": True}, {"kind": "differs"}])
def test_an_act_that_makes_no_sense_is_refused(fields):
    with pytest.raises(ValidationError, match="takes"):
        Act(**fields)
