import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.files.document import Document
from engine.files.reading import PRESETS, preset, read_file, read_text
from engine.files.world_file import format_world, parse_world
from engine.support.errors import InputError
from engine.tasks.kinds import build_task
from engine.tasks.world import Kind, Tile, World, blackjack_world
from tests.helpers import REWARDS, SAMPLES, any_choices, solver_of, worlds

MAP = 'map = "SG"\n'
TRACK = 'kind = "racetrack"\n' + MAP
CARDS = 'kind = "blackjack"\n'


@given(
    worlds(REWARDS),
    any_choices(),
    st.text(),
    st.text(),
    st.booleans(),
    st.sampled_from("R\"'\\[=é,"),
)
def test_any_world_survives_saving(drawn, choices, name, about, hidden, letter):
    drawn = replace(
        drawn,
        name=name,
        about=about + "\ngamma = 0,5\n",
        rows=tuple(row.replace("R", letter) for row in drawn.rows),
        tiles={letter if key == "R" else key: tile for key, tile in drawn.tiles.items()},
        policy=("↗" * drawn.shape[1],) * drawn.shape[0] if hidden else (),
    )
    document = Document(drawn, choices, hidden)
    assert read_text(format_world(document), "other") == document


@pytest.mark.parametrize("name", PRESETS)
def test_a_saved_map_is_still_a_picture(name):
    saved = preset(name).world
    picture = saved.policy if saved.kind is Kind.BLACKJACK else saved.rows
    assert "\n".join(picture) in format_world(preset(name))


@pytest.mark.parametrize(
    ("name", "value"), [("cliff", -13), ("windy", -15), ("four-by-three", 0.705), ("jumps", 17.329)]
)
def test_files_of_format_1_still_open(name, value):
    opened = read_file(SAMPLES / "format-1" / f"{name}.toml")
    assert solver_of(opened.world).best().start_value == pytest.approx(value, abs=5e-4)


def test_every_key_of_format_1_still_opens():
    opened = read_file(SAMPLES / "format-1" / "every-key.toml")
    tiles = {"A": Tile(3, False, "a", "leave"), "R": Tile(0.5), "H": Tile(ends=True)}
    texts, rules = ("Every key", "Uses all of format 1."), (0.5, -2, -0.25, 0.1, True, True)
    assert opened.world == World(
        ("S.A#", "aRHG"), tiles, *texts, *rules, (0, 1, -2, 0), ("→↘o.", "↑...")
    )
    assert (opened.hide_answers, len(opened.choices), opened.choices["episodes"]) == (
        True,
        19,
        1234,
    )


def test_a_racetrack_has_its_own_keys():
    assert read_file(SAMPLES / "format-2" / "racetrack.toml").world == World(
        ("#..G", "S..#"),
        name="Bend",
        step_reward=-2,
        kind=Kind.RACETRACK,
        noise=0.25,
        top_speed=2,
        any_direction=True,
    )


def test_blackjack_has_a_policy_and_no_map():
    opened = read_file(SAMPLES / "format-2" / "blackjack.toml").world
    policy = ("." * 11 + "s" * 10, *[f"{play * 10}.{play * 10}" for play in "ss.hhhhhhh"])
    assert opened == replace(blackjack_world(), name="Cards", policy=policy)


def test_any_sample_can_be_saved_over_any_other():
    paths = [*(SAMPLES / "format-2").glob("*.toml"), SAMPLES / "format-1" / "every-key.toml"]
    for document in map(read_file, paths[:-1]):
        for over in ("", *(path.read_text(encoding="utf-8") for path in paths)):
            assert parse_world(format_world(document, over), "") == document


def test_a_tile_with_no_rules_is_still_declared():
    document = Document(World(("SPG",), {"P": Tile()}))
    assert parse_world(format_world(document), "") == document


def test_a_file_as_people_save_it(tmp_path):
    messy = "\ufeff\r\n  gamma = 0,9 # nine tenths\r\n"
    messy += 'map = """\r\n\r\n   S . \t\r\n   # G  \r\n\r\n  """\r\n'
    (path := tmp_path / "Mine.TOML").write_bytes(messy.encode())
    assert read_file(path).world == World(("S.", "#G"), name="Mine", gamma=0.9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MAP + "gamma = 2", "gamma must be a number from 0 to 1, not 2"),
        (MAP + "slip = nan", "slip must be .* not nan"),
        (MAP + "step_reward = -2e9", "step_reward must be"),
        (MAP + "step_reward = 1,000", "Line 2: 1,000 is ambiguous"),
        (MAP + "gama = 1", "'gama'.*'gamma'"),
        (MAP + "format = 3\nnovelty = 1", "made by a newer version"),
        (MAP + "wind = [1]", "list of 2"),
        (MAP + "stay = 1", "true or false"),
        (MAP + "[tiles.G]\nrewad = 1", r"'rewad' in \[tiles.G\].*'reward'"),
        (MAP + '[tiles.X]\non = "leave"', "needs ends or jump_to"),
        (MAP + "[settings]\nmax_steps = 100001", "max_steps must be"),
        (MAP + '[settings]\nmethod = "magic"', "method must be one of soft"),
        (MAP + "[run]\nseed = 1", "needs the key 'reached'"),
        (MAP + "[run]\nreached = -1", "run.reached must be"),
        (MAP + "[run]\nreached = 1\nepsilon = 2", "run.epsilon must be"),
        (MAP + "[run]\nreached = 1\nsede = 2", r"'sede' in \[run\].*'seed'"),
        (MAP + "[run]\nreached = 1\ngamma = 1", "belongs at the top"),
        (MAP + 'kind = "chess"', "kind must be one of grid, racetrack, blackjack"),
        (MAP + "noise = 0.2", """'noise' is for kind = "racetrack", and this is "grid\""""),
        (TRACK + "slip = 0.2", "'slip' is for"),
        (TRACK + "[tiles.G]\nreward = 1", "'tiles' is for"),
        (TRACK + "top_speed = 10", "top_speed must be a whole number from 1 to 9"),
        (TRACK + "top_speed = 0", "top_speed must be"),
        (TRACK + "top_speed = 2.5", "top_speed must be"),
        (TRACK.replace("SG", "SHG"), "'H'. A racetrack has only"),
        (CARDS + MAP, "'map' is for"),
        (CARDS + "step_reward = 1", "'step_reward' is for"),
        (CARDS + 'policy = "sh"', "must be 11 × 21"),
        (CARDS + 'policy = "' + ("s" * 20 + ">\\n") * 11 + '"', "'>'. Use s to stick"),
        (MAP + "name = oops", "line 2"),
        ('map = """\nS..\n..\n..G\n"""', "Line 2 of the map has 2 cells"),
        ('map = "SxG"', "unknown character 'x'"),
        (f'map = "{"." * 257}"', "limit is 256 × 256"),
        ("gamma = 1", "'map' is missing"),
    ],
)
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_world(text, "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"." * (2**20 + 1), "1 MB"), ("SG".encode("utf-16"), "UTF-8")],
    ids=["large", "utf-16"],
)
def test_unreadable_files(tmp_path, data, cause):
    (tmp_path / "map.txt").write_bytes(data)
    with pytest.raises(InputError, match=f"map.txt.*{cause}"):
        read_file(tmp_path / "map.txt")


def test_fuzzed_files_give_worlds_or_messages():
    chance, read = random.Random(0), 0
    samples = [path.read_text(encoding="utf-8-sig") for path in sorted(SAMPLES.glob("*/*.*"))]
    scraps = [
        *"\n\t\0 ,;.#SGFH01-_\"'[]=é",
        "nan",
        "1e999",
        "true",
        "[[",
        "9" * 5000,
        "{}",
        '"""',
        "\n\n,,,\n",
    ]
    for _ in range(6000):
        text = chance.choice(samples)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + chance.choice(scraps) + text[at + chance.choice([0, 0, 1, 3, 40]) :]
        try:
            document = read_text(text, "fuzz")
            build_task(document.world)
        except InputError as error:
            assert 10 < len(str(error)) < 300 and "\n" not in str(error)
        else:
            read += 1
            if document.run:
                document = replace(document, run=replace(document.run, from_release_1=False))
            assert parse_world(format_world(document), "") == document
    assert read > 300
