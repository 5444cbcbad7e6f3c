"""Compiles every kernel ahead of its first use, by doing a little of everything.

A bundle is built with the result. In other installs the window runs this in the background.
"""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

import numpy as np

import engine
from engine.agent.improving import make_greedy_everywhere
from engine.exact import excursions, graph
from engine.files.reading import FIRST_PRESET, preset
from engine.homework.record import Record
from engine.homework.replay import Replay
from engine.homework.rules import Rule
from engine.learning.run import Run
from engine.learning.settings import resolve
from engine.learning.setup import Setup
from engine.methods import METHODS, TITLES
from engine.sampling.episodes import WorldSource
from engine.support.compiled import KERNELS
from engine.tasks.infinite_variance import infinite_variance
from engine.tasks.kinds import build_task
from engine.tasks.world import World


def compile_each() -> Iterator[str]:
    """Names each part once it is ready. What a new user needs soonest comes first."""
    world = preset(FIRST_PRESET).world
    setup = Setup.of(world, resolve({}))
    setup.solver.best()
    yield "the solver"

    run = Run(setup)
    make_greedy_everywhere(run.agent, False)
    run.drive(None)
    yield "editing and driving"

    # The default method comes last, since the window compiles that for itself.
    for name in sorted(TITLES, key=lambda name: name == setup.settings.method):
        Run(setup.with_settings(resolve({"method": name}))).compile()
        yield name

    WorldSource(infinite_variance(), "drawn", 1.0, runs=1, seed=0).draw(1)
    yield "importance sampling"

    mdp = setup.task.mdp
    even = np.full((mdp.states, mdp.actions), 1 / mdp.actions)
    excursions.gain_and_bias(mdp, even, np.ones(mdp.states))
    yield "the solver of tangled tasks"

    graph.sure_to_end(build_task(World(("S.G#.",))).mdp, soft=False)
    yield "worlds with traps"

    Replay(setup.task, Record.joined([]), is_whole=True, rule=Rule())
    yield "the check of a student's method"


def left_out() -> list[str]:
    """The engine's kernels that this process has not used."""
    for module in pkgutil.walk_packages(engine.__path__, "engine."):
        import_module(module.name)
    for name in TITLES:
        _ = METHODS[name].learn  # Its kernel is made on first use.
    used = {each.name for each in KERNELS if each.signatures}
    return sorted({each.name for each in KERNELS} - used)


if __name__ == "__main__":
    for part in compile_each():
        print(part, flush=True)  # This fails, and so ends the work, once the window has gone.
