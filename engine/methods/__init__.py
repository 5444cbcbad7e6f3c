"""The learners. To add one, write its file and name it in the line below."""

from importlib import import_module

from engine.methods.method import Method

_FILES = ("soft", "exploring_starts", "off_policy", "evaluate", "sarsa", "q_learning")

METHODS: dict[str, Method] = {
    method.name: method
    for method in (import_module(f"{__name__}.{file}").METHOD for file in _FILES)
}
