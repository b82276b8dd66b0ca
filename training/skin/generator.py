"""The skin generator for inference: a StyleGAN2-like network that paints the face canvas.

It is cut in two after the 32 px block. The trunk settles the face's layout and is all that a draft
needs; the detail stage takes the trunk's features to 512 px. Each weight belongs to one of the two.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

Checkpoint = Mapping[str, Tensor]

CODE_SIZE, LABEL_COUNT = 64, 17
DETAIL_SIZES = (64, 128, 256, 512)
DRAFT_ZOOM = 4  # draft pixels along the side of one trunk feature
_SLOPE = 0.2
_MAPPING_RATE = 0.1


class Dense(nn.Module):
    """A linear layer. The checkpoint's equalised-learning-rate factors are applied as it runs."""

    def __init__(self, checkpoint: Checkpoint, key: str, rate: float = 1.0, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(checkpoint[f"{key}.weight"].float())
        self.bias = nn.Parameter(checkpoint[f"{key}.bias"].float() * rate)
        self.factor = gain * rate * self.weight.shape[1] ** -0.5

    def forward(self, x: Tensor) -> Tensor:
        return functional.linear(x * self.factor, self.weight, self.bias)


class Modulated(nn.Module):
    """A 3 x 3 convolution whose input is scaled by the style and whose output is normalised to match."""

    def __init__(self, checkpoint: Checkpoint, key: str, enlarge: bool = False) -> None:
        super().__init__()
        self.style = Dense(checkpoint, f"{key}.style")
        self.weight = nn.Parameter(checkpoint[f"{key}.weight"].float())
        self.bias = nn.Parameter(checkpoint[f"{key}.bias"].float()[:, None, None])
        self.noise_gain = nn.Parameter(checkpoint[f"{key}.noise"].float()[:, None, None])
        self.enlarge = enlarge

    def forward(self, x: Tensor, style: Tensor, noise: Tensor | None = None) -> Tensor:
        scale = self.style(style)
        energy = functional.linear(scale * scale, (self.weight * self.weight).sum((2, 3)))
        fan_in = 9 * self.weight.shape[1]
        normaliser = (2 / (energy + 1e-6 * fan_in)).sqrt()
        x = functional.conv2d(x * scale[..., None, None], self.weight, padding=1)
        x = x * normaliser[..., None, None] + self.bias
        if self.enlarge:
            x = _doubled(x)
        if noise is not None:
            x = x + noise * self.noise_gain
        return functional.leaky_relu(x, _SLOPE)


class Trunk(nn.Module):
    """(code, labels) -> style (256), features (192 x 32 x 32) and a draft of the canvas (3 x 128 x 128)."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.embed = Dense(checkpoint, "embed")
        self.mapping = nn.ModuleList(
            Dense(checkpoint, f"mapping.{i}", _MAPPING_RATE, gain) for i, gain in enumerate((2**0.5, 2**0.5, 1.0))
        )
        self.start = nn.Parameter(checkpoint["const"].float())
        self.first = Modulated(checkpoint, "first")
        self.grow = nn.ModuleList(Modulated(checkpoint, f"up.{i}", enlarge=True) for i in range(2))
        self.refine = nn.ModuleList(Modulated(checkpoint, f"conv.{i}") for i in range(2))
        self.layout = nn.ParameterList(checkpoint[f"place.{i}"].float() for i in range(2))
        # Not in the checkpoint: export.py fits these to the detail stage's pictures.
        self.draft = nn.Conv2d(self.layout[1].shape[1], 3 * DRAFT_ZOOM**2, 3, padding=1, bias=False)
        self.draft_base = nn.Parameter(torch.zeros(1, 3, 32 * DRAFT_ZOOM, 32 * DRAFT_ZOOM))

    def forward(self, code: Tensor, labels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        style = torch.cat([code, self.embed(labels)], 1)
        for depth, layer in enumerate(self.mapping):
            style = layer(functional.leaky_relu(style, _SLOPE) if depth else style)
        x = self.first(self.start, style)
        for grow, layout, refine in zip(self.grow, self.layout, self.refine, strict=True):
            x = refine(grow(x, style) + layout, style)
        return style, x, self.paint_draft(x)

    def paint_draft(self, features: Tensor) -> Tensor:
        return self.draft_base + functional.pixel_shuffle(self.draft(features), DRAFT_ZOOM)


class Detail(nn.Module):
    """(style, features, two noise planes for each of DETAIL_SIZES) -> the canvas (3 x 512 x 512)."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        blocks = range(len(DETAIL_SIZES))
        self.grow = nn.ModuleList(Modulated(checkpoint, f"up.{i + 2}", enlarge=True) for i in blocks)
        self.refine = nn.ModuleList(Modulated(checkpoint, f"conv.{i + 2}") for i in blocks)
        self.layout = nn.Parameter(checkpoint["place.2"].float())
        # The checkpoint pads its colour layers to eight channels, of which three are used.
        self.paint = nn.ParameterList(checkpoint[f"rgb.{i}.weight"][:3].float() for i in blocks)
        self.paint_bias = nn.ParameterList(checkpoint[f"rgb.{i}.bias"][:3].float() for i in blocks)

    def forward(self, style: Tensor, x: Tensor, *noise: Tensor) -> Tensor:
        canvas = x.new_zeros(())
        for i, planes in enumerate(noise):
            x = self.grow[i](x, style, planes[:, :1])
            x = self.refine[i](x if i else x + self.layout, style, planes[:, 1:])
            weight = self.paint[i] * (0.08 * self.paint[i].shape[1] ** -0.5)
            layer = functional.conv2d(x, weight, self.paint_bias[i])
            canvas = layer + _doubled(canvas) if i else layer
        return canvas


def load_generator(path: Path) -> tuple[Trunk, Detail]:
    checkpoint = load_file(path)
    return Trunk(checkpoint).eval().requires_grad_(False), Detail(checkpoint).eval().requires_grad_(False)


def _doubled(x: Tensor) -> Tensor:
    """Bilinear enlargement that takes the outside to be zero, as in training."""
    enlarged = functional.interpolate(x, scale_factor=2.0, mode="bilinear")
    border = np.ones(2 * int(x.shape[-1]), np.float32)
    border[0] = border[-1] = 0.75
    return enlarged * torch.from_numpy(np.outer(border, border))
