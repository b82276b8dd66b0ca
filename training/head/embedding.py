"""Where MediaPipe's 468 landmarks lie on the template."""

import numpy as np
from scipy.interpolate import RBFInterpolator

from ...inference import landmark_ids as ids
from .. import mesh
from ..mesh import Array, Index
from . import topology
from .topology import Head

_LIP_RINGS = (topology.LIP_BORDER, (467, 7223), (468, 7224), topology.LIP_CONTACT)
_POINTS = {ids.NASION: 132, ids.NOSE_TIP: 294, ids.SUBNASALE: 317, ids.LEFT_ALA: 11669, ids.CHIN: 5296}
_DEPTH_TRUST = 0.3  # the network's depth is a guess beside its x and y


def embed_landmarks(head: Head, vertices: Array, mean_face: Array, twins: Index) -> tuple[Index, Array]:
    """Corners (468, 3) and weights (468, 3).

    Lid and lip landmarks go onto their edge loops. The others follow a warp of `mean_face` (468, 3; picture
    axes), the landmarks' mean over the portraits, onto those anchors. `twins` mirrors the landmarks.
    """
    face = mean_face[:, [0, 2, 1]] * [1, 1, -1]
    corners, weights = np.zeros((len(face), 3), dtype=np.int64), np.zeros((len(face), 3))
    arcs: list[tuple[tuple[int, ...], Index]] = []
    arcs += zip((ids.LEFT_UPPER_LID, ids.LEFT_LOWER_LID), topology.lid_arcs(head), strict=True)
    for upper, lower, ring in zip(ids.UPPER_LIP, ids.LOWER_LIP, _LIP_RINGS, strict=True):
        arcs += zip((upper, lower), topology.lip_arcs(head, ring), strict=True)
    for numbers, arc in arcs:
        rows = list(numbers)
        length = np.r_[0, np.linalg.norm(np.diff(face[rows][:, [0, 2]], axis=0), axis=1).cumsum()]
        pairs, weights[rows, :2] = topology.along(arc, vertices[:, [0, 2]], length / length[-1])
        corners[rows] = pairs[:, [0, 1, 1]]
    corners[list(_POINTS)], weights[list(_POINTS), 0] = head.vertex(list(_POINTS.values()))[:, None], 1
    left = np.flatnonzero(face[:, 0] > face[twins, 0])

    def mirror_left() -> None:
        corners[twins[left]], weights[twins[left]] = head.mirror[corners[left]], weights[left]

    mirror_left()
    anchored = weights.any(1)
    anchors = (mesh.picker(corners, weights, head.count) @ vertices)[anchored]
    matrix, shift = mesh.similarity(face[anchored], anchors)
    face = face @ matrix + shift
    # The anchors' pull fades with distance, so brows and outline keep the portraits' proportions.
    warp = RBFInterpolator(
        face[anchored], anchors - face[anchored], kernel="gaussian", epsilon=1 / 0.014, smoothing=0.05, degree=-1
    )
    face += warp(face)

    squash = np.array([1, _DEPTH_TRUST, 1])
    visible = _face_triangles(head, vertices)
    nearest = mesh.closest_on_surface(face[~anchored] * squash, vertices * squash, visible)
    corners[~anchored], weights[~anchored] = nearest
    mirror_left()
    return corners, weights


def _face_triangles(head: Head, vertices: Array) -> Index:
    """The skin that a frontal picture shows, less the ears and the neck."""
    triangles = mesh.triangulate(head.outer_faces)
    facing = mesh.vertex_normals(vertices, triangles)[triangles].mean(1)[:, 1] < 0.1
    from_nose = vertices[triangles].mean(1) - vertices[head.vertex(topology.NOSE_TIP)]
    return triangles[facing & (from_nose[:, 1] < 0.11) & (from_nose[:, 2] > -0.1 + 0.35 * from_nose[:, 1])]
