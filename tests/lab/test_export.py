import csv
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from scenes import bugs, scene
from selenium import webdriver
from selenium.webdriver.common.keys import Keys

from maptask.app.cli import main
from maptask.game.record import PERSON, Episode
from maptask.game.settings import Settings
from maptask.lab.annotation.mentions import mentions_of
from maptask.lab.play.session import Session
from maptask.lab.simulate import simulate
from maptask.lab.study.dry_run import dry_run
from maptask.lab.study.folder import Study

NASTY = "=1+1 </script><script>document.title='hacked'</script><img src=x onerror=\"document.title='hacked'\">"
GIVER = [bugs(4, "red", 15, 24), bugs(2, "blue", 30, 16), bugs(4, "green", 45, 24)]
FOLLOWER = [bugs(4, "red", 15, 24), bugs(3, "blue", 30, 16)]
PAIR = scene(GIVER, FOLLOWER, ink=[[[10, 20], [20, 20], [20, 30], [10, 30]]])


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def typed():
    session = Session(PERSON, "standard", Settings(maps=1), 0, pair=PAIR, folder=Path("records"))
    for line in ("above the red ladybirds", NASTY, "-> under the two bugs", "go over the four bugs", "stop there"):
        session.submit("giver", line)
        session.advance()
    return session.recorder.path.rename("records/kim.jsonl")


def test_a_row_for_each_expression_with_the_words_the_parse_and_the_guess(typed, run):
    run("export records")
    first, unread, second, third = rows("export/expressions.csv")
    assert (unread["text"], unread["act"], unread["landmark"]) == (f"'{NASTY}", "unclear", "")
    wanted = {"id": "kim/1/1/1", "text": "above the red ladybirds", "parse": "the red bugs", "says_colour": "TRUE"}
    wanted |= {
        "says_critical": "FALSE",
        "landmark": "0",
        "source": "inferred",
        "inked": "TRUE",
        "first_mention": "TRUE",
    }
    assert wanted.items() <= first.items() and "hidden:colour" in first["reply"] and float(first["sure"]) > 0.9
    assert (second["landmark"], second["critical_mismatch"], second["text"]) == ("1", "TRUE", "'-> under the two bugs")
    assert (third["landmark"], third["missing"]) == ("2", "TRUE")  # the words fit two, but only one is still ahead
    [whole] = rows("export/maps.csv")
    assert (whole["finished"], whole["first_mentions"], float(whole["colour_rate"])) == ("TRUE", "3", 1 / 3)


def test_every_turn_of_either_player_is_exported(typed, run):
    run("export records")
    turns = rows("export/turns.csv")
    assert [each["by"] for each in turns] == ["giver", "follower"] * 5
    assert (turns[8]["acts"], turns[8]["text"], turns[2]["text"]) == ("finish", "stop there", f"'{NASTY}")


def test_parquet_keeps_types_and_raw_text(typed, run):
    run("export records --format parquet --out tables")
    table = pq.read_table("tables/expressions.parquet")
    assert table["text"][2].as_py() == "-> under the two bugs" and table["inked"][0].as_py() is True


def test_every_column_is_in_the_data_dictionary(typed, run):
    run("export records")
    manual = (Path(__file__).parents[2] / "docs/data.md").read_text("utf-8")
    assert not {name for path in Path("export").glob("*.csv") for name in rows(path)[0] if f"`{name}`" not in manual}


@pytest.mark.parametrize(
    "content",
    [
        "id,correct_landmark,correct_text\nkim/1/7/1,0,four green bugs\n",
        'id,"Notes, mine",correct_landmark,coder,correct_text\nkim/1/7/1,x,0,1,four green bugs\n',
        'id,correct_text,correct_landmark,correct_text_why\nkim/1/7/1,"four green bugs" ,0,x, \t\n',
        "\ufeffMy corrections;;\r\n\r\nID;Correct Landmark;correct_text\r\n;;\r\nkim/1/7/1;0,0;Four green bugs\r\n",
    ],
)
def test_corrections_replace_the_guess_and_the_parse(typed, run, content):
    Path("fixes.csv").write_text(content, "utf-8")
    run("export records --corrections fixes.csv")
    wanted = {
        "landmark": "0",
        "source": "corrected",
        "first_mention": "FALSE",
        "says_colour": "TRUE",
        "correct_landmark": "0",
    }
    assert wanted.items() <= rows("export/expressions.csv")[3].items()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("kim/1/7/1,9", "landmark 9"),
        ("kim/1/3/1,0", "turn 3"),
        ("lee/1/7/1,0", "lee/1"),
        ("kim/1/7/1,,the bugs, red", "more cells"),
        ('kim/1/7/1,,"the bugs\nkim/1/1/1,0,', "quote"),
        ("kim/1/7/1,owl", "line 2"),
        ("kim/1/7/1,NA,the tangerine bugs", "game's words"),
        ("kim/1/7/1,,go past the bugs", "one description"),
    ],
)
def test_a_correction_that_fits_nothing_is_refused_and_nothing_is_written(typed, refused, row, cause):
    Path("fixes.csv").write_text(f"id,correct_landmark,correct_text\n{row}\n")
    assert cause in refused("export records --corrections fixes.csv") and not Path("export").exists()


@pytest.mark.parametrize("command", ["export records", "fit records --model coins", "style records"])
def test_a_damaged_record_is_named_and_does_not_stop_the_rest(capsys, command):
    simulate("utility", "standard", 4, Settings(maps=1), records=Path("records"))
    paths = sorted(Path("records").iterdir())
    paths[0].write_bytes(b"\xff\x00")
    paths[1].write_text(paths[1].read_text().replace('"role":"giver"', '"role":"gi', 1))
    paths[2].write_text(paths[2].read_text().replace('"attributes":{"category":"', '"attributes":{"category":"x', 1))
    main(command.split())
    printed = capsys.readouterr()
    assert printed.out and [path.name in printed.err for path in paths] == [True, True, True, False]


def test_a_turn_that_was_not_understood_can_be_corrected(typed, run):
    Path("fixes.csv").write_text("id,correct_landmark,correct_text\nkim/1/3/1,NA,the two blue bugs\nkim/1/1/1,NA,NA\n")
    run("export records --corrections fixes.csv")
    assert [(row["landmark"], row["first_mention"]) for row in rows("export/expressions.csv")[1:3]] == [
        ("1", "TRUE"),
        ("1", "FALSE"),
    ]


def test_the_two_landmarks_of_a_pair_are_never_inferred_to_be_one():
    pair = scene([bugs(1, "purple", 20, 16), bugs(5, "purple", 20, 24)], legs=[{"landmarks": [1], "along": 15}])
    session = Session(PERSON, "standard", Settings(maps=1), 0, pair=pair)
    session.submit("giver", "between the purple bug and the five purple bugs")
    assert [each.landmark for each in mentions_of(session.current)] == [0, 1]


def test_the_landmark_that_a_typist_meant_is_inferred_and_the_confidence_is_honest():
    Path("d.toml").write_text("maps = 2\nswap_after = 0\npractice = 0\nfirst_role = 'giver'\nask_meant = true")
    dry_run(Study(Path("study"), Path("d.toml"), simulated=True), 4)
    right, sure = [], []
    for played in (each for path in Path("study").glob("*/*.jsonl") for each in Episode.load(path).maps):
        told = mentions_of(played)
        played.turns[:] = [turn.model_copy(update={"meant": None}) for turn in played.turns]
        for truth, guess in zip(told, mentions_of(played), strict=True):
            right, sure = [*right, truth.landmark == guess.landmark], [*sure, guess.sure]
    assert np.mean(right) > 0.93 and np.mean(sure) == pytest.approx(np.mean(right), abs=0.04)


def test_a_dry_run_goes_all_the_way_to_a_fit(run):
    assert "P002" in run("study --dry-run 2")
    run("export study-dry-run")
    assert [row["role"] for row in rows("export/maps.csv") if row["participant"] == "P001"][2:] == [
        *["giver"] * 4,
        *["follower"] * 4,
    ]
    fits = json.loads(run("fit study-dry-run --models participant incremental coins --json --out fits.csv"))
    assert [each["model"] for each in fits if each["rank"] == 1] == ["participant"] * 2
    assert [row["heard"] == "" for row in rows("fits.csv") if row["model"] == "participant"] == [True, False]


@pytest.fixture
def browser():
    driver, program = shutil.which("chromedriver"), shutil.which("chromium")
    if not (driver and program):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
        "no-first-run",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        browser.set_network_conditions(offline=True, latency=0, throughput=0)
        yield browser


def test_the_page_scrubs_offline_and_typed_text_stays_text(typed, run, browser):
    run(f"replay {typed} --export game.html")
    browser.get(Path("game.html").resolve().as_uri())
    find = lambda selector: browser.find_element("css selector", selector)  # noqa: E731
    assert not browser.find_elements("css selector", "#talk p")
    find("#scrubber").send_keys(Keys.RIGHT * 3)
    assert find("#talk p:last-child").text == NASTY and find("#where").text == "Map 1 of 1, turn 3 of 10"
    short = find("polyline").get_attribute("points")
    find("#scrubber").send_keys(Keys.END)
    assert len(find("polyline").get_attribute("points")) > len(short) and "legs hit" in find("#where").text
    find("#scrubber").send_keys(Keys.HOME)
    find("#question").click()
    assert "didn't follow" in find("#talk p:last-child").text
    assert browser.title == "A Map Task game" and not browser.get_log("browser")


def test_names_in_the_report_stay_text(typed, run, browser):
    typed.rename("records/<img src=x onerror=alert(1)>.jsonl")
    run("export records")
    browser.get(Path("export/report.html").resolve().as_uri())
    assert browser.find_element("css selector", "polyline title").get_attribute("textContent").startswith("<img")
    assert len(browser.find_elements("css selector", "img")) == 2 and not browser.get_log("browser")


@pytest.mark.parametrize("header", ["id,correct_landmrk,correct_text", "id,correct_text,correct_text"])
def test_a_column_of_corrections_is_never_passed_over(typed, refused, header):
    Path("fixes.csv").write_text(f"{header}\nkim/1/7/1,0,the bugs\n")
    assert "column" in refused("export records --corrections fixes.csv")


CAR = {"category": "cars", "pattern": "striped", "colour": "red", "at": [15, 24]}
STREET = scene([CAR, bugs(2, "blue", 30, 16), {"category": "birds", "kind": "owl", "colour": "green", "at": [45, 24]}])


def export_typed(run, *lines, version=2):
    session = Session(PERSON, "standard", Settings(maps=1), 0, pair=STREET, folder=Path("records"))
    for line in lines:
        session.submit("giver", line)
        session.advance()
    if version == 1:  # as the parser then left it: without the colour
        text = session.recorder.path.read_text().replace("record/2", "record/1")
        session.recorder.path.write_text(re.sub(r'"colour":"black",|,"colour":"black"', "", text))
    run("export records")
    return rows("export/expressions.csv"), rows("export/maps.csv")[0]


@pytest.mark.parametrize(
    ("lines", "landmarks", "rate"),
    [
        (["do you have a car?", "go right above the red car"], "00", 1),
        (["do you have a red car?", "go right above the car"], "00", 1),
        (["do you have a red car?", "go right above it"], "00", 1),
        (["go right to the red car", "go past it", "go right below the blue bugs"], "001", 1),
        (["go right above the car", "I mean the red one", "go back to the red car"], "000", 0),
        (["go right above the red car", "do you have an owl?", "it's green", "go above it"], "0222", 1),
        (["go right above the red car", "there are some bugs", "they are blue", "go below them"], "0111", 1),
        (["go right above the red car", "go down one", "go right below the blue bugs"], "01", 1),
        (["go above the red car", "go below it", "it's the blue bugs next"], "001", 1),
        (["go right above the car in red"], "0", 1),
        (["where are you?", "go above it", "go right below the blue bugs"], "01", 1),
        *((["go right above the " + colour + " car"], "0", 1) for colour in ("black", "grey", "pink", "navy", "tan")),
    ],
)
def test_peoples_use_of_colour_is_counted_in_full(run, lines, landmarks, rate):
    expressions, whole = export_typed(run, *lines)
    assert "".join(row["landmark"] for row in expressions) == landmarks and float(whole["colour_rate"]) == rate
    assert np.mean([row["says_colour"] == "TRUE" for row in expressions if row["first_mention"] == "TRUE"]) == rate


def test_a_colour_that_an_earlier_parser_passed_over_is_counted(run):
    assert export_typed(run, "go right above the black car", version=1)[1]["colour_rate"] == "1.0"


@pytest.mark.parametrize(
    "absent",
    ["the purple castle", "the green duck", "the five yellow bugs", "the frobnitz", "the red tractor", "the lake"],
)
def test_what_is_unread_or_not_on_the_map_is_counted_and_matched_to_nothing(run, absent):
    expressions, whole = export_typed(run, "go right above the red car", "wibble wobble", f"go right above {absent}")
    assert [(row["landmark"], row["sure"] == "") for row in expressions] == [("0", False), ("", True), ("", True)]
    assert (whole["first_mentions"], whole["unread_turns"], whole["unmatched"]) == ("1", "1", "1")


def test_csv_starts_with_the_mark_that_excel_needs(typed, run):
    run("export records")
    assert [path.read_bytes()[:3] for path in Path("export").glob("*.csv")] == [b"\xef\xbb\xbf"] * 4


def test_what_a_simulated_participant_learns_as_follower_reaches_them_as_giver():
    def colour_rate(heard):
        design = "maps = 3\nswap_after = 2\npractice = 0\nfirst_role = 'follower'\nspeaker = 'colourful'\n"
        Path("d.toml").write_text(design + f"simulated_speaker = 'participant,heard={heard}'")
        dry_run(Study(Path(f"heard{heard}"), Path("d.toml"), simulated=True), 4)
        given = (Episode.load(path).maps[0] for path in Path(f"heard{heard}").glob("*/block-2.jsonl"))
        return np.mean(["colour" in each.features for played in given for each in mentions_of(played)[:8]])

    assert colour_rate(0.3) < colour_rate(0) - 0.1
