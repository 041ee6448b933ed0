"""Typed dialogues, in each role."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import bugs, scene

from maptask.game.record import PERSON
from maptask.game.settings import Settings
from maptask.lab.play.replay import verify
from maptask.lab.play.session import Session

OWL = {"category": "birds", "kind": "owl", "colour": "green", "at": [40, 16]}
TWINS = [bugs(2, "red", 20, 10), bugs(2, "red", 20, 30), OWL]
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
        assert say("go right past the bugs") == ["check"] and say.pen == 5 + 20j and "two red bugs" in say.reply.text
        assert say(answer) == ["okay"]
        ends.append(say.pen)
    assert min(end.imag for end in ends) < 18 and max(end.imag for end in ends) > 22


def test_the_end_of_a_map_waits_for_a_question_to_be_settled():
    say = Giver(TWINS)
    assert say("go right past the bugs and stop") == ["check"] and say.session.to_move
    assert say("yes") == ["okay"] and say.session.finished and say.pen.real > 18


def test_corrections_rub_out_only_the_last_step():
    say = Giver(TWINS)
    say("go up a tiny bit then right past the upper bugs")
    assert say("no, the other one") == ["okay"] and say.pen.imag > 20
    assert say("go back") == ["undo"] and abs(say.pen - (5 + 16j)) < 3


def test_wrong_way_rubs_out_a_step_and_asks():
    say = Giver(PLAIN)
    say("go up")
    assert say("wrong way") == ["undo", "which_way"] and say.pen == 5 + 20j


def test_told_to_guess_it_draws_even_if_nothing_fits():
    say = Giver(PLAIN)
    assert say("go right past the frobnitz") == ["not_found"] and say("just guess") == ["okay"] and say.pen.real > 10


def test_after_a_record_with_another_line_it_draws_its_own_again():
    first, again = Giver(PLAIN), Giver(PLAIN)
    first("go up a bit")
    turns = first.session.current.turns
    turns[1] = turns[1].model_copy(update={"stroke": [(5, 30)]})
    again.session.restore([first.session.current])
    assert again.pen == 5 + 30j and first("go right") == again("go right") == ["okay"]
    assert again.pen == first.pen and again.session.line.imag.max() == 20


def test_a_later_line_shows_an_earlier_step_wrong_and_it_is_redrawn():
    say = Giver([bugs(2, "red", 20, 13), bugs(2, "red", 20, 29), OWL | {"at": [30, 11]}], "hasty,wobble=0")
    say("go right above the red bugs")
    assert say.pen.imag > 20 and say("keep going right, over the owl") == ["okay"]
    assert say.reply.kept and say.session.line.imag.max() < 22 and verify(say.session.episode) == []
    assert say.session.view("giver").agreed == 2 and "kept" not in str(say.session.view("giver").to_dict())


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        (["go right 8 squares"], 45 + 20j),
        (["go right 3 squares", "go down 2 squares", "turn to your left and go 3 squares"], 35 + 30j),
        (["go right 4 squares", "turn around and go 2 squares"], 15 + 20j),
        (["cut across the red bugs"], 21 + 24j),
        (["go right", "go up 2 squares when you are level with the red bugs"], 20 + 10j),
        (["go to the top right corner"], 55 + 5j),
        (["go halfway to the owl"], 22 + 18j),
        (["make for the owl"], 36 + 17j),
        (["head for the second lot of bugs"], 27 + 31j),
        (["go right half the page"], 35 + 20j),
    ],
)
def test_where_the_pen_ends(lines, end):
    say = Giver(PLAIN)
    assert [say(line)[0] for line in lines] == ["okay"] * len(lines) and abs(say.pen - end) < 6


@pytest.mark.parametrize(("hand", "above"), [("right", True), ("left", False)])
def test_a_walkers_left_and_right(hand, above):
    say = Giver(PLAIN)
    say(f"walk east, keeping the red bugs on your {hand}")
    assert (say.pen.imag < 24) == above and say.pen.real > 18


def test_it_never_denies_a_landmark_that_is_far_off():
    say = Giver([*PLAIN[:2], {"category": "signs", "shape": "round", "colour": "red", "at": [56, 4]}])
    assert say("go to the sign") == ["okay"] and abs(say.pen - (56 + 4j)) < 7


@pytest.mark.parametrize("text", ["lovely, you're good at this", "don't go left", "not the blue bugs"])
def test_praise_and_warnings_are_acknowledged_and_move_nothing(text):
    say = Giver(PLAIN)
    say("go right above the two red bugs")
    line = say.session.line.tolist()
    assert say(text) == ["okay"] and say.session.line.tolist() == line


def test_a_question_that_is_ignored_does_not_lose_the_step():
    say = Giver(TWINS)
    assert say("go right past the bugs") == ["check"] and say("then right, under the owl")[0] == "okay"
    assert say.pen.real > 38


def test_it_does_not_say_yes_to_a_colour_under_ink():
    assert Giver(PLAIN, ink=[[[10, 20], [30, 20], [20, 30]]])("do you have two green bugs?") == ["tell", "hidden"]


def test_it_tells_how_its_landmark_differs_from_the_one_asked_about():
    say = Giver(PLAIN)
    assert say("have you got a white owl?") == ["tell"] and "green owl" in say.reply.text


def test_pronouns_mean_what_was_last_talked_of():
    say = Giver(PLAIN)
    assert say("do you have four bugs?") == ["yes", "tell"] and say("go right above them") == ["okay"]
    assert say.pen.imag == pytest.approx(29, abs=1.5)


def test_it_answers_questions():
    say = Giver(PLAIN)
    assert say("do you have a castle?") == ["not_found"] and say("what do you see?") == ["tell"] * 3
    say("where are you?")
    assert "left" in say.reply.text and "two red bugs" in say.reply.text


@pytest.mark.parametrize(
    "text", ["wibble", "go past the frobnitz", "tourne à gauche puis descends", "go left " * 250, "hi"]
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
        return say("go right above the four red bugs"), say.reply.took

    assert choice("green")[1] != (2,)
    assert choice("purple") == (["okay", "differs"], (2,))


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
        assert say.session.match.follower_memory["players"][0].line == pytest.approx(
            say.session.line.tolist(), abs=0.01
        )
    assert verify(say.session.episode) == []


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
    assert [act.kind for act in ask(session, "how do I draw?").acts] == ["help"]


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
