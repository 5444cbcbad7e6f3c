"""Q-learning: off-policy temporal-difference control (Sutton and Barto, section 6.5).

By default α falls with each pair's updates, as for Monte Carlo. The book keeps it constant.
"""

from engine.agent.agent import Agent
from engine.agent.tables import Rules
from engine.methods import lines
from engine.methods.aims import OPTIMAL
from engine.methods.lines import Does, Line
from engine.methods.method import CONSTANT_ALPHA, EXPLORING, FROM_THE_START, Method


def episode(agent: Agent) -> None:
    S = agent.start()
    for t in range(agent.step_limit):
        A = agent.choose(t, S, agent.epsilon)
        R, next_S = agent.take(t, S, A)
        # Q(S, A) ← Q(S, A) + α [R + γ max Q(S′, ·) − Q(S, A)]
        agent.move_towards(t, S, A, R + agent.gamma * agent.max_Q(next_S))
        agent.make_greedy_after(S, A)  # π(S) ← argmax Q(S, ·)
        S = next_S
        if agent.is_terminal(S):
            break


def pseudocode(rules: Rules, step_limit: int) -> list[Line]:
    return [
        lines.begin(rules),
        lines.walk(step_limit),
        lines.act(lines.exploring(rules)),
        Line(Does.LOOK_AT_BEST, "target ← R + γ × the best Q of S′", 1),
        *lines.update_at_once(rules, "greedy on Q"),
    ]


METHOD = Method(
    name="q-learning",
    title="Q-learning",
    summary="updates at every step, from the best next action.",
    episode=episode,
    lines=pseudocode,
    aims_at=OPTIMAL,
    uses=EXPLORING | {"averaging", "initial_q"},
    defaults={"recency": 64.0},  # Its early targets are guesses, which it must soon forget.
    textbook=CONSTANT_ALPHA | FROM_THE_START,
    updates_while_walking=True,
)
