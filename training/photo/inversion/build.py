"""Write weights/photo_invert.npz from drafts of our own skins. Run it again when the skin changes.

python -m headwright.training.photo.inversion.build
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from sklearn.utils.extmath import randomized_svd
from torch.nn import functional
from tqdm import trange

from ....inference.asset import Floats
from ....inference.photo.inversion import INVERSION_FILE, Perceptron, face_weight
from ....inference.skin.network import labels
from ....inference.weights import WEIGHTS
from .samples import code_effect, code_sample, gathered, seed_effect

_CODES, _SEEDS, _SPARED = 4096, 2048, 256
_CODE_PATTERNS, _SEED_PATTERNS, _HIDDEN = 48, 48, 192


def patterns_of(effects: Floats, count: int) -> tuple[Floats, Floats]:
    """The main patterns (count, values) on the face, and each effect's standard normal amounts (N, count) of them."""
    centred = (effects - effects.mean(0)) * (face_weight() > 0).repeat(3)
    amounts, strengths, patterns = randomized_svd(centred, count, n_iter=2, random_state=0)
    root = np.float32(len(effects) ** 0.5)
    return patterns * strengths[:, None] / root, amounts * root


def fit_perceptron(
    inputs: Floats, goals: Floats, weights: Floats, steps: int, noise: Floats | float = 0.0
) -> Perceptron:
    """By least squares with these `weights` on the outputs, and `noise` of this spread on the inputs."""
    torch.manual_seed(0)
    x, y, weight, spread = (torch.tensor(np.array(values, np.float32)) for values in (inputs, goals, weights, noise))
    rows = x.shape[1] + 1
    direct, outer = torch.zeros(rows, y.shape[1]), torch.zeros(_HIDDEN, y.shape[1])
    parts = [part.requires_grad_() for part in (direct, torch.randn(rows, _HIDDEN) * 0.3 * rows**-0.5, outer)]
    optimiser = torch.optim.AdamW(parts, weight_decay=0.2, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps)
    for _ in trange(steps, desc="Fitting", disable=None):
        batch = torch.randint(len(x), (128,))
        given = functional.pad(x[batch] + spread * torch.randn(len(batch), rows - 1), (0, 1), value=1.0)
        misses = given @ direct + (given @ parts[1]).tanh() @ outer - y[batch]
        optimiser.zero_grad()
        (misses.square() * weight / weight.mean()).mean().backward()
        optimiser.step()
        schedule.step()
    return Perceptron(*(part.detach().numpy() for part in parts))


def fit_networks(strengths: Floats, amounts: Floats) -> tuple[Perceptron, Perceptron]:
    """The imitator and the encoder, from the amounts that the first `code_sample`s have of patterns this strong."""
    recipes = [code_sample(number) for number in range(len(amounts))]
    codes, conditions = np.array([one.skin_code for one in recipes]), np.concatenate([labels(one) for one in recipes])
    people = np.c_[codes, conditions]
    imitator = fit_perceptron(people[_SPARED:], amounts[_SPARED:], strengths, 5000)
    changes = amounts - [imitator(row) for row in np.c_[0 * codes, conditions]]
    missed = (amounts - [imitator(row) for row in people])[:_SPARED]
    share = ((missed * strengths) ** 2).sum() / ((changes[:_SPARED] * strengths) ** 2).sum()
    print(f"the imitator explains {1 - share:.0%} of what spared codes change")
    noise = np.r_[np.full(len(strengths), 0.3), np.zeros(conditions.shape[1])]
    return imitator, fit_perceptron(np.c_[changes, conditions], codes, np.ones(1, np.float32), 2000, noise)


def quantised(name: str, values: Floats) -> dict[str, np.ndarray]:
    """Eight bits, with a step for each row."""
    steps = (np.abs(values).max(1, keepdims=True) / 127 + 1e-12).astype(np.float32)
    return {name: np.round(values / steps).astype(np.int8), f"{name}.step": steps}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    code_patterns, amounts = patterns_of(gathered(code_effect, _CODES), _CODE_PATTERNS)
    seed_patterns, seed_amounts = patterns_of(gathered(seed_effect, _SEEDS), _SEED_PATTERNS)
    tables = {"code_patterns": code_patterns, "seed_patterns": seed_patterns, "seed_amounts": seed_amounts}
    networks = fit_networks(np.linalg.norm(code_patterns, axis=1), amounts)
    for name, network in zip(("imitator", "encoder"), networks, strict=True):
        tables |= {f"{name}.{part}": values for part, values in vars(network).items()}
    stored = {key: array for name, values in tables.items() for key, array in quantised(name, values).items()}
    np.savez_compressed(arguments.out / INVERSION_FILE, **stored)


if __name__ == "__main__":
    main()
