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
from ..photos import Photo
from ..sources import data_parser
from .real_faces import real_faces
from .sittings import Shot, sittings

_MODES = 30
_CAUTION = 5.5  # what is left of the errors still goes together, and real photographs are harder than ours
_LOST = 0.01  # metres of mean error, beyond which the network has lost the face
_GRIN_GAP = 0.009  # metres between the lips in a smile of size 1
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
        grin = np.clip(_gaps(offset)[5] / _GRIN_GAP, 0, 1.3)
        for side, seen in (1, offset), (-1, _mirrored(offset)):
            offsets.append(seen)
            design.append([photo.source == "fairface", photo.source != "fairface", grin, np.sin(side * pose.yaw)])
    _, _, grin, turned = np.moveaxis(_regressed(np.array(design, float), np.array(offsets)), -1, 0)
    bias = habits.bias + turned[..., None] * np.r_[np.sin(YAWS), 0]
    smiles, seen = _smiles(_on_a_still_skull(grin), habits)
    return replace(habits, bias=bias.astype("f4"), smiles=smiles.astype("f4"), smiles_seen=seen.astype("f4"))


def _on_a_still_skull(offsets: Array) -> Array:
    """A fit's pose takes up part of any change. This gives it back, by holding the upper face where it was."""
    rest = on_landmarks(load_template().mean)
    matrix, shift = similarity((rest + offsets)[_ON_THE_SKULL], rest[_ON_THE_SKULL])
    return (rest + offsets) @ matrix + shift - rest


def _smiles(grin: Array, habits: Habits) -> tuple[Array, Array]:
    """On the cage and at the landmarks: the grin, and the same with the lips brought together."""
    identity, expression = landmark_modes()
    modes = np.concatenate([identity, 3 * expression, habits.shared[_FRONTAL]], -1)
    rows, goal = (modes / habits.scatter[_FRONTAL, ..., None]).reshape(grin.size, -1), grin / habits.scatter[_FRONTAL]
    mix = np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]), rows.T @ goal.ravel())
    on_cage = np.concatenate([cage_model().identity, 3 * cage_model().expression], -1)
    cage = on_cage @ mix[: on_cage.shape[-1]]
    parting = [UNITS.index(unit) for unit in _PARTING]
    # With the lips together, the chin is where it is at rest.
    moves, opened = (np.r_[_gaps(rows), 3 * rows[ids.CHIN, 1:]] for rows in (expression[..., parting], grin))
    closing = np.linalg.solve(moves.T @ moves + 1e-5 * np.eye(len(parting)), -moves.T @ opened)
    closed = grin + expression[..., parting] @ closing
    for upper, lower in zip(ids.UPPER_LIP[2:], ids.LOWER_LIP[2:], strict=True):
        excess = _gaps(closed)[:, None] * [0, 0, 0.5]
        closed[list(upper)] -= excess
        closed[list(lower)] += excess
    return np.stack([cage, cage + cage_model().expression[..., parting] @ closing], -1), np.stack([grin, closed], -1)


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
    """(468, 3, columns of `design`)."""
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
    habits = with_real_faces(with_real_faces(habits, faces[::5]), faces)  # the poses are better once smiles are known
    np.savez_compressed(WEIGHTS / HABITS_FILE, **{name: rows.astype(np.float16) for name, rows in vars(habits).items()})


if __name__ == "__main__":
    main()
