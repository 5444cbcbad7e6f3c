"""The records that kernels fill in: pairs, an episode's steps, notes on them, and the totals."""

from enum import IntEnum

import numpy as np


class Verdict(IntEnum):
    """What the update made of a step."""

    LEFT_TARGET = 0  # The backward pass stopped short of it.
    UPDATED = 1
    NOT_FIRST = 2
    NOT_INITIAL = 3
    DROPPED = 4


# Side by side, an update in a large world fetches them from memory together.
PAIR = np.dtype(
    [
        ("n", "i8"),  # Returns in the current average.
        ("weight", "f8"),  # Their mean weight, for weighted importance sampling.
        ("scatter", "f8"),  # Their squared deviations, for confidence intervals.
        ("last_met", "i8"),  # The stamp of the last episode that took this pair.
    ],
    align=True,
)
STEP = np.dtype(
    [
        ("state", "u4"),
        ("action", "u1"),
        ("heading", "u1"),
        ("verdict", "u1"),  # What a backward pass is to make of it.
        ("reward", "f8"),
    ],
    align=True,
)
NOTE = np.dtype(
    [
        ("verdict", "u1"),
        ("greedy", "u2"),  # The greedy set when the action was chosen.
        ("G", "f8"),
        ("W", "f8"),
        ("target", "f8"),  # after = before + rate × (target − before)
        ("rate", "f8"),
        ("before", "f8"),
        ("after", "f8"),
    ],
    align=True,
)
TALLY = np.dtype(
    [
        # The totals, which learning.frame.Tally describes.
        ("episodes", "i8"),
        ("steps", "i8"),
        ("cut_offs", "i8"),
        ("from_start", "f8"),
        ("returns_from_start", "f8"),
        ("usable_steps", "i8"),
        ("weighed", "i8"),
        ("weights", "f8"),
        ("squared_weights", "f8"),
        # The episode under way.
        ("stamp", "i8"),  # A number that no earlier episode had, not even an abandoned one.
        ("length", "i8"),
        ("exploration", "f8"),  # Its ε or temperature.
        ("start_share", "f8"),  # How far it counts as an episode from the start.
        ("earned", "f8"),
        ("discount", "f8"),
        ("noted", "i8"),  # The step whose note the next update goes into.
        # The rest.
        ("random", "u8"),
        ("round", "i8"),  # Episodes since the last improvement.
        ("waiting", "u8"),  # How many entries of Tables.waiting are in use.
    ],
    align=True,
)
