"""Registration of the template to the ICT FaceKit scan model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.interpolate import RBFInterpolator
from scipy.sparse.linalg import splu
from scipy.spatial import cKDTree

from .. import mesh
from ..mesh import Array
from .topology import Head

_SKIN_VERTICES = 11248
_TO_OUR_AXES = 0.01 * np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])

# Base-mesh vertex -> scan vertex, on one side; model-labelled from renders of both meshes.
_PAIRS = {
    **{6850: 3742, 6838: 3751, 6790: 3756, 6805: 3721, 6820: 3725, 6831: 3732},  # lid rim
    **{455: 0, 7215: 4275, 7170: 6200, 7185: 6213, 7166: 6346, 7235: 6461, 492: 5518},  # lip border
    **{474: 5533, 7226: 6216, 7178: 6207, 7236: 6470, 493: 5517},  # lip contact
    **{133: 978, 5054: 4857, 343: 1147, 11669: 5312, 724: 7, 5171: 962, 791: 1850, 1522: 9051},  # nose, chin, neck
    **{5435: 7591, 5441: 7584, 5420: 7849, 5469: 7990, 5607: 7599},  # ear
    **{5610: 7822, 5646: 7680, 5639: 7760, 5540: 7642, 5599: 7544},
}


@dataclass(frozen=True)
class Registration:
    mean: Array  # (N, 3)
    modes: Array  # (100, N, 3) for standard normal coefficients
    error: Array  # metres from the scan mean, for each matched point of the subdivided surface


def register(head: Head, data: Path) -> Registration:
    """Non-rigid ICP of the subdivided template onto the scans' mean, then each mode by the same matches.

    The scan model is linear and its heads share their vertices, so this registers every head that it can sample.
    """
    with np.load(data / "scans/ict/model.npz") as model:
        scan = model["neutral"][:_SKIN_VERTICES] @ _TO_OUR_AXES
        scan_modes = model["identity"][:, :_SKIN_VERTICES].astype(float) @ _TO_OUR_AXES
        triangles = mesh.triangulate(model["faces"][model["faces"].max(1) < _SKIN_VERTICES].astype(np.int64))
    ours, theirs = head.vertex(list(_PAIRS)), np.array(list(_PAIRS.values()))
    theirs = np.r_[theirs, cKDTree(scan).query(scan[theirs] * [-1, 1, 1])[1]]
    ours, first = np.unique(np.r_[ours, head.mirror[ours]], return_index=True)
    theirs = theirs[first]

    subdivide, fine_quads = mesh.catmull_clark(head.faces, head.count)
    fine_triangles = mesh.triangulate(fine_quads)
    outer = np.setdiff1d(fine_quads, fine_quads[np.repeat(head.island > 0, 4)])
    surface, pins = subdivide[outer], subdivide[ours]
    matrix, shift = mesh.similarity(pins @ head.rest, scan[theirs])
    rest = head.rest @ matrix + shift
    start = rest + RBFInterpolator(pins @ rest, scan[theirs] - pins @ rest, kernel="linear", smoothing=2e-3)(rest)
    bending, stretching = _stiffness(head)
    rim = cKDTree(scan[mesh.boundary(triangles)])

    vertices = start
    for stiffness in np.geomspace(300, 0.25, 16):
        points = surface @ vertices
        normals = mesh.vertex_normals(subdivide @ vertices, fine_triangles)[outer]
        matches = mesh.picker(*mesh.closest_on_surface(points, scan, triangles, normals), len(scan))
        goal, goal_normals = matches @ scan, matches @ mesh.vertex_normals(scan, triangles)
        # Where the scan has no skin, as inside the lids and lips, the nearest point is its rim or faces elsewhere.
        trust = ((normals * goal_normals).sum(1) > 0.5) * (rim.query(goal)[0] > 0.001)
        weight = sparse.diags_array(1.0 * trust)
        pin_weight = 3 + 3 * stiffness
        data_term = surface.T @ weight @ surface + pin_weight * pins.T @ pins
        solve = splu((data_term + stiffness * (bending + 0.03 * stretching)).tocsc()).solve
        pull = surface.T @ weight @ goal + pin_weight * pins.T @ scan[theirs] - data_term @ start
        vertices = head.symmetric(start + solve(pull))

    solve = splu((data_term + 0.6 * bending + 0.15 * stretching).tocsc()).solve
    modes = [solve(surface.T @ weight @ matches @ mode + pin_weight * pins.T @ mode[theirs]) for mode in scan_modes]
    error = np.abs(((surface @ vertices - goal) * goal_normals).sum(1))[trust]
    # Bending alone would swing the cavities out through the cheeks; they take the mean motion of their rims instead.
    cavities = np.setdiff1d(head.faces, head.outer_faces)
    vertices = rest + mesh.fill_in(head.faces, cavities, (vertices - rest)[None])[0]
    return Registration(vertices, mesh.fill_in(head.faces, cavities, np.array(modes)), error)


def _stiffness(head: Head) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Quadratic forms that penalise the bending and the stretching of a field of offsets."""
    rough, links = mesh.laplacian(head.faces, head.count), mesh.adjacency(head.faces, head.count)
    return rough.T @ rough, sparse.diags_array(links.sum(1)) - links
