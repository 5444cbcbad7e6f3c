"""`train FILE` repeats the run that the file records."""

import hashlib
import json
import sys
import tomllib
from dataclasses import replace

import numpy as np
import pytest

import main
from engine.files.document import Document, SavedRun
from engine.files.reading import read_file
from engine.files.world_file import format_world
from engine.methods import METHODS
from tests.helpers import SAMPLES, as_world, run_of

# Computed by releases 1.0 and 2.0 themselves. They can never be recorded again with later code.
RECORDED, RECORDED_2 = (
    tomllib.loads((SAMPLES / f"format-{n}/runs/recorded.toml").read_text(encoding="utf-8"))
    for n in (1, 2)
)
SAVED = SAMPLES / "format-2" / "saved-run.toml"


@pytest.fixture
def train(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gridworld-lab", "train", *map(str, arguments), "--json"])
        assert main.main() == 0
        out, err = capsys.readouterr()
        return json.loads(out), err

    return run


def rows_of(table):
    """Each state's Q, however many axes the table has."""
    for entry in filter(None, table):
        yield from rows_of(entry) if isinstance(entry[0], list | None) else [entry]


def q_of(result):
    return np.array(list(rows_of(result["q"])), "<f8")


def fingerprint(result):
    return result["steps"], hashlib.sha256(q_of(result).tobytes()).hexdigest()[:16]


@pytest.mark.parametrize("name", RECORDED)
def test_a_run_of_release_1_repeats_bit_for_bit(train, tmp_path, name):
    sample, path = RECORDED[name], tmp_path / "old.toml"
    path.write_text(sample["file"], encoding="utf-8")
    result, notes = train(path)
    assert fingerprint(result) == (sample["steps"], sample["q"])
    assert "release 1.0's defaults" in notes

    path.write_text(format_world(read_file(path), over=sample["file"]), encoding="utf-8")
    result, notes = train(path)
    assert fingerprint(result) == (sample["steps"], sample["q"]), "after saving it as format 2"
    assert "release 1.0" not in notes


@pytest.mark.parametrize("name", RECORDED_2)
def test_a_run_of_release_2_repeats_bit_for_bit(train, tmp_path, name):
    sample, path = RECORDED_2[name], tmp_path / "saved.toml"
    path.write_text(sample["file"], encoding="utf-8")
    assert fingerprint(train(path)[0]) == (sample["steps"], sample["q"])


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_run_is_the_run_that_was_saved(train, tmp_path, method):
    choices = {"method": method, "seed": 9}
    run = run_of("four-by-three", 256, **choices)
    document = Document(as_world("four-by-three"), choices, run=SavedRun.of(run.frame()))
    (path := tmp_path / "mine.toml").write_text(format_world(document), encoding="utf-8")
    result, notes = train(path)
    assert (result["episodes"], notes) == (256, "")
    assert q_of(result).tolist() == run.frame().q.tolist()


def test_the_recorded_settings_stand_in_place_of_the_defaults(train):
    result, notes = train(SAVED)
    assert (result["episodes"], result["settings"]["averaging"], notes) == (256, "plain", "")


def test_any_option_starts_a_new_run_from_the_choices(train, tmp_path):
    document = read_file(SAVED)
    document = replace(document, choices={**document.choices, "episodes": 20})
    (path := tmp_path / "mine.toml").write_text(format_world(document), encoding="utf-8")
    for option in (("--gamma", 1), ("--seed", 12), ("--no-textbook",)):
        result, notes = train(path, *option)
        settings = result["settings"]
        assert (result["episodes"], settings["averaging"], settings["seed"]) == (20, "recent", 12)
        assert "new run" in notes


def test_a_changed_run_is_said_to_be_one(train):
    result, notes = train(SAMPLES / "format-2" / "changed-run.toml")
    assert result["episodes"] == 40
    assert "cannot be repeated: the world edited after episode 25" in notes


def test_choices_that_were_edited_since_are_not_passed_over_in_silence(train, tmp_path):
    text = SAVED.read_text(encoding="utf-8").replace("epsilon = 0.3", "epsilon = 0.5", 1)
    (path := tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    result, notes = train(path)
    assert result["settings"]["epsilon"] == 0.3 and "[settings] in epsilon" in notes


def test_a_seed_alone_is_no_run_in_format_2(train):
    result, notes = train(SAMPLES / "format-2" / "no-run.toml")
    assert (result["episodes"], result["settings"]["seed"], notes) == (30, 5, "")
