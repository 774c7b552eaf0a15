"""Shots from above the men's heads: of the armies, and of a wall. There is always one to be had."""

from itertools import product

import numpy as np

from warherd._film.camera_path import CHEST_HEIGHT, ZOOM, forward_of
from warherd._film.cinema.crowd import MAN, Crowd
from warherd._film.cinema.shot import Dolly, Shot, filled, fov_for, in_picture, travel_of
from warherd._film.cinema.sight import hidden_by_land
from warherd._film.cinema.stage import Stage
from warherd._render.noise import Floats

_FOV = 40.0
_NEAREST = 12.0
_FARTHEST = 190.0  # from further off, men are specks and a host is a map
_ANGLES = 25, 45, 65, 80, 100, 115, 135, 155
_PITCHES = 11, 16, 26  # at the first, the skyline is well inside the picture
_WALL_ANGLES, _WALL_PITCHES = (15, 28, 42, -15, -35), (11, 18, 30)


def of_armies(
    nearness: float, dolly: Dolly, herd: int, spot: Floats, crowd: Crowd, stage: Stage, tallest: float
) -> Shot:
    """Over a spot that matters to a herd. At a `nearness` of 1 all are seen, unless they are too many."""
    site, herds = stage.site, stage.herds
    foe = stage.foe_of(herd, spot)
    toward = complex(herds["x"][foe] - herds["x"][herd], herds["y"][foe] - herds["y"][herd])
    faces = np.exp(1j * herds["heading"][herd]) * (herds["routing"][herd] == 0)
    heading = float(np.angle(toward / max(abs(toward), 1e-6) + 2 * faces, deg=True))
    whole = site.framing(stage.lookahead.steadfast[stage.lookahead.nearest(stage.slot.middle)], heading + 60, 15)
    reach = min(np.exp(whole[ZOOM]), _FARTHEST)
    distance = max(min(nearness * reach, site.clear_distance), _NEAREST, 3 * tallest)
    inward = whole[:2] - spot
    inward *= min(1, 0.25 * distance / max(float(np.linalg.norm(inward)), 1e-6))

    # From over a vast host's own rear, it fills the picture.
    back = -distance * forward_of(np.array(heading), np.zeros(()))[:2]
    shifts = [0 * back, inward, *([back, 2 * back] if np.exp(whole[ZOOM]) > 4 * _FARTHEST else [])]
    shift, angles, pitches = np.array(list(product(range(len(shifts)), _ANGLES, _PITCHES))).T
    places = spot + np.array(shifts)[shift]
    targets = np.column_stack([places, site.ground.height(*places.T) + CHEST_HEIGHT])
    facings = heading + stage.way_of(herd, spot) * angles
    shots, costs = _tried("wide", targets, facings, pitches, distance, dolly, crowd, stage, tallest)
    eyes = np.array([shot.eye for shot in shots])
    seen = in_picture(crowd.host, eyes, targets, shots[0].fov, site.size)
    seen[seen[..., 2] > 2 * site.clear_distance] = 2
    is_ours = site.scenery.herd_teams[crowd.host_herds] == site.scenery.herd_teams[herd]
    # Both sides should be there, and between them fill the picture.
    merits = sum(np.sqrt(filled(seen[:, men])) for men in (is_ours, ~is_ours)) * 3 + 2 * filled(seen)
    merits += (np.abs(seen[..., :2]) < 1).all(axis=-1).sum(axis=1) / max(len(is_ours), 1)
    heart = np.array([[*spot, site.castle.works.level(*spot) + MAN]])
    own = in_picture(heart, eyes, targets, shots[0].fov, site.size)
    costs += 1.5 * hidden_by_land(site, eyes, heart, stage.fallen)
    for earlier in [shot for shot in stage.earlier if shot.topic == "wide"][-2:]:
        turns = np.angle(((targets - eyes) @ (1, 1j, 0)) / ((earlier.target - earlier.eye) @ (1, 1j, 0)), deg=True)
        costs += 0.8 * np.exp(-((turns / 30) ** 2))
    costs += 4 * (np.abs(own[:, 0, :2]).max(axis=1) - 0.5).clip(0)
    return shots[int((merits - costs - 0.1 * pitches).argmax())]


def of_wall(topic: str, spot: tuple[float, float], dolly: Dolly, crowd: Crowd, stage: Stage, tallest: float) -> Shot:
    """From outside, from its foot to the heads of those on it."""
    site = stage.site
    face, herds = site.castle.face_near(spot), stage.herds
    outside = face.spot - 40 * forward_of(np.array(face.facing), np.zeros(()))[:2]
    apart = np.hypot(herds["x"] - outside[0], herds["y"] - outside[1]) + 1e5 * (herds["alive"] == 0)
    besieger = int((apart + 100 * herds["lift"]).argmin())
    angles, pitches = np.array(list(product(_WALL_ANGLES, _WALL_PITCHES))).T
    targets = np.tile([*face.spot, site.ground.height(*face.spot) + 0.55 * face.height], (len(angles), 1))
    facings = face.facing + stage.way_of(besieger, np.array(spot)) * angles
    distance = (24 if topic == "breach" else 18) * max(face.height / 6, 0.8)
    shots, costs = _tried(topic, targets, facings, pitches, distance, dolly, crowd, stage, min(tallest, 4))
    return shots[int((costs + 0.04 * pitches + 2 * (angles < 0) + 0.01 * np.abs(angles - 28)).argmin())]


def _tried(
    topic: str,
    targets: Floats,
    facings: Floats,
    pitches: Floats,
    distance: float,
    dolly: Dolly,
    crowd: Crowd,
    stage: Stage,
    tallest: float,
) -> tuple[list[Shot], Floats]:
    """Each view, raised until it is clear all through its move; and a cost for that, for banners and for the light."""
    site, forward, fov = stage.site, forward_of(facings, pitches), fov_for(_FOV, stage.site.size)
    eyes, travel = targets - distance * forward, travel_of(dolly, forward, distance)
    path = eyes + travel * stage.slot.length * np.linspace(-0.5, 0.5, 3)[:, None, None]
    lifts = site.lift(path.reshape(-1, 3), np.tile(targets, (3, 1)), stage.fallen).reshape(3, -1)
    over_men = site.ground.height(path[..., 0], path[..., 1]) + tallest + 1 - path[..., 2]
    lift = np.maximum(lifts, over_men).max(axis=0)
    eyes[:, 2] += lift

    trees = stage.trees_near(eyes, 30)
    tops = np.vstack([crowd.banners[len(crowd.banners) // 2] + (0, 0, 4.5), trees[:, :3] + trees[:, 3:] * (0, 0, 0.8)])
    seen = in_picture(tops, eyes, targets, fov, site.size)
    looming = (10 / seen[..., 2].clip(5)) ** 2 * (np.abs(seen[..., :2]) < 1.2).all(axis=-1)
    looming += 4 * (
        np.linalg.norm(tops - eyes[:, None], axis=-1) < 4 + np.linalg.norm(travel[0]) * stage.slot.length / 2
    )
    costs = 6 * lift / distance + looming.max(axis=1, initial=0) + 0.25 * site.against_light(facings)
    costs += 4 * stage.jumps_to(path[0] + lift[:, None] * (0, 0, 1), targets, fov)
    return [Shot(topic, stage.slot, *view[:2], fov, view[2]) for view in zip(eyes, targets, travel, strict=True)], costs
