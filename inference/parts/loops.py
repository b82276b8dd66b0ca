"""The skin's edge loops around the eyes and the mouth, found from a few base-mesh vertex numbers."""

import functools
from dataclasses import dataclass

import numpy as np

from ..asset import Ints
from ..template import load_template

# The left eye's loop that touches the ball, from the inner corner over the upper lid and back.
_EYE_LOOP = [
    *(7769, 7768, 7772, 7767, 7766, 7765, 7748, 7747, 7749, 7750, 7751, 7752, 7753, 7754),
    *(7755, 7756, 11716, 7757, 7758, 7759, 7760, 7761, 7762, 7763, 11717, 7764, 7771, 7770),
]
_ON_LID_MARGIN, _IN_POUCH = 13352, 7774  # one vertex of the loop on either side of it
# The left half of the loop where the lips meet, from the middle of the upper lip to that of the lower.
_LIP_LOOP = [
    *(474, 7229, 7228, 7227, 7226, 11964, 7225, 7179, 7178, 7193),
    *(10400, 7191, 7192, 10375, 7204, 7197, 7230, 7236, 7242, 493),
]
_ON_LIP, _IN_MOUTH = 468, 520

EYE_COLUMNS = len(_EYE_LOOP)
LIP_CORNER = 12  # the column of the left corner of the mouth; that of the right is -12
LID_ROWS, POUCH_ROWS = 9, 12
LIP_ROWS, CAVITY_ROWS = 8, 12


@dataclass(frozen=True)
class Opening:
    """Template vertex numbers. A row is an edge loop; a column runs across the loops."""

    outside: Ints  # (..., rows, columns), from the edge of the opening outward over the face
    inside: Ints  # (..., rows, columns), on from there to the closed end inside the head


@functools.cache
def eye_loops() -> Opening:
    """Both eyes, the left first. `outside` starts at the lid margin and `inside` at the loop on the ball."""
    template = load_template()
    loop = template.vertices_of(_EYE_LOOP)
    outside = _walk(loop, _ON_LID_MARGIN, LID_ROWS + 1)[1:]
    inside = _walk(loop, _IN_POUCH, POUCH_ROWS)
    return Opening(*(np.stack([left, template.mirror[left]]) for left in (outside, inside)))


@functools.cache
def mouth_loops() -> Opening:
    """`outside` starts where the lips meet."""
    template = load_template()
    left = template.vertices_of(_LIP_LOOP)
    loop = np.concatenate([left, template.mirror[left[-2:0:-1]]])
    inside = _walk(loop, _IN_MOUTH, CAVITY_ROWS + 1)[1:]
    return Opening(_walk(loop, _ON_LIP, LIP_ROWS), inside)


def _walk(loop: Ints, toward: int, count: int) -> Ints:
    """`count` loops, starting with `loop` and stepping to the side of base-mesh vertex `toward`."""
    template = load_template()
    faces = template.topology.faces
    # Each directed edge belongs to one quad, whose next corner is the step across that quad.
    size = len(template.mean)
    edges = (faces.astype(np.int64) * size + np.roll(faces, -1, axis=1)).ravel()
    order = np.argsort(edges)
    edges, across = edges[order], np.roll(faces, -2, axis=1).ravel()[order]

    def step(row: Ints, side: int) -> Ints:
        return across[np.searchsorted(edges, np.roll(row, side).astype(np.int64) * size + row)]

    side = 1 if template.vertices_of([toward])[0] in step(loop, 1) else -1
    rows = [loop]
    while len(rows) < count:
        rows.append(step(rows[-1], side))
    return np.stack(rows)
