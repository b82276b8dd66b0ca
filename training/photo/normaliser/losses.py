"""What the normaliser is asked for. Colours are levels over the skin's, as (B, PATCHES, PATCH², 3)."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from .network import Discriminator, Normaliser

WEIGHTS = {
    "albedo": 1.0,  # on clean input this is the identity loss
    "detail": 1.0,
    "skin colour": 0.1,
    "adversarial": 0.003,
    "even": 0.35,
    "kept": 0.2,
}


def losses(
    normaliser: Normaliser, discriminator: Discriminator, batch: Mapping[str, Tensor], pairs: int
) -> tuple[dict[str, Tensor], Tensor | None]:
    """The normaliser's losses, by the names in WEIGHTS; and the discriminator's, if the batch holds portraits."""
    change = normaliser(batch["maps"], batch["pixels"], batch["grid_places"])
    shrunk, picked = (batch["photo"] + change[..., None, :]).unbind(-2)
    weight, skin = batch["weight"], batch["skin"][..., None]
    error = picked[:pairs] - batch["albedo"][:pairs, :, :, 1]
    terms = {
        "albedo": _size(error, weight[:pairs]),
        "detail": _size(_within_patches(error, weight[:pairs]), weight[:pairs]),
        "skin colour": ((picked * skin).sum((1, 2)) / (skin.sum((1, 2)) + 1)).abs().mean(),
    }
    if pairs == len(change):
        return terms, None

    whole, places = (weight.amin(2) > 0.5).float(), batch["patch_places"]
    terms["adversarial"] = _mean(functional.softplus(-discriminator(shrunk[pairs:], places[pairs:])), whole[pairs:])
    # Light is what makes one side of a face differ broadly from the other. The network is never shown a mirror image.
    one, other = shrunk[pairs:].mean(2).chunk(2, 1)
    terms["even"] = _size(one - other, torch.mul(*whole[pairs:].chunk(2, 1)))
    terms["kept"] = _size(_unexplained(change[pairs:], weight[pairs:]), weight[pairs:])

    clean = discriminator(batch["albedo"][:pairs, :, :, 0], places[:pairs])
    made = discriminator(shrunk[pairs:].detach(), places[pairs:])
    return terms, _mean(functional.softplus(-clean), whole[:pairs]) + _mean(functional.softplus(made), whole[pairs:])


def _unexplained(change: Tensor, weight: Tensor) -> Tensor:
    """What is left of a patch's change beyond a level and a slope: detail that was lost, or made up."""
    side = round(change.shape[2] ** 0.5)
    slopes = torch.cartesian_prod(*[torch.linspace(-1, 1, side)] * 2)
    slopes = slopes / slopes.norm(dim=0)
    rest = _within_patches(change, weight)
    return rest - slopes @ slopes.T @ rest


def _within_patches(values: Tensor, weight: Tensor) -> Tensor:
    weight = weight[..., None]
    return values - (values * weight).sum(2, keepdim=True) / (weight.sum(2, keepdim=True) + 1e-3)


def _size(error: Tensor, weight: Tensor) -> Tensor:
    """The mean absolute error. Colour has its own share, as skin that is a little grey looks worse than dark."""
    brightness = error.mean(-1, keepdim=True)
    return _mean(brightness[..., 0].abs() + 0.8 * (error - brightness).abs().sum(-1), weight)


def _mean(values: Tensor, weight: Tensor) -> Tensor:
    return (values * weight).sum() / (weight.sum() + 1)
