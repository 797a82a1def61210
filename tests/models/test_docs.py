import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "own-model.md"


def test_the_outside_training_loop_learns_and_is_scored(capsys):
    (script,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(script, names)
    result = names["result"]
    assert result.sets["clean"].slot_f1 > max(0.6, result.overall.slot_f1)
    assert result.sets["clean"].intent_accuracy > 0.8
    assert capsys.readouterr().out.startswith("clean slot F1")
