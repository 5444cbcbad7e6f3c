"""The lecture's blackboard: a few outcomes x, with chances p and q and a value f."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Flags, Floats
from engine.sampling.trials import MOST_SAMPLES


@dataclass(frozen=True)
class Blackboard:
    p: tuple[float, ...]
    q: tuple[float, ...]
    f: tuple[float, ...]

    @property
    def weights(self) -> Floats:
        """p / q, and 0 for an outcome that is never drawn."""
        q = np.array(self.q)
        weights: Floats = np.divide(self.p, q, out=np.zeros_like(q), where=q > 0)
        return weights

    @property
    def uncovered(self) -> Flags:
        return np.array([p > 0 and q == 0 for p, q in zip(self.p, self.q, strict=True)])

    @property
    def expectation(self) -> float:
        return float(np.dot(self.p, self.f))

    def limits(self) -> dict[str, float]:
        """What each estimate tends to. Both miss the expectation if q does not cover p."""
        seen = np.array(self.p) * ~self.uncovered
        ordinary = float(seen @ self.f)
        return {"ordinary": ordinary, "weighted": ordinary / seen.sum() if seen.any() else 0.0}


def with_chance(chances: tuple[float, ...], outcome: int, chance: float) -> tuple[float, ...]:
    """Set one chance. The others keep their proportions and make up the rest."""
    others = np.array(chances)
    others[outcome] = 0
    if not others.any():
        others = (np.arange(len(chances)) != outcome).astype(float)
    others *= (1 - chance) / others.sum()
    others[outcome] = chance
    return tuple(others.tolist())


_P, _F = (0.1, 0.15, 0.2, 0.25, 0.3), (4.0, 5.0, 6.0, 7.0, 9.0)
BOARDS = {
    "equal": ("q equal to p", Blackboard(_P, _P, _F)),
    "close": ("q close to p", Blackboard(_P, (0.2,) * 5, _F)),
    "heavy": ("A rare heavy weight", Blackboard(_P, (0.3, 0.28, 0.24, 0.17, 0.01), _F)),
    "uncovered": ("q = 0 where p > 0", Blackboard(_P, (0.25, 0.25, 0.25, 0.25, 0.0), _F)),
}


class BlackboardSource:
    batch = MOST_SAMPLES  # Only the counts of the outcomes matter, so any number is one draw.

    def __init__(self, board: Blackboard, runs: int, seed: int) -> None:
        self.board, self.runs = board, runs
        self.first_run_counts = np.zeros(len(board.p), np.int64)
        self.newest: int | None = None  # The first run's outcome, after a single draw.
        self._random = np.random.default_rng(seed)

    def exact(self) -> float:
        return self.board.expectation

    def draw(self, samples: int) -> Floats:
        q = np.array(self.board.q)
        counts = np.zeros((self.runs, len(q)), np.int64)
        # NumPy gives any rounding remainder to the last outcome, so leave impossible ones out.
        counts[:, q > 0] = self._random.multinomial(samples, q[q > 0] / q.sum(), self.runs)
        self.first_run_counts = self.first_run_counts + counts[0]
        self.newest = int(counts[0].argmax()) if samples == 1 else None
        W = self.board.weights
        sums: Floats = np.einsum("kx,rx->kr", [W * self.board.f, W, W * W], counts)
        return sums
