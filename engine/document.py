"""What a world file holds."""

from dataclasses import dataclass, field

from engine.settings import Choices
from engine.world import World


@dataclass(frozen=True)
class Document:
    world: World
    choices: Choices = field(default_factory=dict)
    hide_answers: bool = False
    # For a map brought in from another format: which one, and the rules that were assumed.
    import_note: str = field(default="", compare=False)
