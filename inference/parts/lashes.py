"""Eyelashes: tapered three-sided strands, groomed once and rooted in each head's lid margins. Millimetres."""

import functools
from dataclasses import dataclass

import numpy as np

from ..asset import Floats, Topology
from ..recipe import Recipe
from .lids import Eyes
from .loops import EYE_COLUMNS, LID_ROWS
from .meshing import MM, Array, clamp, grid, loop_spline, smoothstep, uv_grid
from .traits import traits

_ALONG = np.array([0.0, 0.3, 0.56, 0.8, 1.0])  # the strand's rings, from root to tip
_TAPER = np.array([1.0, 1.0, 0.82, 0.52, 0.12])
_SIDES = 3
PER_STRAND = len(_ALONG) * _SIDES
_ROOT_ROWS = slice(1, 4)  # of the lid: the front edge of its margin


@dataclass(frozen=True)
class _Lid:
    count: int
    columns: tuple[float, ...]  # stops from the inner corner to the outer, with equally many lashes between them
    length: tuple[float, ...]  # at those stops
    radius: float
    away: int  # the sign of Z away from the opening
    launch: float  # radians away from the opening at the root
    curl: float  # radians by which it turns away, from root to tip
    clumps: int


_UPPER = _Lid(108, (3.9, 5.2, 6.1, 7.0, 7.9, 9.1, 12.0), (3.6, 5.8, 7.2, 7.8, 8.0, 7.8, 6.0), 0.078, 1, -0.3, 1.3, 26)
_LOWER = _Lid(42, (22.9, 21.7, 20.7, 19.7, 18.4, 15.5), (2.4, 3.8, 4.6, 5.2, 5.2, 4.0), 0.046, -1, 0.35, 0.6, 15)
UPPER_STRANDS = _UPPER.count
STRANDS = _UPPER.count + _LOWER.count  # on each eye, the upper ones first


@dataclass(frozen=True)
class _Groom:
    roots: Floats  # (2, strands, rows * columns) weights of the lid's vertices
    shapes: Floats  # (4, vertices * 3) metres from the root: strand, thickness, more curl, more droop
    copies: Floats  # (3, PER_STRAND * 3) gives a root to each vertex of its strand
    rank: Array  # (2 * strands,) 0 to 1: the lashes that a sparse lid lacks have the highest


def fit_lashes(eyes: Eyes, recipe: Recipe) -> Floats:
    groom, person = _groom(), traits(recipe.shape_seed)
    feminine, old = 1 - recipe.gender, max(recipe.age - 30, 0) / 50
    length = (0.9 + 0.2 * feminine) * (1 - 0.2 * old) * (1 + 0.1 * person.lash_length)
    thickness = (0.95 + 0.2 * feminine) * (1 - 0.2 * old)
    curl = 0.25 * feminine - 0.2 * old + 0.2 * person.lash_curl - 0.12
    fullness = 0.92 + 0.16 * feminine - 0.34 * old
    weights = np.array([length, thickness, length * curl, length * _overhang(eyes)], np.float32)
    # A lash that is shed shrinks into its follicle, so every head has the same vertices.
    grown = clamp((fullness - groom.rank) * 12, 0.01, 1.0)
    strands = np.einsum("k,kn->n", weights, groom.shapes).reshape(len(grown), -1)
    strands *= grown[:, None]
    strands += lash_roots(eyes) @ groom.copies
    return strands.reshape(-1, 3)


def lash_roots(eyes: Eyes) -> Floats:
    """(2 * STRANDS, 3) metres."""
    return (_groom().roots @ eyes.in_head(eyes.lids[:, _ROOT_ROWS].reshape(2, -1, 3))).reshape(-1, 3)


@functools.cache
def lash_topology() -> Topology:
    """V runs from root to tip; U is each strand's own, from the darkest lash to the lightest."""
    strand = grid(uv_grid(np.linspace(0, 0.01, _SIDES + 1), _ALONG), wrap=True)
    count = 2 * STRANDS
    faces = strand.faces + PER_STRAND * np.arange(count, dtype=np.int32)[:, None, None]
    shade = np.arange(count) * 0.618034 % 1 * 0.99
    uv = strand.uv + np.stack([shade, np.zeros(count)], axis=-1)[:, None, None]
    return Topology(faces.reshape(-1, 4), uv.reshape(-1, 4, 2).astype(np.float32))


def _overhang(eyes: Eyes) -> float:
    """From 0, for none: how much a low, full fold presses the upper lashes down."""
    middle = eyes.lids[:, 2:, 5:9]
    ahead = middle[:, :1] - middle
    pressing = (ahead[..., 1] + 0.35 * ahead[..., 2]).max(axis=1)
    return min(float(pressing.sum()) / pressing.size / 1.5, 1.7)


@functools.cache
def _groom() -> _Groom:
    random = np.random.RandomState(7)  # the one generator whose numbers numpy keeps across versions
    eyes = [[_grow(lid, side, random) for lid in (_UPPER, _LOWER)] for side in (1, -1)]
    roots = np.stack([np.concatenate([roots for roots, _ in lids]) for lids in eyes])
    shapes = np.concatenate([shapes for lids in eyes for _, shapes in lids], axis=1)
    tables = roots, (shapes * MM).reshape(4, -1), np.tile(np.eye(3), PER_STRAND), random.rand(2 * STRANDS)
    return _Groom(*(table.astype(np.float32) for table in tables))


def _grow(lid: _Lid, side: int, random: np.random.RandomState) -> tuple[Array, Array]:
    """One lid's root weights and its shapes, (4, strands, rings, sides, 3)."""
    count = lid.count
    place = (np.arange(count) + random.uniform(-0.4, 1.4, count)) / count  # 0 at the nose
    stops = np.linspace(0, 1, len(lid.columns))
    row = random.uniform(1.5, 2.4, count)  # lashes stand two or three deep
    around = loop_spline(np.interp(place, stops, lid.columns), EYE_COLUMNS)
    across = loop_spline(row, LID_ROWS)[:, _ROOT_ROWS]
    roots = ((across / across.sum(axis=1, keepdims=True))[..., None] * around[:, None]).reshape(count, -1)

    clump_places = np.sort((np.arange(lid.clumps) + random.rand(lid.clumps)) / lid.clumps)
    clump = np.abs(place[:, None] - clump_places).argmin(axis=1)

    def scatter(by_clump: float, by_strand: float) -> Array:
        return random.normal(0, by_clump, lid.clumps)[clump] + random.normal(0, by_strand, count)

    length = np.interp(place, stops, lid.length) * (1 + scatter(0.06, 0.06))
    length *= np.where(random.rand(count) < 0.22, random.uniform(0.5, 0.85, count), 1)  # still growing
    fan = np.interp(place, (0, 0.4, 1), (-0.3, 0.12, 0.85)) + scatter(0.09, 0.06)
    launch = lid.launch + scatter(0.08, 0.08) + 0.25 * (row - 1.95) - 0.25 * smoothstep(place, 0.75, 1) * (lid.away > 0)
    curl = lid.curl * (1 + scatter(0.1, 0.12))
    # Tips lean together into clumps, across a lid some 24 mm long.
    gather = (clump_places[clump] - place) * 24 * random.uniform(0.3, 1.0, count) / length

    def centre_line(launch: Array, curl: Array) -> Array:
        middle = (_ALONG[1:] + _ALONG[:-1]) / 2
        pitch = launch[:, None] + curl[:, None] * middle
        yaw = fan[:, None] * (0.75 + 0.5 * middle) + 2 * gather[:, None] * middle
        steps = np.stack([side * np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), lid.away * np.sin(pitch)])
        line = np.cumsum(steps * length[:, None] * np.diff(_ALONG), axis=-1)
        return np.insert(line, 0, 0, axis=-1).transpose(1, 2, 0)

    line = centre_line(launch, curl)
    radius = lid.radius * random.uniform(0.75, 1.15, count) * np.sqrt(length / max(lid.length))
    curlier = centre_line(launch, curl * 1.5) - line
    pressed = centre_line(launch - 0.15, curl * 0.7) - line if lid is _UPPER else 0 * line
    shapes = [line[:, :, None], _tube(line, radius), curlier[:, :, None], pressed[:, :, None]]
    return roots, np.stack(np.broadcast_arrays(*shapes))


def _tube(line: Array, radius: Array) -> Array:
    """(strands, rings, sides, 3) offsets about centre lines (strands, rings, 3)."""
    tangent = np.gradient(line, axis=1)
    tangent /= np.linalg.norm(tangent, axis=-1, keepdims=True)
    level = np.cross(tangent[:, :1], (0, 0, 1))
    level /= np.linalg.norm(level, axis=-1, keepdims=True)
    turn = (np.arange(_SIDES) * 2 * np.pi / _SIDES)[:, None]
    ring = level[:, :, None] * np.cos(turn) + np.cross(tangent, level)[:, :, None] * np.sin(turn)
    return ring * (radius[:, None] * _TAPER)[..., None, None]
