"""Steps a second on one thread, beside a plain Gymnasium and NumPy Monte Carlo loop."""

import time
from collections import defaultdict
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
ROUNDS = 3


def plain_loop(game, gamma, seconds=1.5, epsilon=0.2):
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


def plain_blackjack_loop(seconds=1.5, epsilon=0.2):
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


def blackjack():
    loop = median(plain_blackjack_loop() for _ in range(ROUNDS))
    heading("Blackjack", "Episodes a second")
    row("Gymnasium loop", f"{loop:,.0f}")
    for method in METHODS:
        run = Run(Setup.of(preset("blackjack").world, resolve({"method": method})))
        run.compile()
        began = time.thread_time()
        run.advance(10**7)
        speed = run.episodes / (time.thread_time() - began)
        row(f"`{method}`", f"{speed / 1e6:.1f}M ({speed / loop:,.0f}×)")


def main():
    blackjack()
    loops = {name: median(plain_loop(*game) for _ in range(ROUNDS)) for name, game in GAMES.items()}
    worlds = {
        "cliff": (preset("cliff").world, loops["cliff"]),
        "lake": (preset("lake").world, loops["lake"]),
        "maze, 100 × 100": (generate("maze", 100, 100, 77), loops["cliff"]),
        "lake, 100 × 100": (generate("lake", 100, 100, 77), loops["lake"]),
        "stormy, 256 × 256": (stormy(256), loops["lake"]),
        "lake, 256 × 256": (generate("lake", 256, 256, 77), loops["lake"]),
        "racetrack": (preset("racetrack").world, loops["lake"]),
    }
    heading("Method", *worlds)
    row(
        "Gymnasium loop",
        *(f"{loop / 1e6:.2f}M" for loop in loops.values()),
        *[""] * (len(worlds) - 2),
    )
    for method in METHODS:
        cells = []
        for world, loop in worlds.values():
            speed = median(steps_a_second(world, method, 0.5) for _ in range(ROUNDS))
            cells.append(f"{speed / 1e6:.0f}M ({speed / loop:,.0f}×)")
        row(f"`{method}`", *cells)

    heading("With softmax", *GAMES)
    speeds = {n: steps_a_second(preset(n).world, "soft", exploration="softmax") for n in GAMES}
    row(
        "`soft`", *(f"{speed / 1e6:.0f}M ({speed / loops[n]:,.0f}×)" for n, speed in speeds.items())
    )

    heading("Speed while keeping returns for the Cell tab", *GAMES)
    for method in ("soft", "exploring-starts"):
        shares = (
            median(
                steps_a_second(world, method, 0.3, True) / steps_a_second(world, method, 0.3)
                for _ in range(2 * ROUNDS)
            )
            for world in (preset(name).world for name in GAMES)
        )
        row(f"`{method}`", *(f"{share:.0%}" for share in shares))
