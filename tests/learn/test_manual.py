import re
from pathlib import Path

import warherd as wh


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/learning.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        exec(example, names)
        names["envs"].reset(seed=1)
        names["envs"].step(names["envs"].action_space.sample())
    assert capsys.readouterr().out == "(8, 2, 157)\n"
    with wh.Recording.load("episode.recording") as recording:
        assert recording.result.reason
