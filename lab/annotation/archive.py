"""Many records, gathered by player. One that is damaged is named, and does not stop the rest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...game.errors import MapTaskError, blaming
from ...game.record import PERSON, Episode, Header, PlayedMap
from ...game.settings import Role
from ..support.workers import in_processes
from .corrections import CorrectionTable
from .mentions import Corrections


@dataclass(frozen=True)
class Round:
    """One map of one player's. `key` names it in an export: P001/3, or P001/p1 for practice."""

    player: str
    header: Header
    played: PlayedMap
    number: int
    table: CorrectionTable

    @property
    def practice(self) -> bool:
        return bool(self.header.study and self.header.study.practice)

    @property
    def role(self) -> Role:
        """The person's role; or where agents play each other, the giver's."""
        return "follower" if self.header.follower == PERSON else "giver"

    @property
    def key(self) -> str:
        return f"{self.player}/{'p' * self.practice}{self.number}"

    @property
    def corrections(self) -> Corrections:
        return self.table.get(self.key, {})


def records_under(folder: Path) -> list[Path]:
    """All records in or under a folder. `rglob` would skip one that it may not read, and lose a participant."""
    inside = sorted(folder.iterdir())
    deeper = [path for each in inside if each.is_dir() and not each.is_symlink() for path in records_under(each)]
    return sorted([each for each in inside if each.suffix == ".jsonl"] + deeper)


def record_paths(places: Sequence[Path]) -> list[Path]:
    """Files as they are given, and those in or under folders."""
    if not places:
        raise MapTaskError("name a study's folder, or some records")
    for place in (place for place in places if not place.exists()):
        raise MapTaskError(f"{place}: no such file or folder")
    found = [path for place in places for path in (records_under(place) if place.is_dir() else [place])]
    if not found:
        raise MapTaskError(f"no records (.jsonl) in {', '.join(map(str, places))}")
    return list({path.resolve(): path for path in found}.values())


def by_player(paths: Sequence[Path], warn: Callable[[str], object]) -> dict[str, list[Path]]:
    """Group records by a participant's pseudonym, or else by the file's name. If two share a name, all have their
    folder's before it."""
    groups: dict[tuple[Path, str], list[tuple[int, Path]]] = {}
    for path in paths:
        try:
            study = Header.load(path).study
        except MapTaskError as error:
            warn(f"left out {error}")
        else:
            home, name = (
                (path.resolve().parent.parent, study.participant) if study else (path.resolve().parent, path.stem)
            )
            groups.setdefault((home, name), []).append((study.block if study else 0, path))
    clash, found = len({name for _, name in groups}) < len(groups), {}
    for (home, name), blocks in groups.items():
        label = f"{home.name} {name}" if clash else name
        if label in found or len(dict(blocks)) < len(blocks):
            raise MapTaskError(f"{name} has two records of the same maps, in {home.name}: move the copy away")
        found[label] = [path for _, path in sorted(blocks)]
    return found


def work_on[Result](
    work: Callable[[list[Round]], Result], player: str, paths: list[Path], corrections: CorrectionTable
) -> tuple[Result | None, list[str]]:
    rounds, faults = list[Round](), []
    for path in paths:
        try:
            episode = Episode.load(path)
            check_words(path, episode)
        except MapTaskError as error:
            faults.append(f"left out {error}")
        else:
            first = episode.header.study.first_map if episode.header.study else 1
            rounds += [
                Round(player, episode.header, each, n, corrections) for n, each in enumerate(episode.maps, first)
            ]
    for key in {key for key in corrections if key.rpartition("/")[0] == player} - {each.key for each in rounds}:
        if not faults:
            raise MapTaskError(f"a correction is for {key}, and there is no such map")
    try:
        return work(rounds) if rounds else None, faults
    except TooLittle as error:
        return None, [*faults, f"left out {player}: {error}"]


def check_words(path: Path, episode: Episode) -> None:
    """Refuse damage that leaves a line well formed, such as a colour that does not exist."""
    for number, played in enumerate(episode.maps, 1):
        with blaming(f"{path}, map {number}"):
            heads = (head for turn in played.turns for act in turn.acts for head in act.landmarks)
            for fact in {fact for head in heads for each in head.chain for fact in each.attributes.items()}:
                played.pair.lexicon.code(*fact)


class TooLittle(MapTaskError):
    """A player's records hold too little to work on."""


def for_each_player[Result](
    work: Callable[[list[Round]], Result],
    players: dict[str, list[Path]],
    corrections: CorrectionTable,
    warn: Callable[[str], object],
) -> Iterator[tuple[str, Result | None]]:
    """Run `work` on each player's maps, on every core, with only their records in memory at a time."""
    for key in (key for key in corrections if key.rpartition("/")[0] not in players):
        raise MapTaskError(f"a correction is for {key}, who is not in these records")
    jobs = (partial(work_on, work, name, paths, corrections) for name, paths in players.items())
    for name, (result, faults) in zip(players, in_processes(jobs, len(players)), strict=True):
        for fault in faults:
            warn(fault)
        yield name, result
