"""Typed dialogues, in each role."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import bugs, scene

from maptask.game.lexicon import IMAP
from maptask.game.parser import parse
from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.play.replay import verify
from maptask.lab.play.session import Session

OWL = {"category": "birds", "kind": "owl", "colour": "green", "at": [40, 16]}
TWINS = [bugs(2, "red", 20, 17), bugs(2, "red", 20, 29), OWL]
PLAIN = [bugs(2, "red", 20, 24), bugs(4, "blue", 30, 33), OWL]


class Giver:
    def __init__(self, landmarks, follower="standard,doubt=0,wobble=0", **more):
        self.session = Session(PERSON, follower, Settings(maps=1), 0, pair=scene(landmarks, **more))

    def __call__(self, text):
        self.session.submit("giver", text)
        self.reply = self.session.advance()
        return [act.kind for act in self.reply.acts]

    @property
    def pen(self):
        return self.session.line[-1]


@pytest.mark.parametrize("follower", ["standard", "hasty", "careful", "mixed", "ppo"])
def test_a_whole_route_in_one_line(follower):
    say = Giver(PLAIN[::2], follower)
    assert say("go right over the two ladybirds, then under the owl and stop") == ["okay"]
    assert say.session.current.score.missed == () and verify(say.session.episode) == []


def test_a_wrong_or_hidden_colour_does_not_sink_a_description():
    assert Giver(PLAIN)("go right above the two orange bugs") == ["okay", "differs"]
    assert Giver(PLAIN, ink=[[[10, 20], [30, 20], [20, 30]]])("go right above the two red bugs") == ["okay", "hidden"]


def test_it_asks_a_specific_question_and_takes_either_answer():
    ends = []
    for answer in ("yes", "no"):
        say = Giver(TWINS)
        assert say("go right above the bugs") == ["check"] and say.pen == 5 + 20j and "two red bugs" in say.reply.text
        assert say(answer) == ["okay"]
        ends.append(say.pen)
    assert abs(ends[0] - ends[1]) == pytest.approx(12)


def test_the_rest_of_a_line_waits_for_a_question_to_be_settled():
    say = Giver(TWINS)
    assert say("go right above the bugs, then under the owl and stop") == ["check"] and say.session.to_move
    assert say("yes") == ["okay"] and say.session.finished and say.pen.real > 40


def test_corrections_rub_out_only_the_last_step():
    say = Giver(TWINS)
    say("go up a tiny bit then right above the upper bugs")
    assert say("no, the other one") == ["undo", "okay"] and say.pen.imag > 20
    assert say("go back") == ["undo"] and say.pen == 5 + 16j


def test_wrong_way_rubs_out_a_step_and_asks():
    say = Giver(PLAIN)
    say("go up")
    assert say("wrong way") == ["undo", "which_way"] and say.pen == 5 + 20j


def test_told_to_guess_it_draws_even_if_nothing_fits():
    say = Giver(PLAIN)
    assert say("go right past the frobnitz") == ["not_found"] and say("just guess") == ["okay"] and say.pen == 13 + 20j


def test_it_goes_on_from_the_recorded_line_even_if_it_would_now_draw_another():
    first, again = Giver(PLAIN), Giver(PLAIN)
    first("go up"), first("go right")
    turns = first.session.current.turns
    turns[1] = turns[1].model_copy(update={"stroke": [(5, 30)]})
    turns[3] = turns[3].model_copy(update={"stroke": [(9, 30)]})
    again.session.restore([first.session.current])
    assert again("go down a tiny bit") == ["okay"] and again.pen == 9 + 34j
    again("go back")
    assert again("Go back. Go up a tiny bit.") == ["undo", "okay"] and again.pen == 5 + 26j


def test_it_does_not_say_yes_to_a_colour_under_ink():
    assert Giver(PLAIN, ink=[[[10, 20], [30, 20], [20, 30]]])("do you have two green bugs?") == ["tell", "hidden"]


def test_pronouns_mean_what_was_last_talked_of():
    say = Giver(PLAIN)
    assert say("do you have four bugs?") == ["yes", "tell"] and say("go right above them") == ["okay"]
    assert say.pen.imag == pytest.approx(33 - 3.75)


def test_it_answers_questions():
    say = Giver(PLAIN)
    assert say("do you have a castle?") == ["not_found"] and say("what do you see?") == ["tell"] * 3
    say("where are you?")
    assert "left" in say.reply.text and "two red bugs" in say.reply.text


@pytest.mark.parametrize(
    "text", ["wibble", "go past the frobnitz", "don't go left", "go left and do a barrel roll backflip", "hi"]
)
def test_it_never_moves_on_what_it_did_not_understand(text):
    say = Giver(PLAIN)
    assert "okay" not in say(text) and len(say.session.line) == 1


def test_it_learns_which_features_this_giver_gets_wrong():
    def choice(colour):
        say = Giver([bugs(3, "green", 12, 24), bugs(2, "red", 20, 17), bugs(4, "blue", 20, 29)])
        for _ in range(8):
            say(f"go right above the three {colour} bugs")
            say("go back")
        return say("go right above the four red bugs"), say.pen

    assert "okay" not in choice("green")[0]
    kinds, pen = choice("purple")
    assert kinds[0] == "okay" and pen.imag > 20


LINES = """go left|up a bit|past the bugs|
between the owl and the bugs|around it|yes|no|the other one|go back|the red ones|
I mean go above it|halfway to the owl|to the top left corner|go to the start|that one|guess|no, down|go up, go back|
where are you|
the owl is by the bugs|between them|not the blue ones|I mean the owl and the bugs|
above the bugs then below the owl"""


@given(st.lists(st.sampled_from(LINES.split("|")), max_size=12))
@settings(max_examples=150)
def test_any_dialogue_keeps_the_follower_and_the_rules_in_step(lines):
    say = Giver(TWINS)
    for line in lines:
        say(line)
        pen = say.session.match.follower_memory["managers"][0].pen
        assert abs(complex(min(max(pen.real, 0), 60), min(max(pen.imag, 0), 40)) - say.pen) < 0.01


def ask(session, text):
    session.submit("follower", text)
    return session.advance()


@pytest.mark.parametrize("speaker", ["utility", "bayes", "ppo", "oracle"])
def test_a_speaker_answers_the_question_asked(speaker):
    session = Session(speaker, PERSON, Settings(maps=1), 0, pair=scene(PLAIN))
    session.advance()
    assert [act.side for act in ask(session, "which side?").acts] == ["above"]
    assert ask(session, "how far?").acts[0].distance == "medium"
    assert ask(session, "the two red ones?").text == ask(session, "do you have an owl").text == "Yes."
    assert [act.kind for act in ask(session, "the blue ones?").acts] in (["no", "add"], ["no", "retry"])
    for turn in session.current.turns[::2]:
        assert (
            parse(turn.text, IMAP, "giver", session.view("giver").pending)[0].kind == turn.acts[0].kind
            or turn.acts[0].kind == "no"
        )


def test_a_speaker_learns_from_typing_and_takes_up_the_partners_words():
    session = Session("utility", PERSON, Settings(maps=1), 0, pair=scene([*PLAIN[:2], bugs(3, "green", 40, 16)]))
    before = session.advance().beliefs.features["colour"]
    turn = ask(session, "ok, but my ladybirds are under the ink")
    assert turn.beliefs.features["colour"] < before and "ladybirds" in turn.text


@pytest.mark.parametrize("text", ["is it the one with the yellow crest?", "does it have a blue beak?", "the red one?"])
def test_a_question_about_plumage_gets_a_description_and_costs_no_try(text):
    session = Session("incremental,order=critical,eager=true", PERSON, Settings(world="wildlife", size="short"), 1)
    session.advance()
    assert [ask(session, text).acts[0].kind for _ in range(4)] == ["define"] * 4


@pytest.mark.parametrize(
    ("text", "kind", "species"),
    [
        ("undo the last leg", "undo", None),
        ("I can't find a red one", "not_found", None),
        ("what colour is an auklet?", "what_is", "auklet"),
    ],
)
def test_among_birds_other_replies_keep_their_meaning(text, kind, species):
    session = Session("utility", PERSON, Settings(world="wildlife", size="short"), 1)
    session.advance()
    [act] = session.submit("follower", text).acts
    assert (act.kind, act.species) == (kind, species)


@pytest.mark.parametrize(
    "text",
    [
        *("stop, that's wrong", "nearly finished", "go left to the end of the page", "stop, go back", "wait, stop"),
        *("are we finished?", "head towards the finish", "at the end go left", "finish the curve", "stop drawing"),
        *("go down, the end is in sight", "the finish is at the bottom left", "not finished yet", "that's it!"),
        *("just a bit more and we're done", "two more steps and you're done", "three more landmarks then we're done"),
        *("a few more steps, then finish", "should we stop", "can we finish", "will you stop", "halfway, stop"),
    ],
)
def test_a_map_does_not_end_unless_that_is_clearly_meant(text):
    say = Giver(PLAIN)
    say("go right above the two red bugs"), say(text)
    assert say.session.to_move
    say("go right")
    assert say.session.to_move


@pytest.mark.parametrize(
    "text", ["stop", "Stop there, thanks!", "we're done", "that's the end", "finish below the owl", "go up and stop"]
)
def test_a_map_ends_when_that_is_clearly_meant(text):
    say = Giver(PLAIN)
    say("go right above the two red bugs"), say(text)
    assert say.session.finished


@pytest.mark.parametrize(("answer", "over"), [("yes", True), ("no", False), ("ok, next", False), ("right", False)])
def test_in_doubt_it_asks_whether_that_is_the_end(answer, over):
    say = Giver(PLAIN)
    assert say("go right to the end") == ["ending"] and say.reply.text.endswith("?")
    pen = say.pen
    say(answer)
    assert say.session.finished == over and say.pen == pen != 5 + 20j


def test_an_unreadable_turn_costs_its_words():
    say = Giver(PLAIN)
    say("wibble " * 40), say("stop there")
    assert say.session.current.score.words == 40 + 5 and verify(say.session.episode) == []
