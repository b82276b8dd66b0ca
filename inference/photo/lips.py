"""Finds the lips' borders and their line of contact in a photo. The landmark network gives everyone average lips."""

from dataclasses import replace

import numpy as np

from .. import landmark_ids as ids
from ..asset import Floats
from ..template import load_template
from .edges import STEPS, Edge, Picture, best_steps
from .fit_solver import Pose
from .geometry import Array, points_on

_REACH = 0.0035  # metres
_CLOSED, _CLEAR_OF_THE_TEETH = 0.002, 0.0005
_EMPHASIS = np.array([0.45, 2.0, 1.3])  # of L*, a* and b*: shadows cross the lips, and their hue does not
_INNER = slice(1, -1)  # without the corners


def lip_edges(picture: Picture, surface: Floats, pose: Pose, landmarks: Floats) -> list[Edge]:
    """The line of contact is sought only if the `landmarks` say that the mouth is closed."""
    template = load_template()
    corners, weights = template.landmark_vertices.astype(np.int64), template.landmark_weights
    points = points_on(surface, corners, weights)
    places, up = pose.project(points)[:, :2], pose.rotation[:2, 2] / np.linalg.norm(pose.rotation[:2, 2])
    rings = [np.array(lip)[[0, -1], _INNER].tolist() for lip in (ids.UPPER_LIP, ids.LOWER_LIP)]

    def edge(ring: list[int], at: Array, outward: Array, clarity: Array) -> Edge:
        steps, clear = best_steps(clarity, np.full(len(ring) - 1, 4))
        return Edge(corners[ring], weights[ring], outward, at + outward * (pose.scale * _REACH * steps[:, None]), clear)

    edges = []
    for (border, contact), side in zip(rings, (1, -1), strict=True):
        outward = np.tile(side * up, (len(border), 1))
        profiles = picture.profiles(places[border], outward, _REACH) * _EMPHASIS
        lip = picture.profiles((places[border] + places[contact]) / 2, outward, 0.001)[2:-2].mean((0, 1)) * _EMPHASIS
        to_skin = np.median(profiles[:, -1], 0) - lip
        leaving = np.gradient(profiles @ to_skin / (np.linalg.norm(to_skin) + 4), 1000 * _REACH * STEPS, axis=1).clip(0)
        edges.append(replace(edge(border, places[border], outward, leaving / (leaving + 4)), holds_texture=False))

    upper, lower = (contact for _, contact in rings)
    if ((landmarks[upper, :2] - landmarks[lower, :2]) @ up)[2:-2].mean() < _CLOSED * pose.scale:
        between, outward = (places[upper] + places[lower]) / 2, np.tile(up, (len(upper), 1))
        lightness = picture.profiles(between, outward, _REACH)[..., 0]
        padded = np.pad(lightness, ((0, 0), (7, 7)), "edge")
        valley = ((padded[:, :-14] + padded[:, 14:]) / 2 - lightness).clip(0) * 50 / (lightness.mean() + 5)
        edges += [edge(ring, between, outward, valley / (valley + 6)) for ring in (upper, lower)]
    else:  # teeth against lips are what the network sees best, and a fit that lags would put them on the skin
        for ring, side in (upper, 1), (lower, -1):
            outward = np.tile(side * up, (len(ring), 1))
            at = landmarks[ring, :2] + outward * (_CLEAR_OF_THE_TEETH * pose.scale)
            edges.append(Edge(corners[ring], weights[ring], outward, at, np.ones(len(ring)), moves_shape=False))
    return edges
