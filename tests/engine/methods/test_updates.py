"""Each update rule on episodes worked by hand, and methods that must coincide."""

import numpy as np
import pytest
from hypothesis import given

from engine.agent.records import Verdict
from engine.judging.assessment import assess
from engine.tasks.world import Tile, World
from tests.helpers import (
    DOWN,
    LEFT,
    REWARDS,
    RIGHT,
    UP,
    any_choices,
    drive,
    run_of,
    solver_of,
    world,
    worlds,
)

CORRIDOR = world("S.G")
RIGHTWARD = World(CORRIDOR.rows, policy=("→→.",))


def test_only_the_initial_pair():
    run = run_of(CORRIDOR, visits="initial")
    drive(run, UP, RIGHT, RIGHT)
    assert run.agent.q.tolist() == [[-3, 0, 0, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("choices", "expected"),
    [({"averaging": "plain"}, -3), ({}, -2 - 2 * 8 / 9), ({"alpha": 0.5}, -2.5)],
)
def test_the_returns_minus_2_and_minus_4(choices, expected):
    run = run_of(CORRIDOR, **choices)
    drive(run, RIGHT, RIGHT)
    drive(run, RIGHT, UP, UP, RIGHT)
    assert run.agent.q[0, RIGHT] == pytest.approx(expected)


@pytest.mark.parametrize(("at_limit", "expected"), [("estimate", 3), ("zero", -2), ("drop", 5)])
def test_at_the_step_limit(at_limit, expected):
    run = run_of(CORRIDOR, at_limit=at_limit, max_steps=2, initial_q=5)
    assert drive(run, RIGHT, UP).cut_off
    assert run.agent.q[0, RIGHT] == pytest.approx(expected)


@pytest.mark.parametrize(("method", "tail"), [("soft", 0.1 * -1), ("exploring-starts", 0)])
def test_the_tail_is_of_the_policy_that_q_aims_at(method, tail):
    run = run_of(CORRIDOR, method=method, epsilon=0.4, max_steps=2, starts="start")
    drive(run, RIGHT, RIGHT)  # Q(1, right) = −1, so the other three are greedy there.
    drive(run, UP, RIGHT)
    assert run.agent.q[0, UP] == pytest.approx(-2 + tail)


def test_the_policy_waits_for_the_end_of_a_round_and_clearing_restarts_averages():
    run = run_of(world("SG"), averaging="plain", improve_every=2, estimates="clear")
    drive(run, UP, RIGHT)
    assert run.frame().greedy.all()
    drive(run, UP, LEFT, LEFT, RIGHT)
    assert (run.agent.q[0, UP], run.frame().greedy[0].tolist()) == (-3, [False, False, True, False])
    drive(run, UP, RIGHT)
    assert (run.agent.q[0, UP], run.frame().visits[0, UP]) == (-2, 3)


@pytest.mark.parametrize(("weighting", "expected"), [("weighted", -2.8), ("ordinary", -56 / 3)])
def test_importance_sampling(weighting, expected):
    """Three returns of (S, up): −3 with W = 16, −4 with W = 0, and −2 with W = 4 (set below)."""
    drawn = World(("S.G", "G.."), policy=("→→.", "..."))
    run = run_of(
        drawn, method="evaluate", target="drawn", epsilon=1, starts="start", weighting=weighting
    )
    assert drive(run, UP, RIGHT, RIGHT).notes["W"].tolist() == [16, 4, 1]
    assert drive(run, UP, LEFT, RIGHT, RIGHT).notes["W"].tolist() == [0, 16, 4, 1]
    run.agent.follow(np.append(1 << DOWN, run.agent.greedy[1:]))
    drive(run, UP, DOWN)
    assert run.agent.q[0, UP] == pytest.approx(expected)


def test_off_policy_keeps_its_target_through_the_pass_and_shuns_untried_actions():
    run = run_of(CORRIDOR, method="off-policy", epsilon=0.5, starts="start")
    assert drive(run, UP, RIGHT, RIGHT).notes["W"].tolist() == [1, 1, 1]  # The target was uniform.
    assert run.frame().greedy.argmax(axis=1).tolist() == [RIGHT, RIGHT]
    notes = drive(run, LEFT, UP, RIGHT, RIGHT).notes
    assert notes["W"].tolist() == pytest.approx([0, 1.6**2, 1.6, 1])
    assert notes["verdict"][0] == Verdict.LEFT_TARGET


@pytest.mark.parametrize(
    ("method", "expected"), [("sarsa", -0.5 + 0.5 * (-1 - 0.45 + 0.5)), ("q-learning", -0.75)]
)
def test_temporal_differences(method, expected):
    run = run_of(world("S.G", gamma=0.9), method=method, alpha=0.5)
    drive(run, RIGHT, RIGHT)
    assert run.agent.q[:, RIGHT].tolist() == [-0.5, -0.5]
    drive(run, RIGHT, RIGHT)
    assert run.agent.q[0, RIGHT] == pytest.approx(expected)


def test_softmax_acts_by_its_stated_chances():
    exits = world("#A# BSC #D#", tiles={c: Tile(float(n), ends=True) for n, c in enumerate("ACDB")})
    run = run_of(exits, 200_000, exploration="softmax", temperature=2)
    expected = np.exp(np.arange(4) / 2) / np.exp(np.arange(4) / 2).sum()
    np.testing.assert_allclose(run.frame().behaviour()[0], expected)
    np.testing.assert_allclose(run.agent.n[0] / 200_000, expected, atol=0.004)


def test_decay_moves_epsilon_and_the_aim():
    frame = run_of("ledge", 3000, decay=1000).frame()
    assert frame.exploration == pytest.approx(0.05)
    assert assess(frame).measure.best == pytest.approx(solver_of("ledge").best(0.05).start_value)


@pytest.mark.parametrize(
    ("starts", "shares"),
    [
        ("start", [[0, 1, 0, 0], [0, 0, 0, 0]]),
        ("mostly-start", [[0, 0.95, 0, 0], [0, 0.05, 0, 0]]),
        ("any-cell", [[0, 0.5, 0, 0]] * 2),
        ("any-pair", [[0.125] * 4] * 2),
        ("skewed", [[0.15, 0.05, 0.15, 0.15]] * 2),
    ],
)
def test_starts(starts, shares):
    run = run_of(
        RIGHTWARD, 100_000, method="evaluate", target="drawn", visits="initial", starts=starts
    )
    np.testing.assert_allclose(run.agent.n / 100_000, shares, atol=0.005)


def test_a_jump_lands_evenly():
    run = run_of(world("SJaaa", tiles={"J": Tile(jump_to="a")}), max_steps=1)
    landings = [run.record_episode((0, RIGHT)).last for _ in range(1500)]
    np.testing.assert_allclose(np.bincount(landings) / 1500, [0, 1 / 3, 1 / 3, 1 / 3], atol=0.04)


def test_off_policy_without_exploration_is_exploring_starts():
    starts = run_of("lake", 5000, method="exploring-starts", max_steps=50)
    off = run_of("lake", method="off-policy", epsilon=0, max_steps=50)
    assert starts.agent.n.all()
    for table in ("q", "n", "tried", "greedy", "sole", "bar", "tally"):
        getattr(off.agent, table)[:] = getattr(starts.agent, table)
    starts.advance(20_000)
    off.advance(20_000)
    assert (off.agent.q == starts.agent.q).all()


def is_greedy_on_q(run):
    frame = run.frame()
    barred = run.setup.settings.learner.among_tried & (frame.visits == 0)
    bids = np.where(barred, -np.inf, frame.q)
    return (frame.greedy == (bids == bids.max(axis=1, keepdims=True))).all()


@given(worlds(REWARDS), any_choices())
def test_the_policy_is_greedy_on_q_though_most_updates_skip_the_improvement(drawn, choices):
    run = run_of(drawn, **choices | {"max_steps": 50, "improve_every": 1})
    for episodes in (1, 5, 40, 300):
        run.advance(episodes)
        assert run.setup.evaluates or is_greedy_on_q(run)


@given(worlds(), worlds(), any_choices())
def test_the_policy_stays_greedy_on_q_after_an_edit(drawn, edited, choices):
    run = run_of(drawn, 100, **choices | {"max_steps": 50, "improve_every": 1})
    run.change_world(run.setup.with_world(edited))
    for episodes in range(100, 130):
        run.advance(episodes)
        assert run.setup.evaluates or is_greedy_on_q(run)


def test_both_weightings_are_the_plain_average_when_behaviour_is_the_target():
    each = [(0, "weighted"), (1, "weighted"), (1, "ordinary")]
    runs = [
        run_of("corners", method="evaluate", target="uniform", epsilon=e, weighting=w)
        for e, w in each
    ]
    for _ in range(200):
        episode = runs[0].record_episode()
        for other in runs[1:]:
            other.agent.steps[:] = runs[0].agent.steps
            driven = other.agent.with_rules(record=True, driven_steps=len(episode))
            other.setup.settings.learner.learn(driven, episode.number, 10**9)
    for other in runs[1:]:
        np.testing.assert_allclose(other.agent.q, runs[0].agent.q, rtol=1e-12)


def estimates_of_q(weighting, episodes, seeds):
    small = world("S.G", slip=0.2)
    choices = {"method": "evaluate", "epsilon": 0.3, "weighting": weighting}
    frames = [run_of(small, episodes, seed=seed, **choices).frame() for seed in range(seeds)]
    assert not any(frame.tally.cut_offs for frame in frames)
    return (
        np.array([np.where(f.visits > 0, f.q, np.nan) for f in frames]) - solver_of(small).best().q
    )


def test_the_ordinary_estimate_is_unbiased():
    errors = estimates_of_q("ordinary", 40, 1500)
    assert (abs(np.nanmean(errors, axis=0)) < 4 * np.nanstd(errors, axis=0) / 1400**0.5).all()


def test_the_weighted_estimate_converges():
    few, many = (np.nanmean(estimates_of_q("weighted", n, 30) ** 2) ** 0.5 for n in (300, 30_000))
    assert many < min(few / 5, 0.03)


def test_huge_weights_never_give_nan():
    long_walks = World(
        ("S" + "." * 250,), step_reward=1e9, stay=True, diagonals=True, policy=("→" * 251,)
    )
    run = run_of(
        long_walks,
        method="evaluate",
        target="drawn",
        epsilon=1,
        weighting="ordinary",
        max_steps=700,
        starts="start",
    )
    for _ in range(4):
        drive(run, *[2] * 700)
    assert run.agent.notes["W"][0] == 1e100
    assert np.isfinite(run.agent.q).all()


@given(worlds(REWARDS), any_choices())
def test_no_setting_gives_nan(drawn, choices):
    frame = run_of(drawn, 30, **{"max_steps": 200, **choices}).frame()
    found = assess(frame).measure
    assert np.isfinite(frame.q).all()
    assert not np.isnan([found.start_value, found.optimal, found.estimate]).any()
    np.testing.assert_allclose(frame.behaviour().sum(axis=1), 1)
