import re
import shlex
from pathlib import Path

import imageio_ffmpeg
from lab.skirmish import fought_alone, read_rows

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_guide_leads_from_a_stat_sheet_to_the_film_of_the_upset(long_check, cli, tmp_path, monkeypatch, own_mix):
    monkeypatch.chdir(tmp_path)
    Path("units.csv").write_text(*blocks("balancing.md", "csv"))
    Path("meadow.toml").write_text(*blocks("balancing.md", "toml"))
    outcomes = [cli(*shlex.split(line)[1:]) for line in blocks("balancing.md", "sh")]
    assert [outcome.status for outcome in outcomes] == [0, 0, 0]
    matchups, balance, sweep = (outcome.out for outcome in outcomes)
    against_cavalry = re.search(r"^ spearman .* (\d+%) +\d+% *$", matchups, re.MULTILINE)[1]
    assert f"spearmen beat cavalry in {against_cavalry} of" in (DOCS / "balancing.md").read_text(encoding="utf-8")
    price, surprise = blocks("balancing.md", "text")
    assert price in balance
    assert surprise in sweep
    assert 10 < float(re.search(r"at kinds.spearman.cost = ([\d.]+) \(95% interval", balance)[1]) < 20
    assert Path("matchups.png").exists()

    film = sweep.partition("The biggest upset")[2].splitlines()[1].strip()
    assert film in Path("prices.html").read_text(encoding="utf-8")
    rows, upset = read_rows("prices.csv"), fought_alone(cli, film)
    point = next(row["point"] for row in rows if row["digest"] == upset["digest"])
    assert sum(row["winner"] == upset["winner"] for row in rows if row["point"] == point) < 15
    glimpse = ["--size", "160x96", "--quality", "low", "--at", 8, "--duration", 0.2]
    assert cli(*shlex.split(film)[1:], *glimpse).status == 0
    assert imageio_ffmpeg.count_frames_and_secs("upset.mp4")[0] > 1


def test_the_python_example_runs(capsys):
    exec("".join(blocks("laboratory.md", "python")), {})
    assert capsys.readouterr().out.count("herds.left.count") == 3
