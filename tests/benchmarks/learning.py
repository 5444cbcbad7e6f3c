"""Steps a second on one thread, beside a plain Gymnasium and NumPy Monte Carlo loop."""

import time
from collections import defaultdict
from functools import partial
from statistics import median

import gymnasium
import numpy as np

from engine.files.reading import preset
from engine.learning.run import Run
from engine.learning.settings import resolve
from engine.learning.setup import Setup
from engine.methods import METHODS
from engine.tasks.grid.generators import generate
from tests.benchmarks.common import heading, row, steps_a_second, stormy

GAMES = {"cliff": ("CliffWalking-v1", 1.0), "lake": ("FrozenLake-v1", 0.99)}
ROUNDS = 5


def plain_loop(game, gamma, seconds=0.5, epsilon=0.2):
    """First-visit ε-soft control, as a student would write it."""
    env, random = gymnasium.make(game, max_episode_steps=300), np.random.default_rng(0)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    counts, steps, began = np.zeros_like(q), 0, time.thread_time()
    env.reset(seed=0)
    while time.thread_time() - began < seconds:
        (state, _), episode, done = env.reset(), [], False
        while not done:
            explores = random.random() < epsilon
            action = int(random.integers(q.shape[1]) if explores else q[state].argmax())
            following, reward, ended, cut_off, _ = env.step(action)
            episode.append((state, action, reward))
            state, done = following, ended or cut_off
        G, first_returns = 0.0, {}
        for state, action, reward in reversed(episode):
            G = first_returns[state, action] = gamma * G + reward
        for pair, G in first_returns.items():
            counts[pair] += 1
            q[pair] += (G - q[pair]) / counts[pair]
        steps += len(episode)
    return steps / (time.thread_time() - began)


def plain_blackjack_loop(seconds=0.5, epsilon=0.2):
    """The same, on Gymnasium's blackjack. Returns episodes a second: its hands have more steps."""
    env, random = gymnasium.make("Blackjack-v1", sab=True), np.random.default_rng(0)
    q, counts = (defaultdict(lambda: np.zeros(2)) for _ in range(2))
    episodes, began = 0, time.thread_time()
    env.reset(seed=0)
    while time.thread_time() - began < seconds:
        (state, _), pairs, done = env.reset(), [], False
        while not done:
            explores = random.random() < epsilon
            action = int(random.integers(2) if explores else q[state].argmax())
            pairs.append((state, action))
            state, reward, done, _, _ = env.step(action)
        for state, action in pairs:
            counts[state][action] += 1
            q[state][action] += (reward - q[state][action]) / counts[state][action]
        episodes += 1
    return episodes / (time.thread_time() - began)


def hands_a_second(method):
    run = Run(Setup.of(preset("blackjack").world, resolve({"method": method})))
    run.compile()
    began = time.thread_time()
    run.advance(10**7)
    return run.episodes / (time.thread_time() - began)


def beside(loop, ours):
    """They take turns, since a shared machine's speed changes from one minute to the next."""
    rounds = [(loop(), ours()) for _ in range(ROUNDS)]
    speed, ratio = median(ours for _, ours in rounds), median(b / a for a, b in rounds)
    return f"{speed / 1e6:.0f} ({ratio:,.0f}×)"


def on_grid(world, game, method, **choices):
    ours = partial(steps_a_second, world, method, 0.5, **choices)
    return beside(partial(plain_loop, *GAMES[game]), ours)


def main():
    heading("Blackjack", "Million hands a second")
    for method in METHODS:
        row(f"`{method}`", beside(plain_blackjack_loop, partial(hands_a_second, method)))

    worlds = {
        "cliff": (preset("cliff").world, "cliff"),
        "lake": (preset("lake").world, "lake"),
        "maze, 100 × 100": (generate("maze", 100, 100, 77), "cliff"),
        "lake, 100 × 100": (generate("lake", 100, 100, 77), "lake"),
        "stormy, 256 × 256": (stormy(256), "lake"),
        "lake, 256 × 256": (generate("lake", 256, 256, 77), "lake"),
        "racetrack": (preset("racetrack").world, "lake"),
    }
    heading("Million steps a second", *worlds)
    for method in METHODS:
        row(f"`{method}`", *(on_grid(world, game, method) for world, game in worlds.values()))

    heading("With softmax", *GAMES)
    row("`soft`", *(on_grid(preset(n).world, n, "soft", exploration="softmax") for n in GAMES))

    heading("Speed while keeping returns for the Cell tab", *GAMES)
    for method in ("soft", "exploring-starts"):
        shares = (
            median(
                steps_a_second(world, method, 0.3, True) / steps_a_second(world, method, 0.3)
                for _ in range(ROUNDS)
            )
            for world in (preset(name).world for name in GAMES)
        )
        row(f"`{method}`", *(f"{share:.0%}" for share in shares))
