import time
from dataclasses import replace

from engine.files.reading import preset
from engine.learning.run import Run
from engine.learning.settings import resolve
from engine.learning.setup import Setup
from engine.tasks.grid.generators import generate


def heading(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def seconds_of(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def stormy(side, seed=77):
    """Rooms with slip, diagonals and wind: the most that a step can involve."""
    wind = tuple(int(column % 7 == 3) for column in range(side))
    return replace(generate("rooms", side, side, seed), slip=0.2, diagonals=True, wind=wind)


def sized_worlds(seed=77):
    return {
        "lake, 5 × 5": generate("lake", 5, 5, seed),
        "cliff": preset("cliff").world,
        "rooms, 20 × 20": generate("rooms", 20, 20, seed),
        "maze, 100 × 100": generate("maze", 100, 100, seed),
        "lake, 256 × 256": generate("lake", 256, 256, seed),
        "stormy, 256 × 256": stormy(256, seed),
    }


def steps_a_second(world, method, seconds=1.0, watched=False, **choices):
    run = Run(Setup.of(world, resolve({"method": method, **choices})), watched)
    run.compile()
    began = time.thread_time()
    while (spent := time.thread_time() - began) < seconds:
        run.advance(10**12, 5_000_000)
    return run.steps / spent
