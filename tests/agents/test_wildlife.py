import subprocess
import sys
from pathlib import Path

import pytest
from scenes import OKAY

from maptask.game.acts import Act
from maptask.game.english import say
from maptask.game.games import generate_pair
from maptask.game.lexicon import BIRD_NAMES, IMAP
from maptask.game.maps import MapPair
from maptask.game.parser import parse
from maptask.game.record import PERSON, Episode
from maptask.game.settings import Settings
from maptask.game.wildlife.guide import FOLDER, PARTS, definitions
from maptask.lab.categories.captions import repeats_a_part
from maptask.lab.categories.wildlife import naming_costs
from maptask.lab.play.replay import verify
from maptask.lab.play.session import Session
from maptask.lab.simulate import simulate

WILDLIFE = Settings(world="wildlife", size="short", maps=2)


def test_the_shipped_guide_is_small_and_whole():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 1e7
    assert len(definitions()) == len(BIRD_NAMES) * PARTS and not any(map(repeats_a_part, definitions().values()))


def test_only_the_giver_has_names_and_the_map_file_keeps_the_birds():
    pair = generate_pair(WILDLIFE, 1)
    assert all(each.attributes["kind"] in BIRD_NAMES for each in pair.giver)
    assert all(each.attributes["kind"] is None and each.look for each in pair.follower)
    Path("map.json").write_text(pair.model_dump_json())
    assert MapPair.load(Path("map.json")).follower == pair.follower


@pytest.mark.parametrize(
    ("text", "species", "part"),
    [("what's an auklet?", "auklet", 0), ("WHAT IS A HOOPOO", "hoopoe", 0), ("what do pipits look like", "pipit", 0),
     ("tell me more about the vireo", "vireo", 1), ("tell me more", None, 0)],
)  # fmt: skip
def test_questions_about_names(text, species, part):
    assert parse(text, IMAP, "follower") == [Act(kind="what_is", species=species, part=part)]


def test_definitions_parse_back():
    for species, part in definitions():
        act = Act(kind="define", species=species, part=part)
        assert parse(say([act]), IMAP, "giver") == [act]


def test_a_person_who_asks_hears_one_description_after_another():
    session = Session("incremental,order=critical,eager=true", PERSON, WILDLIFE, 1)
    species = session.advance().acts[0].landmarks[0].attributes["kind"]
    for part, asked in enumerate((species, None, species)):
        session.submit("follower", acts=[Act(kind="what_is", species=asked)])
        assert session.advance().text == definitions()[species, part]
    session.submit("follower", acts=[OKAY])
    assert session.advance().acts[0].kind == "instruct"


def test_an_agent_asks_what_a_name_means_only_once():
    simulate("utility", "standard", 1, WILDLIFE, records=Path("records"))
    episode = Episode.load(next(Path("records").iterdir()))
    acts = [act for played in episode.maps for turn in played.turns for act in turn.acts]
    asked = [act.species for act in acts if act.kind == "what_is" and not act.part]
    assert len(asked) == len(set(asked)) > 2 and verify(episode) == []


def test_cost_falls_once_names_are_shared():
    costs = {name: [each["mean"] for each in row] for name, row in naming_costs(1, 64).items()}
    assert costs["utility"][-1] < 0.75 * costs["utility"][0]
    assert costs["incremental"][-1] < 0.65 * costs["the same, never using a name"][-1]


def test_playing_needs_no_torch():
    line = "simulate --world wildlife --speaker ppo --episodes 1 --maps 1"
    code = f"import sys, maptask.app.cli as cli, maptask.app.window.play; cli.main({line.split()})"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], check=True)


def test_settings_that_mean_nothing_there_are_refused(refused):
    assert "leave out category" in refused("simulate --world wildlife --category fish")
    assert "wildlife" in refused("play --world wildlife --role giver")
