"""What the normaliser is asked for. Colours are levels over the skin's, as (B, PATCHES, PATCH², 3)."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from .network import Discriminator, Normaliser, folded

_LIGHT_SIZE = 0.04  # of half the map's width; what is smaller may be a mole, or one brow's own shape
_INPUTS = ("maps", "pixels", "grid_places")
WEIGHTS = {
    "albedo": 1.0,  # on clean input this is the identity loss
    "detail": 1.0,
    "fading": 0.7,
    "skin colour": 0.1,
    "adversarial": 0.006,
    "even": 2.0,
}


def losses(
    normaliser: Normaliser, teacher: Normaliser, discriminator: Discriminator, batch: Mapping[str, Tensor], pairs: int
) -> tuple[dict[str, Tensor], Tensor | None]:
    """The normaliser's losses, by the names in WEIGHTS; and the discriminator's, if the batch holds portraits.

    A portrait has no known albedo, and losses that only ask for an even one are best met by a blank face. So it is held
    to what the `teacher`, which has learnt from pairs alone, makes of it.
    """
    change = normaliser(*(batch[name] for name in _INPUTS))
    shrunk, picked = (batch["photo"] + change[..., None, :]).unbind(-2)
    weight, skin = batch["weight"], batch["skin"][..., None]
    truth = batch["albedo"][:pairs, :, :, 1]
    error = picked[:pairs] - truth
    fine_truth, fine_error = (_within_patches(values, weight[:pairs]) for values in (truth, error))
    terms = {
        "albedo": _size(error, weight[:pairs]),
        "detail": _size(fine_error, weight[:pairs]),
        "fading": _fading(error, truth, weight[:pairs]) + _fading(fine_error, 3 * fine_truth, weight[:pairs]),
        "skin colour": ((picked * skin).sum((1, 2)) / (skin.sum((1, 2)) + 1)).abs().mean(),
    }
    if pairs == len(change):
        return terms, None

    whole, places = (weight.amin(2) > 0.5).float(), batch["patch_places"]
    terms["adversarial"] = _mean(functional.softplus(-discriminator(shrunk[pairs:], places[pairs:])), whole[pairs:])
    with torch.no_grad():
        taught = teacher(*(batch[name][pairs:] for name in _INPUTS))
        taught = taught - _one_sided(batch["photo"][pairs:, :, :, 0] + taught, whole[pairs:], places[pairs:])
    terms["even"] = _size(change[pairs:] - taught, weight[pairs:])

    clean = discriminator(batch["albedo"][:pairs, :, :, 0], places[:pairs])
    made = discriminator(shrunk[pairs:].detach(), places[pairs:])
    return terms, _mean(functional.softplus(-clean), whole[:pairs]) + _mean(functional.softplus(made), whole[pairs:])


def _fading(error: Tensor, truth: Tensor, weight: Tensor) -> Tensor:
    """The part of the error that takes a brow, a lip or a flush toward plain skin.

    Where light and pigment cannot be told apart, the least error lies in a blank face. This tips the balance back.
    """
    error, truth = _opponent(error), _opponent(truth)
    return _mean((-error * (truth / 0.12).clamp(-1, 1)).relu().sum(-1), weight)


def _opponent(levels: Tensor) -> Tensor:
    green = levels[..., 1:2]
    return torch.cat([green, 2 * (levels[..., ::2] - green)], -1)


def _one_sided(patches: Tensor, whole: Tensor, places: Tensor) -> Tensor:
    """(B, PATCHES, 1, 3) by how much the face around each patch exceeds both sides' mean: light that is left.

    Only this loss compares the sides: the network is never shown a mirror image.
    """
    near = places.chunk(2, 1)[0]
    side, both = near[..., :1].sign(), torch.mul(*whole.chunk(2, 1))
    nearby = torch.exp(-((torch.cdist(folded(near), folded(near)) / _LIGHT_SIZE) ** 2)) * both[:, None]
    excess = side * torch.sub(*patches.mean(2).chunk(2, 1)) / 2
    excess = side * (nearby @ excess) / (nearby.sum(2, keepdim=True) + 0.03)
    return torch.cat([excess, -excess], 1)[:, :, None]


def _within_patches(values: Tensor, weight: Tensor) -> Tensor:
    weight = weight[..., None]
    return values - (values * weight).sum(2, keepdim=True) / (weight.sum(2, keepdim=True) + 1e-3)


def _size(error: Tensor, weight: Tensor) -> Tensor:
    """The mean absolute error. Colour has its own share, as skin that is a little grey looks worse than dark."""
    brightness = error.mean(-1, keepdim=True)
    return _mean(brightness[..., 0].abs() + 0.8 * (error - brightness).abs().sum(-1), weight)


def _mean(values: Tensor, weight: Tensor) -> Tensor:
    return (values * weight).sum() / (weight.sum() + 1)
