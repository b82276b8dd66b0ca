"""How the colour of ears and neck varies within them, fitted to the MakeHuman skins."""

from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from .. import makehuman
from ..head import topology
from ..mesh import Array
from .surface import Surface


def colour_pattern(data: Path, surface: Surface, regions: list[Array]) -> Array:
    """(n, 3) the skins' median logarithm of sRGB over its mean in each region (n,), and 0 outside those.

    The regions' own means are left out: the skins' faces are painted redder than their bodies, and that
    step would show as a border.
    """
    vertices, groups, corners = makehuman.base_mesh()
    vertex_uv = np.zeros((len(vertices), 2))
    vertex_uv[groups["body"]] = makehuman.base_uv()[corners]
    head = topology.cut_head()
    u, v = vertex_uv[head.base_index].T
    ratios = []
    for path in sorted((data / "scans/makehuman_skins").glob("*.jpg")):
        skin = np.log(cv2.GaussianBlur(cv2.imread(str(path)), (0, 0), 2)[..., ::-1] + 1.0)
        place = [(1 - v) * len(skin), u * len(skin)]
        colours = np.stack([ndimage.map_coordinates(skin[..., c], place, order=1) for c in range(3)], 1)
        colours = surface.subdivide @ ((colours + colours[head.mirror]) / 2)
        ratios.append(np.sum([(colours - np.average(colours, 0, mask)) * mask[:, None] for mask in regions], 0))
    return surface.smoothed(np.median(ratios, 0), 6)
