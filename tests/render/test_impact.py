"""Thrown men, dust, mud, sparks and arrows; how a crowd carries itself; and how it looks from afar."""

import dataclasses

import numpy as np
import pytest
from render.pixels import centroid, changed, hue_mask, silhouette
from render.signpost import MARKER
from render.staging import block, frame, soldiers

import warherd as wh
from warherd._api.battle import fight_of
from warherd._render import Camera
from warherd._schema.enums import Presence, State
from warherd._schema.frame import BEAT, FRAME_HERD, LOOK, SHOT_DOWN, SOFTEST_THROW

BESIDE = Camera.orbit((0, 0, 2), 14, facing=90, pitch=3)
ABOVE = Camera.orbit((0, 0, 0), 60, facing=90, pitch=50)


def with_herds(shown, **columns):
    herds = FRAME_HERD.zeros(2)
    for name, values in columns.items():
        herds[name] = values
    return dataclasses.replace(shown, herds=herds)


def impacts(kind, device, ticks=160):
    """[tick, swordsman] of impacts, states and swings."""
    herds = [
        {"side": "a", "kind": kind, "count": 6, "at": [-25 if kind != "giant" else -8, 0]},
        {"side": "b", "kind": "swordsman", "count": 24, "at": [0, 0], "order": "hold"},
    ]
    kinds = {"archer": {"ranged": {"damage": 500, "hit_chance": 1, "interval": 1}}}
    rows = []
    with wh.Battle(wh.Scenario.from_dict({"herds": herds, "kinds": kinds}), device=device) as battle:
        for _ in range(ticks):
            battle.step()
            rows.append(fight_of(battle).frame().soldiers[6:].copy())
    rows = np.array(rows)
    return LOOK.read(rows["look"], "impact"), LOOK.read(rows["look"], "state"), BEAT.read(rows["beat"], "swing")


@pytest.mark.parametrize("kind", ["cavalry", "giant"])
def test_a_charge_or_a_giant_throws_men_and_each_throw_runs_its_course(kind):
    impact, _, swing = impacts(kind, "cpu")
    thrown = impact >= SOFTEST_THROW
    assert thrown.any(axis=0).sum() >= 3 and not (impact == SHOT_DOWN).any()
    goes_on = thrown[:-1] & (swing[:-1] < 55_000)
    assert thrown[1:][goes_on].all() and (swing[1:] > swing[:-1])[goes_on].all()
    assert thrown.sum(axis=0).max() < 100


def test_arrows_stay_in_the_dead_and_a_plain_blow_leaves_no_mark():
    impact, state, _ = impacts("archer", "cpu")
    assert (state[-1] == State.DEATH).any() and np.array_equal(impact, (state == State.DEATH) * SHOT_DOWN)
    assert not impacts("spearman", "cpu", 400)[0].any()


def test_both_engines_throw_the_same_men():
    assert np.array_equal(impacts("cavalry", "cpu", 90), impacts("cavalry", "gpu", 90))


@pytest.mark.parametrize("tier", ["mesh", "billboard"])
@pytest.mark.parametrize("state", [State.PAIN, State.DEATH])
def test_a_thrown_man_flies_and_lands_in_his_place(meadow, draw_as, tier, state):
    draw_as(meadow, tier, alone=True)

    def middle(**throw):
        return centroid(silhouette(meadow.picture(frame(soldiers((0, 0), state=state, age=99, **throw)), BESIDE)))

    still, start, top, end = middle(), *(middle(impact=5, swing=swing) for swing in (0, 0.35, 0.999))
    assert top[1] < still[1] - 1.2 * BESIDE.focal(meadow.size) / 14
    assert start == pytest.approx(still, abs=2) and end == pytest.approx(still, abs=2)


def test_sparks_fly_for_a_moment_and_arrows_stay(meadow, draw_as):
    def added(**men):
        shown = frame(soldiers(block((0, 0), 5, 1, 2), **men))
        flecked = meadow.picture(shown, BESIDE)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(meadow._armies._particles, "draw_near", lambda *_: None)
            return changed(flecked, meadow.picture(shown, BESIDE)).sum()

    assert added(state=State.PAIN, age=3) > 10 and added(state=State.PAIN, age=9) == 0
    assert added(state=State.DEATH, age=60_000, impact=SHOT_DOWN) > 100 and added(state=State.DEATH, age=200) == 0


def test_runners_raise_dust_which_settles_when_they_stand(meadow, monkeypatch):
    def dusty(state, age):
        shown = frame(soldiers(block((0, 0), 60, 60, 0.6), state=state, age=age), tick=1000)
        picture = meadow.picture(shown, ABOVE)
        with monkeypatch.context() as patch:
            patch.setattr(meadow._armies._particles, "draw_dust", lambda *_: None)
            return changed(picture, meadow.picture(shown, ABOVE), 4).mean()

    assert dusty(State.RUN, 50) > 0.03 and dusty(State.IDLE, 5) > 0.02 and dusty(State.IDLE, 100) == 0


def test_mud_grows_under_the_dead_and_nowhere_else(meadow, monkeypatch):
    def muddy(age):
        shown = frame(soldiers(block((10, 0), 8, 8, 1.5), state=State.DEATH, age=age), tick=9000)
        picture = meadow.picture(shown, ABOVE)
        with monkeypatch.context() as patch:
            patch.setattr(meadow._armies._marks, "draw_mud", lambda *_: None)
            return changed(picture, meadow.picture(shown, ABOVE))

    assert muddy(1).sum() == 0 and muddy(30).sum() < muddy(8000).sum() > 800
    corners = np.array([ABOVE.project((x, y, 0), meadow.size)[:2] for x in (0, 20) for y in (-10, 10)])
    pixels = np.argwhere(muddy(8000))[:, ::-1]
    assert (pixels >= corners.min(axis=0)).all() and (pixels <= corners.max(axis=0)).all()


def test_mud_stains_no_feet(meadow, draw_as, monkeypatch):
    draw_as(meadow, "mesh", alone=True)
    monkeypatch.delattr(meadow._armies, "draw_mud", raising=False)
    shown = frame(soldiers(block((0, 0), 4, 4), state=State.DEATH, age=900), tick=9000)
    muddied = meadow.picture(shown, BESIDE)
    monkeypatch.setattr(meadow._armies._marks, "draw_mud", lambda _: None)
    assert changed(muddied, meadow.picture(shown, BESIDE)).sum() < 0.01 * silhouette(muddied).sum()


def test_a_frame_owes_nothing_to_those_drawn_before(meadow):
    def fight(tick):
        states = np.random.default_rng(tick).integers(0, 5, 1600)
        return with_herds(frame(soldiers(block((0, 0), 40, 40), state=states, age=40), tick=tick), alive=9, fighting=9)

    first, _, again = (meadow.picture(fight(tick), ABOVE) for tick in (300, 900, 300))
    assert np.array_equal(first, again)


def test_men_are_restless_behind_a_fight_and_cheer_once_it_is_won(meadow, draw_as):
    draw_as(meadow, "mesh", alone=True)
    ours = soldiers(np.resize(block((0, 0), 7, 1, 2), (10_000, 2)), facing=270, age=99, presence=np.arange(10_000) < 7)

    def picture(enemy=Presence.FLED, **herds):
        return meadow.picture(with_herds(frame(ours, soldiers((50, 50), herd=1, presence=enemy)), **herds), BESIDE)

    calm = picture(alive=7)
    assert changed(calm, picture(alive=7, fighting=3)).sum() > 300
    cheering = picture(alive=(7, 0))
    assert changed(hue_mask(calm, MARKER)[..., None], hue_mask(cheering, MARKER)[..., None], 0).sum() > 50
    assert np.array_equal(cheering, picture(alive=7, routing=(0, 1)))
    assert np.array_equal(calm, picture(Presence.WAITING, alive=(7, 0)))


def test_routers_run_otherwise_than_those_who_march(meadow, draw_as):
    draw_as(meadow, "mesh", alone=True)
    marching, fleeing = (
        silhouette(meadow.picture(frame(soldiers((0, 0), state=State.RUN, routing=routing)), BESIDE))
        for routing in (0, 1)
    )
    top = np.flatnonzero(marching.any(axis=1))[0]
    assert centroid(fleeing[top : top + 8])[0] > centroid(marching[top : top + 8])[0] + 2


@pytest.mark.parametrize("distance", [330, 420, 700])
def test_far_ranks_make_no_moire_and_no_straight_edge(meadow, draw_as, distance):
    draw_as(meadow, alone=True)
    camera = Camera.orbit((0, 0, 0), distance, facing=90, pitch=89)
    picture = meadow.picture(frame(soldiers(block((0, 0), 100, 100, 1.2))), camera)[..., :3].sum(axis=-1)
    half = int(50 * camera.focal(meadow.size) / distance)
    inside = picture[120 - half : 120 + half, 160 - half : 160 + half].astype(float)
    power = np.abs(np.fft.rfft2(inside - inside.mean())) ** 2
    assert power.max() < 0.02 * power.sum()
    edge = (picture[120 - half : 120 + half] > 0.5 * inside.mean()).argmax(axis=1)
    assert np.ptp(edge) >= 2


def test_a_banner_keeps_its_scale_from_afar(meadow):
    meadow.picture(frame(soldiers(block((0, 0), 100, 100))), Camera.orbit((0, 0, 0), 3000, facing=90, pitch=30))
    banners = meadow._armies._banners
    scales = meadow.gpu.read(banners.resources["banners"], np.float32, 8 * banners.count)[3::8]
    assert 10 < np.count_nonzero(scales) < 20 and scales.max() < 2
