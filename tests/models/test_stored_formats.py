"""Folders that format version 1 wrote, at tiny sizes. Never make them again."""

from pathlib import Path

import pytest

from noisebench import load_model, read
from noisebench.metrics import score

FOLDER = Path(__file__).parent / "format-1"


@pytest.mark.parametrize("recipe", ["bilstm", "ac", "robust"])
def test_a_stored_model_still_gives_its_answers(recipe):
    answers = read(FOLDER / f"{recipe}.jsonl")
    found = score(answers, load_model(FOLDER / recipe, "cpu").predict(answers))
    assert (found.sentence_accuracy, found.slot_f1) == (1, 1)
