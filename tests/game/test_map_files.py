import json
from pathlib import Path

import pytest
from scenes import bugs, scene

from maptask.game.errors import MapTaskError
from maptask.game.maps import MapPair
from maptask.lab.simulate import simulate

CLEAN = {
    "format": "maptask-map/1",
    "size": [60, 40],
    "start": [5, 20],
    "route": [[5, 20], [55, 20]],
    "giver": [{"name": "camera shop", "at": [20, 15]}, bugs(4, "red", 40, 25)],
    "follower": [{"name": "camera shop", "at": [20, 15]}, bugs(4, "red", 40, 25)],
}


def load(content):
    Path("map.json").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return MapPair.load("map.json")


def test_legs_are_derived_in_the_order_of_the_route():
    pair = scene([bugs(1, "red", 40, 25), bugs(2, "red", 20, 15), bugs(3, "red", 30, 38)])
    assert [(leg.landmarks, leg.along) for leg in pair.legs] == [((1,), 15), ((0,), 35)]


def test_a_hand_written_map_can_be_played():
    assert simulate("utility", "standard,mishears=0", 4, pair=load(CLEAN))["miss_rate"] == 0


def test_ink_hides_the_colour_of_what_is_under_it():
    pair = load(CLEAN | {"ink": [[[35, 20], [45, 20], [40, 35]]]})
    assert pair.seen_by_follower[1].attributes == {"category": "bugs", "number": 4, "colour": None}


def test_a_file_as_people_type_it_means_the_same():
    typed = [
        {"Name": " Camera  Shop", "At": [20, 15]},
        {"category": "Bug", "Number": "four", "color": "RED", "at": [40, 25]},
    ]
    text = json.dumps(CLEAN | {"giver": typed}, indent=2).replace("\n", "\r\n")
    assert load(text.encode("utf-8-sig")) == load(CLEAN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "JSON"),
        (json.dumps(CLEAN).encode()[:99], "JSON"),
        (b"[" * 100_000, "JSON"),
        (json.dumps(CLEAN).encode("utf-16"), "UTF-8"),
        (b" " * 11_000_000, "limit of 10 MB"),
        (CLEAN | {"format": "maptask-map/2"}, "format"),
        (CLEAN | {"start": [5, 200]}, "off the page"),
        (CLEAN | {"route": [[5, 20], [5, 20]]}, "goes nowhere"),
        (CLEAN | {"route": [[5, 20], [float("nan"), 20]]}, "finite"),
        (CLEAN | {"giver": [bugs(4, "purpel", 20, 15)]}, "did you mean 'purple'"),
        (CLEAN | {"giver": [bugs(9, "red", 20, 15)]}, "unknown number"),
        (CLEAN | {"giver": [bugs(4, "red", 20, 39)]}, "passes 0"),
        (CLEAN | {"legs": [{"landmarks": [7], "along": 3}]}, "leg 0"),
        (CLEAN | {"inks": []}, "inks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(MapTaskError, match=f"^map.json: .*{cause}"):
        load(content)


def test_attributes_may_be_nested_as_in_a_trial_and_are_checked_all_the_same():
    nested = {"at": [40, 25], "attributes": {"category": "bugs", "number": 4, "colour": "red"}}
    assert load(CLEAN | {"giver": [CLEAN["giver"][0], nested]}) == load(CLEAN)
    with pytest.raises(MapTaskError, match="category"):
        load(CLEAN | {"giver": [nested | {"attributes": {"colour": "red"}}]})
