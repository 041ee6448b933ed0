"""Who sits in a session's two seats: a person, or an agent by name."""

import re
from pathlib import Path

from ...agents.dialogue.answering_speaker import AnsweringSpeaker
from ...agents.dialogue.interpreter import Interpreter
from ...agents.followers.partners import Mixed
from ...agents.followers.simulated import SimulatedFollower
from ...agents.policies.trained import Trained
from ...agents.protocol import Follower, PersonSeat, Speaker
from ...agents.registry import LEARN, make_follower, make_speaker
from ...agents.speakers.planner import Planner
from ...game.record import PERSON


def answering(speaker: Speaker) -> Speaker:
    """A built-in speaker, made able to answer all that a person may ask. Any other is left as it is."""
    return AnsweringSpeaker(speaker) if isinstance(speaker, Planner) else speaker


def seat(speaker: str, follower: str) -> tuple[Speaker, Follower]:
    """The agents for two names. A built-in agent that plays with a person is given the means to follow their typing."""
    giver = PersonSeat() if speaker == PERSON else make_speaker(speaker)
    partner = PersonSeat() if follower == PERSON else make_follower(follower)
    if speaker == PERSON and isinstance(partner, SimulatedFollower | Mixed) and not isinstance(partner, Trained):
        return giver, Interpreter(partner)
    return answering(giver) if follower == PERSON else giver, partner


def public_name(agent: str) -> str:
    """An agent's name for a record, which gets passed around: a trained folder or a style file loses the path to it."""
    for place in (agent.removesuffix(LEARN), agent.partition(",")[0]):
        if Path(place).exists():
            return Path(place).resolve().name + agent[len(place) :]
    return re.sub(r"[^=+,]*[/\\]", "", agent)  # files among its settings
