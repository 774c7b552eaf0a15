"""The report's sections. The page has no script, and loads nothing."""

from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path, PurePosixPath

import numpy as np
import tomli_w

from warherd._lab.drawing import ink_on, legible
from warherd._lab.findings import Findings
from warherd._lab.notable import TITLES, UNSAVED_SCENARIO, Notable, most_contested
from warherd._lab.notation import describe, label_of, percent, printable, team_text
from warherd._lab.points import Point
from warherd._lab.report import battle_charts, win_charts
from warherd._lab.report.headline import headline
from warherd._lab.report.markup import Markup, data_address, tag
from warherd._lab.statistics import Outcomes, rate_text
from warherd._lab.study import Design
from warherd._scenario.scenario import compiled_of
from warherd._schema.version import __version__
from warherd._support.files import replacing

_MOST_TABS = 7  # as in report.css
_MOST_KILL_ROWS = 16
_MOST_OPEN_ROWS = 30
_FURTHER_TITLES = {
    "raised": "raised from the dead",
    "friendly_fire": "killed by their own team",
    "healed": "points healed",
}
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"

Colors = Mapping[str, str]


def write_report(path: Path, findings: Findings) -> None:
    design, outcomes = findings.design, findings.outcomes
    colors = _legible(design.colors)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", f"{design.subject.scenario.name}: a warherd sweep"),
        tag("style", Markup(resources.files(__package__).joinpath("report.css").read_text(encoding="utf-8"))),
    )
    sections = [
        _opening(design, outcomes),
        _who_wins(design, outcomes, colors),
        tag(
            "section",
            tag("h2", "Battles to film"),
            [_notable(*pair, design, colors) for pair in findings.notable.items()],
        ),
        _closer_look(design, outcomes, colors),
        _every_point(findings),
        _sources(design),
    ]
    page = tag("html", head, tag("body", tag("main", [Markup(f"{section}\n") for section in sections])), lang="en")
    with replacing(path) as temporary:
        temporary.write_text(f"<!doctype html>\n{page}\n", encoding="utf-8")


def _opening(design: Design, outcomes: Sequence[Outcomes]) -> Markup:
    seeds, points = design.seeds, len(design.points)
    layout = "in a Latin hypercube" if design.sampled else "on a grid"
    facts = [
        (f"{points * len(seeds):,}", "battles"),
        *([(f"{points:,}", f"points {layout}")] if points > 1 else []),
        (f"{len(seeds):,}", f"seeds, from {seeds.start}"),
        (f"{np.median(np.concatenate([each.seconds for each in outcomes])):,.0f} s", "median duration"),
        *([] if design.budget is None else [(f"{design.budget:,.10g}", "budget a side")]),
    ]
    return tag(
        "header",
        tag("p", "warherd sweep", class_="kicker"),
        tag("h1", design.subject.scenario.name),
        tag("p", headline(design, outcomes), class_="finding"),
        tag("ul", [tag("li", tag("b", figure), meaning) for figure, meaning in facts], class_="facts"),
    )


def _who_wins(design: Design, outcomes: Sequence[Outcomes], colors: Colors) -> Markup:
    teams = _legible(design.team_colors)
    axes, first = [axis for axis in design.axes if len(axis.values) != 1], next(iter(teams))
    tinted = "The colour is the favourite's, and the deeper the further ahead it is."
    parts = [_legend(_with_members(teams, design.points))]
    if not axes:
        parts = [_share_bar(outcomes[0])]
    elif len(axes) == 1 and not design.sampled:
        caption = "Share of battles won, with 95% Wilson intervals." + " Draws are in grey." * any(
            e.draws for e in outcomes
        )
        parts.append(_figure(win_charts.win_curve(axes[0], outcomes, teams), caption))
        trends = battle_charts.trend_charts(axes[0], outcomes, colors)
        parts += [_legend(colors)] * _has_allies(design)
        parts.append(_figure(trends, "Medians, with bands that hold 90% of the battles."))
    else:
        if not design.sampled:
            caption = f"Share of battles that {first} wins{', over all values of the other keys' * (len(axes) > 2)}."
            parts.append(_figure(win_charts.win_map(axes[0], axes[1], outcomes, teams), f"{caption} {tinted}"))
        elif len(axes) == 2:
            scatter = win_charts.win_scatter(axes[0], axes[1], outcomes, teams)
            parts.append(_figure(scatter, f"Each dot is a point. {tinted}"))
        caption = f"Mean share of battles won along each key. Faint dots are the single points, for {first}."
        parts.append(_figure(win_charts.win_panels(axes, outcomes, teams), caption))
    return tag("section", tag("h2", "Who wins"), parts)


def _notable(name: str, battle: Notable | None, design: Design, colors: Colors) -> Markup:
    if battle is None:
        absent = tag("p", "There was none: at no point did anybody win against a favourite.", class_="faint")
        return tag("article", tag("h3", TITLES[name]), absent, class_="battle")
    row, point = battle.row, design.points[battle.row.point]
    sides = [
        tag(
            "li",
            _side(side, colors),
            _bar(t.survivors / t.start, colors[side]),
            f"{t.survivors:,} of {t.start:,} survive"
            + (f"; {n:,} were raised" if (n := t.counts.get("raised")) else ""),
        )
        for side, t in row.sides.items()
    ]
    where = describe({axis.key: point.values[axis.key] for axis in design.axes} | {"seed": row.seed})
    return tag(
        "article",
        tag("div", tag("h3", TITLES[name]), tag("p", battle.story), tag("p", where, class_="faint")),
        tag("ul", sides),
        tag("pre", tag("code", [[Markup("\n")] * (n > 0) + [line] for n, line in enumerate(battle.recipe)])),
        class_="battle",
        style=f"border-left-color:{legible(point.team_colors[row.winner])}" if row.winner else None,
    )


def _closer_look(design: Design, outcomes: Sequence[Outcomes], colors: Colors) -> Markup:
    """Radio buttons and CSS make the tabs."""
    focus = most_contested(outcomes)
    spread = np.unique(np.linspace(0, len(outcomes) - 1, _MOST_TABS).round().astype(int)).tolist()
    spread[int(np.argmin(np.abs(np.array(spread) - focus)))] = focus
    tabs, panels = [], []
    for index in spread:
        each = outcomes[index]
        tabs.append(
            tag("input", type="radio", name="point", id=f"point-{index}", checked="" if index == focus else None)
        )
        label = " \u00b7 ".join(label_of(each.point.values[axis.key]) for axis in design.axes)
        tabs.append(tag("label", label if len(label) <= 24 else f"point {index + 1}", for_=f"point-{index}"))
        caption = "Left: the median, with bands that hold 50% and 90% of the battles. Right: all who were not killed."
        charts = _figure(battle_charts.point_charts(each, colors), caption)
        where = describe(each.point.values) + " (the most even point)" * (index == focus)
        lead = [tag("p", where, class_="faint"), _share_bar(each)] if len(outcomes) > 1 else []
        if len(outcomes) == 1 or _has_allies(design):
            lead.append(_legend({side: colors[side] for side in each.sides}))
        panels.append(tag("div", lead, charts, _kills(each, colors), _further_counts(each, colors), class_="panel"))
    content = tag("div", tabs, panels, class_="tabs") if len(outcomes) > 1 else panels
    return tag("section", tag("h2", "How the battles go"), content)


def _kills(outcomes: Outcomes, colors: Colors) -> list[Markup]:
    kills = outcomes.mean_kills()
    rows = [
        tag(
            "tr",
            tag("td", _side(side, colors), f" {kind}"),
            tag("td", _side(victims, colors), f" {victim_kind}"),
            tag("td", f"{count:,.1f}", class_="number"),
            tag("td", _bar(count / kills[0][1], colors[side]), class_="wide"),
        )
        for (side, kind, victims, victim_kind), count in kills[:_MOST_KILL_ROWS]
    ]
    header = tag(
        "tr", tag("th", "killer"), tag("th", "victim"), tag("th", "kills a battle", class_="number"), tag("th")
    )
    parts = [tag("div", tag("table", header, rows), class_="scroll") if rows else tag("p", "Nobody was killed.")]
    if rest := kills[_MOST_KILL_ROWS:]:
        remainder = f"{len(rest):,} more pairs account for {sum(count for _, count in rest):,.1f} kills a battle."
        parts.append(tag("p", remainder, class_="faint"))
    return [tag("h3", "Who killed whom"), *parts]


def _further_counts(outcomes: Outcomes, colors: Colors) -> list[Markup]:
    means = {count: each for count, each in outcomes.further_means.items() if any(each.values())}
    if not means:
        return []
    header = tag("tr", tag("th", "side"), [tag("th", _FURTHER_TITLES[count]) for count in means])
    rows = [
        tag("tr", tag("td", _side(side, colors)), [tag("td", f"{each[side]:,.1f}") for each in means.values()])
        for side in outcomes.sides
    ]
    table = tag("div", tag("table", header, rows, class_="points"), class_="scroll")
    return [tag("h3", "Also in each battle, on average"), table]


def _every_point(findings: Findings) -> Markup:
    header, rows = findings.table()
    lines = [tag("tr", [tag("th", cell) for cell in header]), *(tag("tr", [tag("td", c) for c in row]) for row in rows)]
    table = tag("div", tag("table", lines, class_="points"), class_="scroll")
    note = tag("p", "All but wins and draws are means. Every point has the same seeds.", class_="faint")
    folded = tag("details", tag("summary", f"Show all {len(rows):,} points"), table)
    return tag("section", tag("h2", "The figures"), table if len(rows) <= _MOST_OPEN_ROWS else folded, note)


def _sources(design: Design) -> Markup:
    """The scenario travels with the report, so that whoever gets it can film its battles."""
    subject = design.subject
    data, heightmap = subject.scenario.to_dict(), compiled_of(subject.scenario).sources.heightmap
    files = {}
    if heightmap:
        data["field"]["heightmap"] = PurePosixPath(data["field"]["heightmap"].replace("\\", "/")).name
        files[data["field"]["heightmap"]] = heightmap
    files = {UNSAVED_SCENARIO: tomli_w.dumps(data).encode(errors="replace")} | files
    links = [
        [" ", tag("a", name, href=data_address(content, "application/octet-stream"), download=name)]
        for name, content in files.items()
    ]
    advice = (
        "The commands need" if subject.name is None else "The scenario as it was swept, with its stat sheet merged in:"
    )
    changes = tag("p", f"Set for the whole sweep: {describe(subject.settings)}.") if subject.settings else None
    made = f"Made by warherd {__version__}. A seed gives the same battle on every device."
    led = ", ".join(
        f"{side} by {getattr(each, '__name__', type(each).__name__)}" for side, each in subject.commanders.items()
    )
    python = (
        tag("p", f"Commanded from Python: {printable(led)}. To film a battle, you need that `commander`.")
        if led
        else None
    )
    return tag("footer", changes, python, tag("p", advice, links), tag("p", made))


def _share_bar(outcomes: Outcomes) -> Markup:
    colors, teams = _legible(outcomes.point.team_colors), outcomes.point.teams
    shares = [(wins, colors[team]) for team, wins in outcomes.wins.items()] + [(outcomes.draws, "#c9ced6")]
    segments = [
        tag(
            "span",
            percent(count / outcomes.runs) if count > 0.07 * outcomes.runs else None,
            style=f"flex:{count};background:{color};color:{ink_on(color)}",
        )
        for count, color in shares
        if count
    ]
    rates = [
        tag("li", _dotted(team_text(team, teams[team]), colors[team]), f" wins {rate_text(wins, outcomes.runs)}")
        for team, wins in outcomes.wins.items()
    ]
    draws = tag("li", f"draws {percent(outcomes.draws / outcomes.runs)}") if outcomes.draws else None
    return tag("div", tag("div", segments, class_="shares"), tag("ul", rates, draws, class_="legend"))


def _figure(svg: str, caption: str) -> Markup:
    image = tag("img", src=data_address(svg.encode(), "image/svg+xml"), alt=caption)
    return tag("figure", tag("div", image, class_="scroll"), tag("figcaption", caption))


def _legend(colors: Colors) -> Markup:
    return tag("ul", [tag("li", _side(side, colors)) for side in colors], class_="legend")


def _side(side: str, colors: Colors) -> Markup:
    return _dotted(side, colors[side])


def _dotted(name: str, color: str) -> Markup:
    return tag("span", tag("i", style=f"background:{color}"), tag("bdi", name), class_="side")


def _legible(colors: Colors) -> Colors:
    return {name: legible(color) for name, color in colors.items()}


def _has_allies(design: Design) -> bool:
    return any(list(point.teams) != list(point.colors) for point in design.points)


def _with_members(teams: Colors, points: Sequence[Point]) -> Colors:
    """Each team's name with its sides, where those are the same at every point."""
    members = {team: {point.teams[team] for point in points if team in point.teams} for team in teams}
    return {team_text(team, *sides) if len(sides) == 1 else team: teams[team] for team, sides in members.items()}


def _bar(share: float, color: str) -> Markup:
    return tag("span", tag("span", style=f"width:{share:.1%};background:{color}"), class_="bar")
