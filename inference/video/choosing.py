"""Which frames stand for a clip, and a picture of why."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ..asset import Bytes
from ..photo.geometry import Array
from .units import Reading

CLUSTERS = 20
_TURNED = np.radians([15, 45])  # a view that adds to the frontal one
_CALM = 1.0  # the sum of its units
_PLOT, _THUMBNAIL, _COLUMNS = 640, 128, 4


@dataclass(frozen=True)
class Choice:
    """Places in a track."""

    cluster_of: np.ndarray  # (frames,)
    typical: list[int]  # the frame nearest to each cluster's centre, in the order of time
    neutral: int
    for_the_head: list[int]  # the neutral one, and calm ones that are turned either way


def chosen(reading: Reading) -> Choice:
    units, neutral = reading.units.astype(np.float32), int(reading.rest.argmin())
    count = min(CLUSTERS, len(np.unique(units, axis=0)))
    cv2.setRNGSeed(0)
    stop = cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_MAX_ITER, 100, 1e-5
    centres = cv2.kmeans(units, count, None, stop, 8, cv2.KMEANS_PP_CENTERS)[2] if count > 1 else units[:1]  # type: ignore[call-overload]
    distances = np.linalg.norm(units[:, None] - centres, axis=2)
    members = distances.argmin(1)
    typical = {int(np.where(members == k, distances[:, k], np.inf).argmin()): k for k in np.unique(members)}
    rank = np.zeros(count, int)
    rank[[typical[frame] for frame in sorted(typical)]] = range(len(typical))
    activation, turned = units.sum(1), []
    for yaw in reading.turns[:, 0], -reading.turns[:, 0]:
        calm = np.where((yaw > _TURNED[0]) & (yaw < _TURNED[1]), activation, np.inf)
        turned += [int(calm.argmin())] * bool(calm.min() < _CALM and calm.argmin() != neutral)
    return Choice(rank[members], sorted(typical), neutral, [neutral, *turned])


def cluster_plot(units: Array, choice: Choice, faces: Sequence[Bytes]) -> Bytes:
    """sRGB: the frames on the units' first two principal components, beside each cluster's own face."""
    centred = units - units.mean(0)
    flat = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    places = np.rint(40 + (_PLOT - 90) * (flat - flat.min(0)) / (np.ptp(flat, axis=0) + 1e-9)).astype(int).tolist()
    shades = [[(k * 63 % 180, 230 - 70 * (k % 2), 170 + 50 * (k % 3 == 0)) for k in range(CLUSTERS)]]
    colours = cv2.cvtColor(np.array(shades, np.uint8), cv2.COLOR_HSV2RGB)[0].tolist()
    plot = np.full((_PLOT, _PLOT + _COLUMNS * _THUMBNAIL, 3), 255, np.uint8)

    def write(text: str, x: int, y: int, colour: Sequence[int] = (0, 0, 0)) -> None:
        cv2.putText(plot, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA)

    for place, cluster in zip(places, choice.cluster_of, strict=True):
        cv2.circle(plot, place, 3, colours[cluster], -1, cv2.LINE_AA)
    for cluster, (frame, face) in enumerate(zip(choice.typical, faces, strict=True)):
        cv2.circle(plot, places[frame], 6, (0, 0, 0), 1, cv2.LINE_AA)
        write(str(cluster + 1), places[frame][0] + 8, places[frame][1] - 4)
        x, y = _PLOT + _THUMBNAIL * (cluster % _COLUMNS), _THUMBNAIL * (cluster // _COLUMNS)
        plot[y : y + _THUMBNAIL, x : x + _THUMBNAIL] = cv2.resize(face, (_THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA)
        plot[y : y + 18, x : x + 26] = colours[cluster]
        write(str(cluster + 1), x + 4, y + 14, (255, 255, 255))
    cv2.drawMarker(plot, places[choice.neutral], (0, 0, 0), cv2.MARKER_TILTED_CROSS, 14, 2, cv2.LINE_AA)
    write("Action units on their first two principal components. X is the neutral frame.", 12, _PLOT - 14)
    return plot
