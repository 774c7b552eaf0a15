"""A sweep's CSV in format 1. Every later version reads it, and goes on from it while the rules are the same."""

import csv
import shutil
from pathlib import Path

import pytest

import warherd as wh
from warherd._rules.catalogue import REVISIONS

FROZEN = Path(__file__).with_name("sweep")
FOUGHT_UNDER = {"base": 1, "formations": 3, "ranged": 3}
DESIGN = {"vary": {"herds.left.count": "4:12", "kinds.slinger.hit_chance": "0.2:0.8"}, "samples": 3}


@pytest.mark.filterwarnings("ignore:.*under different rules")
def test_a_frozen_sweep_is_read_and_extended(tmp_path, monkeypatch):
    table = Path(shutil.copy(FROZEN / "format-1.csv", tmp_path))
    frozen = table.read_bytes()
    stored = {row["digest"]: row for row in csv.DictReader(frozen.decode().splitlines())}

    result = wh.sweep(FROZEN / "ford.toml", seeds=2, **DESIGN, output=table, report=tmp_path / "report.html")
    assert table.read_bytes() == frozen
    assert len(result.rows) == len(stored) == 6
    for row in result.rows:
        cells = {key.lstrip("'"): cell.lstrip("'") for key, cell in stored[row["digest"]].items()}
        assert all(cells[key] == ("" if value is None else str(value)) for key, value in row.items())

    for rule, revision in FOUGHT_UNDER.items():
        monkeypatch.setitem(REVISIONS, rule, revision)
    assert len(wh.sweep(FROZEN / "ford.toml", seeds=3, **DESIGN, output=table).rows) == 9
    assert table.read_bytes().startswith(frozen)
