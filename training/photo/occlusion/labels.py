"""Model-made labels of the skin in photographs.

Landmarks and colour give noisy seeds. A probe on DINOv2's patches, fitted to the seeds of all photographs, says what
each patch is, and two methods carry that to the pixels. Where they disagree, the label is left unsure.
"""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import torch
from torch import nn
from tqdm import tqdm, trange

from ....inference import landmark_ids as ids
from ....inference.asset import Bytes, Floats
from .frames import OUTSIDE, STORED, TOKENS, UNSURE, Frame, patch_tokens
from .layers import blurred
from .scenes import scene

BROWS = (70, 63, 105, 66, 107, 336, 296, 334, 293, 300)  # their upper edge
_CORE = (105, 334, 263, 346, 411, 430, 377, 152, 148, 210, 187, 117, 33)  # brows to chin, where hair seldom lies
_SEEDS_EACH, _STEPS, _COVERED = 110, 1500, 120


def labelled(frames: Sequence[Frame]) -> list[Frame]:
    """The frames whose labels came out believable."""
    probe = fit_probe(frames)
    done = (replace(frame, label=pixel_labels(frame, belief(frame, probe))) for frame in tqdm(frames, disable=None))
    kept = [frame for frame in done if (frame.label == UNSURE).sum() < 0.22 * (frame.label == 1).sum()]
    cover_probe = fit_cover_probe(kept)
    return [_doubted(frame, belief(frame, cover_probe)) for frame in kept]


def _doubted(frame: Frame, cover: Floats) -> Frame:
    """Takes back the label of skin from what may be glasses, a hand, or loose strands beside the hair."""
    lightness = cv2.cvtColor(frame.pixels, cv2.COLOR_RGB2GRAY).astype(np.uint8)
    lines = np.abs(np.log((blurred(lightness, 0.6) + 12.0) / (cv2.medianBlur(lightness, 9) + 12.0))) > 0.12
    from_rest = cv2.distanceTransform(np.uint8(frame.label != 0), cv2.DIST_L2, 3)
    upper = np.arange(STORED)[:, None] < frame.points[ids.NOSE_TIP, 1]
    features = _depth_in(frame.points[[*BROWS, 46, 276, 2]]) > -4
    strands = lines & upper & ~features & (from_rest > 4) & (from_rest < 13) & (_depth_in(frame.points) > -8)
    doubt = ~_shrunk(~strands, 1) | (~_shrunk(cover < 0.6, 7) & frame.name.startswith("fairface"))
    return replace(frame, label=np.where(doubt & (frame.label == 1), UNSURE, frame.label).astype(np.uint8))


def fit_probe(frames: Sequence[Frame]) -> nn.Module:
    rng = np.random.default_rng(0)
    rows, answers = [], []
    for frame in tqdm(frames, "Patch tokens", disable=None):
        skin, other = map(_by_patch, _seeds(frame))
        # Patches near the face's outline are the hard ones.
        edge = np.abs(_by_patch(_depth_in(frame.points))).ravel()
        sure = np.flatnonzero(np.maximum(skin, other) > 0.8)
        chosen = sure[np.argsort(rng.exponential(size=len(sure)) * (15 + edge[sure]))[:_SEEDS_EACH]]
        rows.append(patch_tokens(frame).reshape(TOKENS**2, -1)[chosen])
        answers.append(skin.ravel()[chosen] > 0.5)
    return _fitted(rows, answers)


def fit_cover_probe(frames: Sequence[Frame]) -> nn.Module:
    """Finds glasses and hands, which the first probe takes for face. It learns from drawn ones on labelled frames."""
    rng = np.random.default_rng(0)
    rows, answers = [], []
    for number in trange(_COVERED, desc="Covered faces", disable=None):
        made = scene(
            frames[rng.integers(len(frames))], [("glasses", "hand", "glasses", "thing")[number % 4]], frames, rng
        )
        pixels = blurred(cv2.resize(made.pixels, (STORED,) * 2), rng.uniform(0.3, 1.5)).astype(np.uint8)
        label = cv2.resize(made.label, (STORED,) * 2, interpolation=cv2.INTER_NEAREST)
        tokens = patch_tokens(Frame(f"covered/{zlib.crc32(pixels.tobytes())}", pixels, made.points, label))
        hidden, bare = _by_patch(made.hidden), _by_patch(made.label == 1)
        chosen = (hidden > 0.12) | ((hidden == 0) & (bare > 0.6))
        rows.append(tokens[chosen])
        answers.append(hidden[chosen] > 0)
    return _fitted(rows, answers)


def _fitted(rows: list[np.ndarray], answers: list[np.ndarray]) -> nn.Module:
    tokens, truth = (torch.from_numpy(np.concatenate(one, dtype=np.float32)) for one in (rows, answers))
    torch.manual_seed(0)
    probe = nn.Sequential(nn.Dropout(0.2), nn.Linear(tokens.shape[1], 48), nn.ReLU(), nn.Linear(48, 1))
    optimiser = torch.optim.AdamW(probe.parameters(), 1e-3, weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=_STEPS)
    for batch in torch.randint(len(tokens), (_STEPS, 256)):
        # A loss that gives up on a seed which the rest contradict (Zhang and Sabuncu's, with q = 0.5).
        right = torch.sigmoid(probe(tokens[batch])[:, 0] * (2 * truth[batch] - 1))
        optimiser.zero_grad()
        (1 - (right + 1e-6).sqrt()).mean().backward()
        optimiser.step()
        schedule.step()
    return probe.eval().requires_grad_(False)


def belief(frame: Frame, probe: nn.Module) -> Floats:
    """(STORED, STORED): a probe's probability, as coarse as its patches."""
    patches = torch.sigmoid(probe(torch.from_numpy(patch_tokens(frame)).float()) / 2)[..., 0].numpy()
    return cv2.resize(patches, (STORED,) * 2, interpolation=cv2.INTER_CUBIC)


def pixel_labels(frame: Frame, belief: Floats) -> Bytes:
    points, inside = frame.points, frame.label != OUTSIDE
    depth, y = _depth_in(points), np.arange(STORED)[:, None]
    below_eyes = y > points[[145, 374], 1].mean()
    certain = (_depth_in(points[list(_CORE)]) > 0) & (belief > np.where(below_eyes, 0.4, 0.6)) & (depth > 4)
    # Between the ears and the chin, the landmarks place the outline better than a patch does.
    cheeks = (y > points[[132, 361], 1].max()) & (y < points[[172, 397], 1].min())
    belief = belief + 0.3 * np.clip(depth / 5, -1, 1) * np.exp(-((depth / 10) ** 2)) * np.where(
        cheeks, 1, below_eyes & (depth > 0)
    )
    lab = cv2.GaussianBlur(cv2.cvtColor(frame.pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab), (0, 0), 0.7)

    matte = np.clip(belief, 0.02, 0.98)
    prior = np.log(matte / (1 - matte))
    for _ in range(3):
        logit = cv2.GaussianBlur(prior + _local_evidence(lab, matte, inside), (0, 0), 1.0)
        matte = np.where(certain, 0.99, 1 / (1 + np.exp(-logit))).astype(np.float32)

    cut = np.where(belief > 0.5, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    cut[_shrunk(belief > 0.85, 5) | certain] = cv2.GC_FGD
    cut[_shrunk(belief < 0.15, 5) & ~certain] = cv2.GC_BGD
    x, top, width, height = cv2.boundingRect(np.uint8(inside & (cut != cv2.GC_BGD)))
    box = np.s_[max(top - 6, 0) : top + height + 6, max(x - 6, 0) : x + width + 6]
    part = cut[box].copy()
    cv2.setRNGSeed(0)
    if 0 < (part & 1).mean() < 1:
        cv2.grabCut(frame.pixels[box].copy(), part, None, None, None, 1, cv2.GC_INIT_WITH_MASK)
    cut[box] = part
    label = np.where((cut & 1) == (matte > 0.5), cut & 1, UNSURE).astype(np.uint8)
    label[(label == 0) & (_depth_in(points[list(_CORE)]) > 0) & (belief > 0.4)] = UNSURE
    label[~inside] = OUTSIDE
    return label


def _local_evidence(lab: Floats, matte: Floats, inside: np.ndarray) -> Floats:
    """How much nearer each pixel's colour is to the skin around it than to the rest around it, as a logit."""
    small = cv2.resize(np.dstack([lab, lab**2, np.ones_like(matte)]), (80, 80), interpolation=cv2.INTER_LINEAR)
    costs = []
    for share in (matte, 1 - matte):
        weight = cv2.resize(np.float32(share**3 * inside), (80, 80), interpolation=cv2.INTER_AREA) + 1e-5
        sums = cv2.GaussianBlur(small * weight[..., None], (0, 0), 2.5)
        mean, square = sums[..., :3] / sums[..., 6:], sums[..., 3:6] / sums[..., 6:]
        spread = np.maximum(square - mean**2, 0) + np.array([16, 2, 3], np.float32)
        mean, spread = (cv2.resize(np.float32(one), (STORED,) * 2) for one in (mean, spread))
        costs.append(((lab - mean) ** 2 / spread + np.log(spread)) @ np.full(3, 0.5, np.float32))
    return np.clip(costs[1] - costs[0], -3, 3)


def _seeds(frame: Frame) -> tuple[np.ndarray, np.ndarray]:
    """Where there probably is skin, and where there probably is none."""
    points, inside = frame.points, frame.label != OUTSIDE
    depth = _depth_in(points)
    y, x = np.mgrid[:STORED, :STORED]
    lab = cv2.cvtColor(cv2.GaussianBlur(frame.pixels, (0, 0), 1.5).astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    skin = cv2.cvtColor(frame.skin_colour[None, None] / 255, cv2.COLOR_RGB2Lab)[0, 0]
    # Shade changes lightness and chroma together, so colours are compared by their ratio.
    tint = lab[..., 1:] / (lab[..., :1] + 25) - skin[1:] / (skin[0] + 25)
    off = np.hypot(np.linalg.norm(tint, axis=-1) / 0.1, np.log((lab[..., 0] + 10) / (skin[0] + 10)) / 0.55)

    brow, mouth, chin = points[list(BROWS), 1].min(), points[13, 1], points[ids.CHIN, 1]
    sides = points[[234, 454]]
    ears = np.zeros_like(inside)
    for side, sign, shown in zip(sides, (-1, 1), np.abs(sides[:, 0] - points[ids.NOSE_TIP, 0]) > 65, strict=True):
        ears |= shown & (np.hypot((x - side[0] - 7 * sign) / 13, (y - side[1]) / 26) < 1)
    middle = np.abs(x - sides[:, 0].mean())
    neck = (y > mouth) & (y < chin + 30) & (middle < 48)
    beard = (y > points[ids.SUBNASALE, 1]) & (depth > -18)
    face = (depth > 7) & (y > brow)
    is_skin = (face & ((off < 1.5) | (depth > 22) | beard)) | (((depth > 0) | ears | neck) & (off < 1))
    far = ((depth < -40) & (y < chin) & ~neck) | ((depth < -14) & (y < brow) & (middle > 55))
    # A high forehead or a bald scalp: smooth, and joined to the face without an edge between.
    slope = np.hypot(*np.gradient(np.log(lab[..., 0] + 15)))
    smooth = _shrunk(
        (cv2.GaussianBlur(slope, (0, 0), 2) < 0.022) & (off < 2.2) & (y < brow) & (middle < 75) & inside, 2
    )
    _, pieces = cv2.connectedComponents(np.uint8(smooth))
    forehead = smooth & np.isin(pieces, pieces[smooth & (depth > 12) & (off < 1.4)])
    is_skin |= cv2.dilate(np.uint8(forehead), np.ones((7, 7))) > 0
    shine = (lab[..., 0] > skin[0]) & (middle < 55) & (y < brow) & (depth > -15)
    unlike = ~shine & (off > 1.6) & ~beard & ((depth < 0) | (y < brow - 5)) & ~(ears | neck)
    unlike |= neck & ~beard & (np.linalg.norm(tint, axis=-1) > 0.18)
    beside = (depth < -9) & (y > sides[:, 1].max() + 40) & (y < mouth + 12) & (middle > 80)
    return is_skin & inside, (far | unlike | beside) & ~is_skin & inside


def _depth_in(points: Floats) -> Floats:
    """Pixels inside the points' hull, negative outside it."""
    hull = cv2.fillConvexPoly(np.zeros((STORED, STORED), np.uint8), cv2.convexHull(points.round().astype(np.int32)), 1)
    return cv2.distanceTransform(hull, cv2.DIST_L2, 3) - cv2.distanceTransform(1 - hull, cv2.DIST_L2, 3)


def _shrunk(mask: np.ndarray, radius: int) -> np.ndarray:
    return cv2.erode(np.uint8(mask), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)) > 0


def _by_patch(plane: np.ndarray) -> Floats:
    return cv2.resize(np.float32(plane), (TOKENS,) * 2, interpolation=cv2.INTER_AREA)
