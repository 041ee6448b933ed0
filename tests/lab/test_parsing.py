"""The tagger's training lines, and its training."""

import numpy as np
import pytest
from safetensors.numpy import load_file

from maptask.game.parser import tagger
from maptask.lab.parsing.examples import Writer, read_markup, written_lines


def test_markup_becomes_a_label_for_each_word():
    example = read_markup("giver", "turn [up|N] at [the red owl|to<], ok")
    labels = [(tagger.LABELS[label], starts, early) for label, starts, early in example.targets]
    assert example.words == ["turn", "up", "at", "the", "red", "owl", ",", "ok"]
    assert labels[1:5] == [("N", True, False), ("bare", False, False), ("to", True, True), ("to", False, True)]


def test_the_grammar_leaves_nothing_unexpanded():
    writer = Writer(1)
    lines = (writer.expand(rule) for rule in ("giver", "follower", "noise") for _ in range(1000))
    assert not [line for line in lines if {*"()/"} & {*line} or "<" in line.replace("<]", "")]


def test_the_shipped_tagger_labels_lines_that_it_was_not_trained_on():
    right = []
    for example in (read_markup(*line) for line in written_lines(held_out=True)):
        pieces, firsts = tagger.encode(example.words, example.role)
        labels = tagger.network(tagger.embed(pieces)[None], tagger.load_weights())[0, firsts, :-2].argmax(axis=1)
        right += [ours == label for ours, (label, *_) in zip(labels, example.targets, strict=True)]
    assert np.mean(right) > 0.9 and tagger.WEIGHTS.stat().st_size < 25e6


def test_training_writes_weights_that_the_game_can_use(run, monkeypatch):
    """It starts from the shipped weights, as the pretrained ones would have to be downloaded."""
    train, shipped = pytest.importorskip("maptask.lab.parsing.train"), dict(tagger.load_weights())
    shipped["embeddings"] = shipped["embeddings"] * shipped.pop("embeddings.scale")
    labels = {name: np.zeros_like(shipped.pop(name)) for name in ("labels.weight", "labels.bias")}
    monkeypatch.setattr(
        train, "pretrained", lambda: {k: np.ascontiguousarray(v) for k, v in (shipped | labels).items()}
    )
    monkeypatch.setattr(train, "written_lines", lambda held_out: written_lines(held_out)[::10])
    assert float(run("parser --out tagger --steps 12").split("labels ")[1].split("%")[0]) > 70
    ours, theirs = load_file("tagger/tagger.safetensors"), load_file(tagger.WEIGHTS)
    assert {name: each.shape for name, each in ours.items()} == {name: each.shape for name, each in theirs.items()}
