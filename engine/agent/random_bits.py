"""The run's random numbers: SplitMix64 (Steele, Lea and Flood, 2014).

It is inlined because a call into NumPy's generators costs as much as a whole step.
"""

import numpy as np

from engine.support.arrays import Index, Records
from engine.support.compiled import piece

STRIDE = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
LOW_HALF = np.uint64(2**32 - 1)
ONE = 2.0**32  # Certainty, on the scale of half a draw.


@piece
def draw(tally: Records) -> np.uint64:
    """64 random bits. Each half is used as a number of its own."""
    bits = peek(tally)
    tally[0].random += STRIDE
    return bits


@piece
def peek(tally: Records) -> np.uint64:
    """What the next draw will be."""
    bits: np.uint64 = tally[0].random + STRIDE
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@piece
def happens(bits: np.uint64, chance: float) -> np.bool_:
    """True with the given chance, by the high half of a draw."""
    return np.int64(bits >> HALF) < np.int64(chance * ONE)


@piece
def one_of(bits: np.uint64, count: Index) -> np.uint64:
    """An even choice from 0 … count − 1, by the low half of a draw."""
    return ((bits & LOW_HALF) * np.uint64(count)) >> HALF
