"""What all built-in speakers share: going through the legs, counting tries, and turning a choice into an act.

A speaker then only has to choose, each turn, a set of features and a move.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.arrays.geometry import BETWEEN, COMPASS, bearing, cross, crosses, dot, normal, scaled, square
from ...game.arrays.jit import as_int, assign, clear, helper, kernel, prefetch, upcoming
from ...game.arrays.structs import Array, Int16, Struct
from ...game.arrays.turns import (
    ADD,
    AGAIN,
    DEFINE,
    DIFFERS,
    DISTANCES,
    GUESS,
    INSTRUCT,
    LONG,
    NEXT_TO,
    NOT_FOUND,
    OKAY,
    RETRY,
    UNDO,
    UNSEEN,
    WHAT_IS,
    PackedAct,
    PackedTurn,
    update_instruction,
)
from ...game.arrays.views import NOBODY, GiverView, gather, leg_start
from ...game.convert import passed_by
from ...game.lexicon import BIRD_NAMES, FIRST_BIRD, KIND
from ...game.wildlife.guide import PARTS
from ..protocol import Memory, Speaker
from ..reference.context import DISTANCE, EVERY_SOURCE, SALIENT, Context, Phrasing
from ..reference.describe import (
    ATTRIBUTES,
    PLACE,
    RELATION,
    Circle,
    add_node,
    alike,
    distractors_left,
    features_in,
    goes_onward,
    own_attributes,
    place_among,
    relatum_attribute,
    sayable,
    survey,
)
from ..reference.distractors import choose_distractors
from ..reference.relata import KNOWN, choose_relata, note_found
from ..reference.resolver import passing_point
from ..reference.salience import rate_landmarks

# Moves. The last two are repairs: a first try always describes the leg's own landmark.
DESCRIBE, REANCHOR, WALK = range(3)
TRIES = 3


class Choice(Struct):
    features: int
    move: int


class Feedback(Struct):
    """A reply, as masks: the kinds of its acts, the features it could not see, and those it said were different.
    `species` is one that it asked about.
    """

    kinds: int
    unseen: int
    different: int
    species: int


class Plan(Struct):
    turn: int  # the last one taken account of
    leg: int
    tries: int  # that have failed on this leg
    repeat: bool
    choice: Choice  # for the coming turn
    said: Choice  # what the standing instruction amounts to
    voiced: int  # the features in the last turn itself
    faulted: int  # the features that replies on this leg have faulted
    feedback: Feedback
    context: Context
    explaining: Int16  # a species, in the coming turn
    taught: Annotated[Array, np.int8, len(BIRD_NAMES)]  # the next part of each one's description
    known: Annotated[Array, np.int16, KNOWN]
    detour_side: int  # on which to pass the stand-in landmark; 0 if there is none
    instruction: PackedAct
    uttered: PackedAct  # the last turn itself
    circles: Annotated[Sequence[Circle], 3]  # of the leg's landmark, of its second landmark, and of the stand-in


FIRST, SECOND, STAND_IN = range(3)


@helper
def look_around(view: GiverView, plan: Plan, target: int, partner: int, circle: Circle) -> None:
    survey(view.sheet, target, partner, leg_start(view, plan.leg), circle)
    if circle.relatum != NOBODY:
        choose_relata(view.sheet, partner, plan.context, plan.known, circle)
    choose_distractors(view, plan.leg, partner, plan.context, circle)


@helper
def find_stand_in(view: GiverView, plan: Plan) -> None:
    """Another landmark to anchor the leg on: the nearest whose side a line could pass and still cross the gate."""
    sheet, leg = view.sheet, view.legs[plan.leg]
    start, best, nearest = leg_start(view, plan.leg), NOBODY, np.inf
    plan.detour_side = 0
    for k in range(gather(sheet, leg.at, sheet.spacing, leg.landmark, sheet.found[0])):
        i = as_int(sheet.found[0, k])
        offset = leg.at - sheet.at[i]
        if square(offset) < nearest:
            side = bearing(offset)
            point = passing_point(sheet, i, side)
            onward = scaled(normal(COMPASS[side]), 0.7 * sheet.radius)
            end = point + onward if cross(COMPASS[side], point - start) > 0 else point - onward
            if crosses(start, point, leg.hinge, leg.tip) or crosses(point, end, leg.hinge, leg.tip):
                best, nearest, plan.detour_side = i, square(offset), side
    if plan.detour_side:
        look_around(view, plan, best, NOBODY, plan.circles[STAND_IN])


@helper
def start_leg(view: GiverView, plan: Plan, index: int) -> None:
    plan.leg = min(max(index, 0), view.leg_count - 1)
    plan.tries = plan.faulted = plan.said.features = plan.said.move = plan.detour_side = 0
    leg = view.legs[plan.leg]
    look_around(view, plan, leg.landmark, leg.other, plan.circles[FIRST])
    if leg.other != NOBODY:
        look_around(view, plan, leg.other, leg.landmark, plan.circles[SECOND])


@helper
def start_map(view: GiverView, plan: Plan) -> None:
    clear(plan.feedback)
    for i in range(KNOWN):
        plan.known[i] = 0
    context = plan.context
    sources = context.sources if context.distractors == SALIENT else DISTANCE
    if sources != DISTANCE or context.prominent:
        rate_landmarks(view.sheet, EVERY_SOURCE if sources == DISTANCE else sources)


@helper
def possible_move(plan: Plan, move: int) -> int:
    if plan.tries == 0:
        return DESCRIBE
    return WALK if move == REANCHOR and not plan.detour_side else move


@helper
def has_second(view: GiverView, plan: Plan, move: int) -> bool:
    return move == DESCRIBE and view.legs[plan.leg].other != NOBODY


@helper
def head_circle(plan: Plan, move: int) -> Circle:
    return plan.circles[STAND_IN if move == REANCHOR else FIRST]


@helper
def possible_features(view: GiverView, plan: Plan, features: int, move: int) -> int:
    """Those of `features` that can be said. Attributes go to both of a pair, place and relation to the first."""
    second = plan.circles[SECOND].attributes if has_second(view, plan, move) else 0
    return 0 if move == WALK else sayable(head_circle(plan, move), features) | features & second


@helper
def confusions(view: GiverView, plan: Plan, features: int, move: int) -> int:
    """The number of distractors that a choice would leave."""
    left = distractors_left(view.sheet, head_circle(plan, move), features)
    if has_second(view, plan, move) and plan.context.coherent:
        left += distractors_left(view.sheet, plan.circles[SECOND], features & ATTRIBUTES)
    return left


@helper
def is_forced(plan: Plan) -> bool:
    """Whether the coming turn is settled whatever the speaker chooses."""
    return plan.repeat or plan.tries >= TRIES


@helper
def distance_word(view: GiverView, plan: Plan) -> int:
    """The shortest distance that reaches the leg's end."""
    leg, word = view.legs[plan.leg], 1
    while word < LONG and DISTANCES[word] < dot(leg.at - leg_start(view, plan.leg), COMPASS[leg.heading]):
        word += 1
    return word


@helper
def compose(view: GiverView, plan: Plan, features: int, move: int, act: PackedAct) -> None:
    """Write the act for a possible choice. A repair that only says more is an addition, which costs fewer words."""
    sheet, leg = view.sheet, view.legs[plan.leg]
    clear(act)
    adding = plan.tries > 0 and move == plan.said.move and features != plan.said.features
    adding = adding and features & plan.said.features == plan.said.features
    new = features & ~plan.said.features if adding else features
    act.kind = ADD if adding else RETRY if plan.tries else INSTRUCT
    if not adding:
        act.heading, act.stop = leg.heading, plan.leg == view.leg_count - 1
        act.side = 0 if move == WALK else plan.detour_side if move == REANCHOR else leg.side
    if move == WALK:
        act.distance = distance_word(view, plan)
        return
    circle = head_circle(plan, move)
    head = add_node(act, sheet, circle.target, new)
    if new >> PLACE & 1:
        head.place = place_among(circle, alike(circle, features))
    if has_second(view, plan, move) and (act.side == BETWEEN or new & ATTRIBUTES):
        alone = not (adding or plan.context.coherent)
        add_node(act, sheet, leg.other, own_attributes(sheet, plan.circles[SECOND]) if alone else new)
    if new >> RELATION & 1:
        attribute = 1 << relatum_attribute(sheet, circle.relatum, features)
        add_node(act, sheet, circle.relatum, attribute).relation = NEXT_TO
        if goes_onward(sheet, circle, features):
            node = add_node(act, sheet, circle.onward, 1 << relatum_attribute(sheet, circle.onward, attribute))
            node.relation, node.parent = NEXT_TO, act.count - 2


@helper
def commit(view: GiverView, plan: Plan, features: int, move: int, act: PackedAct) -> None:
    """Make a choice: write its act, and remember having said it."""
    move = possible_move(plan, move)
    features = possible_features(view, plan, features, move)
    compose(view, plan, features, move, act)
    update_instruction(plan.instruction, act)
    plan.voiced = features & ~plan.said.features if act.kind == ADD else features
    plan.said.features, plan.said.move = features, move


@helper
def define(plan: Plan, act: PackedAct) -> None:
    """Write the next description of the species that was asked about. The instruction stays pending."""
    clear(act)
    act.kind, act.value, act.attribute = DEFINE, plan.explaining, plan.taught[plan.explaining - FIRST_BIRD]
    plan.taught[plan.explaining - FIRST_BIRD] = (act.attribute + 1) % PARTS


@kernel
def speak(views: Array, plans: Array, turns: Array) -> None:
    for i in range(len(views)):
        plan, act = plans[i], turns[i].acts[0]
        prefetch(upcoming(plans, i))
        if views[i].over:
            continue
        turns[i].count = 1
        if plan.repeat:
            assign(act, plan.instruction)
            act.kind, plan.voiced = INSTRUCT, plan.said.features
        elif plan.tries >= TRIES:
            clear(act)
            act.kind, plan.voiced = GUESS, 0
        else:
            commit(views[i], plan, plan.choice.features, plan.choice.move, act)
        assign(plan.uttered, act)
        if plan.explaining:
            define(plan, act)


@helper
def is_news(view: GiverView, plan: Plan) -> bool:
    return view.turn > plan.turn


@helper
def says(feedback: Feedback, kind: int) -> bool:
    return feedback.kinds >> kind & 1 == 1


@helper
def is_verdict(feedback: Feedback) -> bool:
    """Whether a reply judges the last description, as a request to repeat or an undo does not."""
    return not (says(feedback, AGAIN) or says(feedback, UNDO))


@helper
def faults(plan: Plan) -> int:
    """The features that the last reply found fault with. "Not found" is a fault in all that were said."""
    feedback = plan.feedback
    return feedback.unseen | feedback.different | (plan.said.features if says(feedback, NOT_FOUND) else 0)


@helper
def sum_up(reply: PackedTurn, feedback: Feedback) -> None:
    clear(feedback)
    for j in range(reply.count):
        act = reply.acts[j]
        feedback.kinds |= 1 << act.kind
        if act.kind == WHAT_IS:  # like a request to repeat, it says nothing of how well the features did
            feedback.kinds, feedback.species = feedback.kinds | 1 << AGAIN, act.value
        feedback.unseen |= (act.kind == UNSEEN) << act.attribute
        feedback.different |= (act.kind == DIFFERS) << act.attribute


@kernel
def hear(views: Array, plans: Array) -> None:
    for i in range(len(views)):
        if is_news(views[i], plans[i]):
            sum_up(views[i].heard, plans[i].feedback)


@kernel
def move_on(views: Array, plans: Array) -> None:
    """Go to the first leg, the next leg, the last leg again or another try, as the map or the reply requires."""
    for i in range(len(views)):
        view, plan = views[i], plans[i]
        if says(upcoming(plans, i).feedback, OKAY) and is_news(upcoming(views, i), upcoming(plans, i)):
            prefetch(upcoming(views, i).sheet)
            prefetch(upcoming(plans, i))
        if view.turn == 0:
            start_map(view, plan)
        elif not is_news(view, plan):
            continue
        feedback, plan.turn = plan.feedback, view.turn
        # It repeats itself once. Asked yet again, it takes the try to have failed.
        plan.repeat = says(feedback, AGAIN) and not (plan.repeat or says(feedback, OKAY) or says(feedback, UNDO))
        named = feedback.species or plan.explaining or plan.instruction.nodes[0].values[KIND]
        asking = says(feedback, WHAT_IS) and not (says(feedback, OKAY) or says(feedback, UNDO))
        plan.explaining = named if asking and named >= FIRST_BIRD else 0
        plan.repeat |= plan.explaining > 0
        gave_up = plan.tries >= TRIES and not plan.repeat and plan.leg < view.leg_count - 1
        if says(feedback, OKAY) and plan.tries < TRIES and plan.said.move != WALK and not feedback.different:
            note_found(plan.known, head_circle(plan, plan.said.move).target)
        if view.turn == 0 or says(feedback, UNDO) or says(feedback, OKAY) or gave_up:
            step = says(feedback, OKAY) - 1 if says(feedback, UNDO) else 1
            start_leg(view, plan, plan.leg + step if view.turn else 0)
        elif not plan.repeat:
            if plan.tries == 0:
                find_stand_in(view, plan)
            plan.tries, plan.faulted = plan.tries + 1, plan.faulted | faults(plan)


@kernel
def adopt_turn(plans: Array, turns: Array) -> None:
    """Remember another's turn as its own, so that it learns from the reply to what was really said."""
    plan = plans[0]
    for i in range(turns[0].count):
        act = turns[0].acts[i]
        if act.kind in (INSTRUCT, RETRY, ADD):
            update_instruction(plan.instruction, act)
            assign(plan.uttered, act)
            plan.voiced, plan.said.features = features_in(act), features_in(plan.instruction)
            plan.said.move = DESCRIBE if plan.instruction.count else WALK


@kernel
def go_to_leg(views: Array, plans: Array, leg: int) -> None:
    """Move the speaker's plan to `leg`, unless it is already there."""
    if plans[0].leg != leg:
        plans[0].repeat = False
        start_leg(views[0], plans[0], leg)


class Planner(Speaker, Phrasing):
    """A speaker that takes the route a leg at a time."""

    @abstractmethod
    def choose(self, views: Array, memory: Memory) -> None:
        """Fill in each plan's `choice`."""

    def learn(self, views: Array, memory: Memory) -> None:
        """Update what is known of the partner, from the `feedback` of each plan for which `is_news` holds."""

    def memory(self, count: int) -> Memory:
        plans = Plan.zeros(count)
        plans["context"] = self.context()
        return {"plans": plans}

    def begin(self, views: Array, memory: Memory) -> None:
        move_on(views, memory["plans"])

    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        self.choose(views, memory)
        speak(views, memory["plans"], turns)

    def observe(self, views: Array, memory: Memory) -> None:
        hear(views, memory["plans"])
        self.learn(views, memory)
        move_on(views, memory["plans"])

    def overrule(self, views: Array, memory: Memory, turns: Array) -> None:
        adopt_turn(memory["plans"], turns)

    def meant(self, views: Array, memory: Memory, game: int) -> tuple[int, ...]:
        plan = memory["plans"][game]
        by_move = passed_by(views[game]["legs"][plan["leg"]]), (int(plan["circles"][STAND_IN]["target"]),), ()
        return by_move[plan["said"]["move"]]
