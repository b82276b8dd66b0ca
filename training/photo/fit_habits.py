"""Write weights/photo_fit.npz: how the landmark networks err, and how people smile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from ...inference import landmark_ids as ids
from ...inference.asset import Floats
from ...inference.photo.fit import Sighting, fit_head, landmark_modes
from ...inference.photo.fit_habits import HABITS_FILE, YAWS, Habits, circumstances
from ...inference.photo.fit_model import UNITS, average_head, cage_model, on_landmarks
from ...inference.photo.fit_solver import Pose
from ...inference.photo.geometry import Array, similarity
from ...inference.photo.sighting import landmark_twins
from ...inference.template import load_template
from ...inference.weights import WEIGHTS
from ..photos import Photo, read_rgb
from ..sources import data_parser
from .real_faces import real_faces
from .sittings import Shot, sittings

_MODES = 30
_CAUTION = 5.5  # what is left of the errors still goes together, and real photographs are harder than ours
_LOST = 0.01  # metres of mean error, beyond which the network has lost the face
_CLOSED_GAP, _GRIN_GAP = 0.001, 0.009  # metres that the network sees between closed lips, and more in a smile of 1
_FRONTAL = len(YAWS) // 2
_ON_THE_SKULL = [33, 133, 263, 362, 168, 6, 197, 195, 8, 9, 151, 127, 356, 234, 454]
_PARTING = ("jawOpen", "mouthUpperUp", "mouthLowerDown")


def network_habits(shots: Sequence[Shot], modes: int = _MODES, caution: float = _CAUTION) -> Habits:
    """From pictures whose truth is known, and their mirror images. It knows no smiles yet."""
    rows = []
    for shot in shots:
        error = _errors(shot.found, shot.truth, shot.pose)
        if np.abs(error).mean() < _LOST:
            rows += [(error, shot.pose.yaw, shot.pose.pitch), (_mirrored(error), -shot.pose.yaw, shot.pose.pitch)]
    errors, yaws, pitches = map(np.array, zip(*rows, strict=True))
    design = np.array([circumstances(*angles) for angles in zip(yaws, pitches, strict=True)])
    bias = _regressed(design, errors)
    left = (errors - np.moveaxis(bias @ design.T, -1, 0)) @ np.array([_camera_axes(yaw).T for yaw in yaws])
    shared, scatter = [], []
    for yaw, share in zip(YAWS, design.T, strict=False):
        near = left[share > 0].reshape(-1, left[0].size) * np.sqrt(share[share > 0, None] / share.sum())
        even = near / np.linalg.norm(near, axis=0)
        directions = np.linalg.eigh(even @ even.T)[1][:, -modes:]
        together = directions.T @ near
        scatter.append(caution * np.linalg.norm(near - directions @ together, axis=0).reshape(-1, 3))
        shared.append(np.moveaxis(together.reshape(modes, -1, 3) @ _camera_axes(yaw), 0, -1))
    no_smiles = (np.zeros((count, 3, 2)) for count in (len(cage_model().identity), len(errors[0])))
    return Habits(*(np.asarray(part, np.float32) for part in (bias, shared, scatter, *no_smiles)))


def with_real_faces(habits: Habits, faces: Sequence[tuple[Photo, Floats]]) -> Habits:
    """Who smiles or turns has little to do with who they are, so the mean of those who do is the smile or the error."""
    offsets, design = [], []
    for photo, landmarks in tqdm(faces, "Fits", disable=None):
        average = average_head(np.clip(photo.age, 15, 80), photo.gender, photo.ancestry)
        pose = fit_head([Sighting(landmarks, (1, 1))], average, habits).views[0].pose
        offset = _errors(landmarks, on_landmarks(average) + habits.bias @ circumstances(pose.yaw, pose.pitch), pose)
        grin = _grin(landmarks, pose)
        for side, seen in (1, offset), (-1, _mirrored(offset)):
            offsets.append(seen)
            design.append([photo.source == "fairface", photo.source != "fairface", grin, np.sin(side * pose.yaw)])
    _, calm, grin, turned = np.moveaxis(_regressed(np.array(design, float), np.array(offsets)), -1, 0)
    # Every head's lips are closed, so a gap that calm faces show is the network's doing.
    bias = habits.bias + turned[..., None] * np.r_[np.sin(YAWS), 0]
    bias[..., : len(YAWS)] += _parting(calm)[..., None]
    smiles, seen = _smiles(_on_a_still_skull(grin), habits)
    return replace(habits, bias=bias.astype("f4"), smiles=smiles.astype("f4"), smiles_seen=seen.astype("f4"))


def with_edges(habits: Habits, faces: Sequence[tuple[Photo, Floats]]) -> Habits:
    """A photo's edges are matched to the cage. Whatever grinners' shapes then share belongs in the cage's grin."""
    identities, design = [], []
    for photo, landmarks in tqdm(faces, "Fits to edges", disable=None):
        average, pixels = average_head(np.clip(photo.age, 15, 80), photo.gender, photo.ancestry), read_rgb(photo.path)
        fit = fit_head([Sighting(landmarks, (1, 1), pixels=pixels)], average, habits)
        identities.append(fit.identity)
        design.append([1, photo.gender, _grin(landmarks, fit.views[0].pose)])
    shared = cage_model().identity @ _regressed(np.array(design), np.array(identities))[:, -1]
    shared = (shared + shared[load_template().mirror] * [-1, 1, 1]) / 2
    return replace(habits, smiles=(habits.smiles + shared[..., None] * [1, 0]).astype("f4"))


def _on_a_still_skull(offsets: Array) -> Array:
    """A fit's pose takes up part of any change. This gives it back, by holding the upper face where it was."""
    rest = on_landmarks(load_template().mean)
    matrix, shift = similarity((rest + offsets)[_ON_THE_SKULL], rest[_ON_THE_SKULL])
    return (rest + offsets) @ matrix + shift - rest


def _smiles(grin: Array, habits: Habits) -> tuple[Array, Array]:
    """On the cage and at the landmarks: the grin, and the same with the lips brought together."""
    identity, expression = landmark_modes()
    modes = np.concatenate([identity, 3 * expression], -1)
    # A mean of many faces is far surer than one reading. Only its depth is still the network's guess.
    precision = np.array([4, 4, 0.5]) / habits.scatter[_FRONTAL]
    rows = (precision[..., None] * (_camera_axes(0) @ modes)).reshape(grin.size, -1)
    goal = precision * (grin @ _camera_axes(0).T)
    mix = np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]), rows.T @ goal.ravel())
    cage = np.concatenate([cage_model().identity, 3 * cage_model().expression], -1) @ mix
    units = [UNITS.index(unit) for unit in _PARTING]

    def lips_and_chin(offsets: Array) -> Array:
        return np.r_[_gaps(offsets), 3 * offsets[ids.CHIN, 1:]]

    def units_for(change: Array) -> Array:
        moves = lips_and_chin(expression[..., units])
        return np.linalg.solve(moves.T @ moves + 1e-7 * np.eye(len(units)), moves.T @ lips_and_chin(change))

    # With the lips together, the chin is where it is at rest.
    closed = grin + expression[..., units] @ units_for(-grin)
    on_the_cage = [
        cage + cage_model().expression[..., units] @ units_for(goal - on_landmarks(cage)) for goal in (grin, 0)
    ]
    return np.stack(on_the_cage, -1), np.stack([grin, closed - _parting(closed)], -1)


def _parting(offsets: Array) -> Array:
    """The part of (468, 3) offsets that draws the lips' inner rings apart."""
    part, half = np.zeros_like(offsets), _gaps(offsets) / 2
    for upper, lower, share in zip(ids.UPPER_LIP, ids.LOWER_LIP, (0, 0.5, 0.9, 1), strict=True):
        part[list(upper), 2], part[list(lower), 2] = share * half, -share * half
    return part


def _grin(landmarks: Array, pose: Pose) -> float:
    """By the gap between the lips, which no identity has."""
    return float(np.clip((_gaps(landmarks @ pose.rotation)[5] / pose.scale - _CLOSED_GAP) / _GRIN_GAP, 0, 1.3))


def _gaps(landmarks: Array) -> Array:
    """Between the lips, from corner to corner."""
    return landmarks[list(ids.UPPER_LIP[-1]), 2] - landmarks[list(ids.LOWER_LIP[-1]), 2]


def _errors(found: Array, truth: Array, pose: Pose) -> Array:
    """(468, 3) metres in the head's axes. The network's depths have no fixed zero."""
    misses = (found - pose.project(truth)) / pose.scale
    return (misses - [0, 0, misses[:, 2].mean()]) @ pose.rotation


def _mirrored(offsets: Array) -> Array:
    return offsets[landmark_twins()] * [-1, 1, 1]


def _regressed(design: Array, values: Array) -> Array:
    """The shape of one of `values`, with a last axis for the columns of `design`."""
    fitted = np.linalg.solve(design.T @ design + 0.01 * np.eye(design.shape[1]), design.T)
    return np.moveaxis(np.tensordot(fitted, values, 1), 0, -1)


def _camera_axes(yaw: float) -> Array:
    return np.array([[np.cos(yaw), np.sin(yaw), 0], [0, 0, -1], [-np.sin(yaw), np.cos(yaw), 0]])


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--people", type=int, default=420)
    options = parser.parse_args()
    shots = [shot for one in sittings(options.data, range(options.people)) for shot in one.shots]
    habits, faces = network_habits(shots), real_faces(options.data)
    habits = with_real_faces(with_real_faces(habits, faces[::8]), faces)  # the poses are better once smiles are known
    sharp = [face for face in faces if face[0].source != "fairface"]
    for part in range(2):  # a fit takes up only a share of the mismatch, so each round removes only that share
        habits = with_edges(habits, sharp[part::2])
    np.savez_compressed(WEIGHTS / HABITS_FILE, **{name: rows.astype(np.float16) for name, rows in vars(habits).items()})


if __name__ == "__main__":
    main()
