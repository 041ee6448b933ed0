"""The commands that work on people's own language."""

from functools import partial
from pathlib import Path

from ...game.errors import MapTaskError, blaming
from .terminal import JsonOption, print_json, print_table, warn


def resolve(file: Path, /, *, as_json: JsonOption = False) -> None:
    """Say which object each description in a trial file means.

    Parameters
    ----------
    file
        Trials, one JSON object a line, each with an id, a domain, objects and a text.
    """
    from ...lab.corpora import trials as corpus

    trials = corpus.read_trials(file, corpus.Heard)
    choices = list(zip(trials, corpus.resolve(trials), strict=True))
    if not as_json:
        return print_table(
            str(file), ("id", "text", "choice"), [(str(t.id), t.text, "" if c is None else str(c)) for t, c in choices]
        )
    for trial, choice in choices:
        print_json({"id": trial.id, "choice": choice})
    return None


def describe(file: Path, /, *, fit: Path, as_json: JsonOption = False) -> None:
    """Describe the target of each trial as its speaker would.

    Parameters
    ----------
    file
        Trials, one JSON object a line, each with an id, objects and a target; and perhaps a speaker and a condition.
    fit
        Trials to learn from, which also list what was `mentioned`.
    """
    from ...lab.corpora.habits import Habits
    from ...lab.corpora.realise import realise
    from ...lab.corpora.referents import Described, Referent
    from ...lab.corpora.trials import read_trials

    trials, examples, rows = read_trials(file, Referent), read_trials(fit, Described), []
    with blaming(fit):
        model = Habits(examples)
    for label in model.labels:
        if all(trial.value(label) is None for trial in examples):
            warn(f"{fit}: the label {label!r} names no attribute of any target, so it is never said")
    for trial in trials:
        if not any(trial.value(label) for label in model.labels):
            raise MapTaskError(f"{file}: trial {trial.id} has none of the attributes that {fit} mentions")
        labels = model.describe(trial)
        rows.append((trial.id, labels, realise(trial, labels)))
    if not as_json:
        return print_table(str(file), ("id", "mentioned", "text"), [(str(i), " ".join(m), t) for i, m, t in rows])
    for row in rows:
        print_json(dict(zip(("id", "mentioned", "text"), row, strict=True)))
    return None


def follow(
    file: Path, /, *transcripts: Path, out: Path | None = None, record: Path | None = None, as_json: JsonOption = False
) -> None:
    """Draw the route that each written dialogue describes, from the follower's map alone.

    Parameters
    ----------
    file
        A map file.
    transcripts
        Text files with a turn a line, as "giver: ..." or "follower: ...".
    out
        Draw the lines on the follower's map, in this .png file.
    record
        Write a record of each dialogue into this folder, for replay. The map file must have both sides.
    """
    from ...game.arrays.geometry import to_pairs
    from ...game.maps import MapPair
    from ...game.transcript import read_transcript
    from ...lab.corpora.follow import FollowersMap, write_record

    if not transcripts:
        raise MapTaskError("name one or more transcripts after the map")
    sheet, dialogues = FollowersMap.load(file), [read_transcript(path) for path in transcripts]
    drawn = []
    for path, dialogue in zip(transcripts, dialogues, strict=True):
        with blaming(path):
            drawn.append(sheet.follow(dialogue, partial(warn, f"{path}:")))
    lines = [sheet.line(points) for points in drawn]
    if out:
        from ...game.drawing.picture import draw_lines, save_picture

        save_picture(draw_lines(sheet.as_pair(), lines), out)
    pair = MapPair.load(file) if record else None
    for path, dialogue, points, line in zip(transcripts, dialogues, drawn, lines, strict=True):
        saved = record and pair and write_record(pair, dialogue, points, record, path.stem)
        if as_json:
            print_json({"route": to_pairs(line)})
        else:
            print(f"{path}: a line through {len(points)} points" + (f", recorded in {saved}" if saved else ""))
    if out and not as_json:
        print(f"Wrote {out}")
