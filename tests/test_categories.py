import json
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from PIL import Image

from maptask.game.errors import MapTaskError
from maptask.game.wildlife.species import KIN, STRANGERS, TRAITS, all_species, individual
from maptask.lab.categories import corpus, experiment
from maptask.lab.categories.corpus import Corpus
from maptask.lab.categories.experiment import examine, train_pair
from maptask.lab.categories.metrics import Metrics

PAINT = {"red": (220, 30, 30), "green": (30, 170, 30), "blue": (30, 30, 220), "black": (0, 0, 0)}
FLAGS = [(top, bottom) for top in PAINT for bottom in PAINT]


def flags():
    """Sixteen classes that two words tell apart. Four are unseen, and each of their colours is in a seen one."""
    pictures = np.array([np.repeat([PAINT[top], PAINT[bottom]], 32, 0)[:, None].repeat(64, 1) for top, bottom in FLAGS])
    pictures = pictures.repeat(4, 0) + np.random.default_rng(0).integers(30, size=(64, 64, 64, 3))
    captions = [[f"a {top} top and a {bottom} bottom"] for top, bottom in FLAGS for _ in range(4)]
    return Corpus(pictures.astype(np.uint8), np.arange(16).repeat(4), captions, [1, 6, 11, 12])


def save_flags(own_captions=True, newline="\n"):
    whole = flags()
    for i, (picture, label, [caption]) in enumerate(zip(whole.pictures, whole.labels, whole.captions, strict=True)):
        folder = Path("flags", f"class {label:02}")
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(folder / f"{i:02}.PNG")
        text = f"{newline}{caption.capitalize()}.{newline}"
        (folder / (f"{i:02}.txt" if own_captions else "all.txt")).write_bytes(text.encode("utf-8-sig"))
    return whole


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr(experiment, "STEPS", dict.fromkeys(experiment.STEPS, 2))
    monkeypatch.setattr(experiment, "DRAWS", 1)


def test_species_are_distinct_with_close_relatives_and_individuals_vary():
    def apart(a, b):
        return sum(a[name] != b[name] for name in TRAITS)

    species, chance = all_species(), Random(0)
    assert len({tuple(each.values()) for each in species}) == 200 and len(STRANGERS) == 20
    assert all(apart(species[i], species[i + 1]) <= 4 for i in range(0, 200, KIN))
    assert 0.4 < np.mean([apart(species[0], individual(0, chance)) > 0 for _ in range(200)]) < 0.7


def test_nothing_of_the_unseen_classes_reaches_the_interpreter(brief):
    def learned(labels):
        """With the pictures and captions of these classes replaced."""
        whole = flags()
        changed = np.isin(whole.labels, labels)
        whole.pictures[changed] = 255 - whole.pictures[changed]
        captions = [["quite other words"] if new else old for new, old in zip(changed, whole.captions, strict=True)]
        interpreter = train_pair(replace(whole, captions=captions), 0).interpreter
        lessons = {label: ["a red top , quite other words"] for label in whole.unseen}
        return interpreter.scores(interpreter.see(flags().pictures), lessons)

    assert torch.equal(learned([]), learned(flags().unseen))
    assert not torch.equal(learned([]), learned([0]))


def test_generated_descriptions_teach_the_unseen_classes(monkeypatch):
    monkeypatch.setattr(experiment, "STEPS", {"see": 30, "speak": 120, "imagine": 20, "interpret": 50, "coach": 2})
    training, testing = flags().split()
    pair, testing = train_pair(training, 0), testing.where(np.isin(testing.labels, testing.unseen))
    assert pair.generator.describe(1, decoding="beam")[0] == "a red top and a green bottom"
    lessons = {label: pair.generator.describe(label) for label in testing.unseen}
    scores = pair.interpreter.scores(pair.interpreter.see(testing.pictures), lessons)
    assert examine(scores, testing.labels)["accuracy1"] >= 0.75


def test_metrics_of_a_copy_and_of_a_wrong_description():
    metrics = Metrics(*flags().split())
    copied, wrong = metrics({1: ["a red top and a green bottom"]}), metrics({1: ["a blue top and a black bottom"]})
    assert (copied["bleu4"], copied["cider"]) == pytest.approx((1, 10))
    assert wrong["bleu1"] == pytest.approx(5 / 7) and wrong["cider"] < 2
    assert copied["mean_discriminativity"] == pytest.approx(4)  # each phrase leaves 4 classes of 16


@pytest.mark.parametrize(("own_captions", "newline"), [(True, "\n"), (False, "\r\n")])
def test_a_folder_reads_as_the_corpus_that_it_holds(own_captions, newline):
    whole, found = save_flags(own_captions, newline), corpus.read(Path("flags"), 0)
    assert np.array_equal(found.pictures, whole.pictures) and found.captions == whole.captions


def test_a_bad_picture_and_missing_captions_are_named():
    save_flags()
    Path("flags/class 03/12.PNG").write_text("no picture")
    with pytest.raises(MapTaskError, match=r"12\.PNG: not a picture"):
        corpus.read(Path("flags"), 0)
    Path("flags/class 00/00.txt").unlink()
    with pytest.raises(MapTaskError, match=r"class 00: .* captions"):
        corpus.read(Path("flags"), 0)


def test_reproduce_on_a_users_folder(run, brief):
    save_flags()
    accuracy = json.loads(run("reproduce categories --data flags --runs 1 --json"))["unseen_accuracy"]
    assert accuracy.keys() == {"reference", "generated"} and all(0 <= each <= 1 for each in accuracy.values())
    assert "exemplar" in run("reproduce categories --data flags --runs 1 --out plot.png")
