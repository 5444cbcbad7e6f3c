"""`solve`: the exact answer."""

from argparse import Namespace

from engine import words
from engine.commands import output
from engine.document import Document
from engine.exact.solver import Solver
from engine.model import build_model


def run(options: Namespace, document: Document) -> None:
    model, epsilon = build_model(document.world), options.epsilon
    solution = Solver(model).best(epsilon)
    if options.json:
        output.print_json(
            output.q_and_policy(model, solution.q, solution.greedy)
            | {
                "values": output.numbers_by_cell(model, solution.values),
                "start_value": output.strict(solution.start_value),
            }
        )
        return
    named = {
        0: "the optimal policy",
        1: "the uniform policy, with the arrows that are greedy on it",
    }
    policy = named.get(epsilon, f"the best ε-soft policy for ε = {epsilon:g}")
    print(f"{words.one_line(model.world.name)}, γ = {model.world.gamma:g}: {policy}\n")
    print(output.picture(model, solution.greedy, solution.values))
    print(f"\nStart value: {output.value_in_words(solution.start_value)}")
