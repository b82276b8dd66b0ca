"""The normaliser and its discriminator, after "Bringing Diversity from Diffusion Models to Semantic-Guided Face Asset
Generation". The inputs are those of inference/photo/normalise_inputs.py."""

import itertools

import torch
from torch import Tensor, nn
from torch.nn import functional

MAP_CHANNELS, PIXEL_CHANNELS, PARAMETERS = 17, 9, 8
PATCH = 4  # a patch of 16 texels a side, shrunk
_WIDTHS = (16, 32, 64, 128)


class Estimator(nn.Module):
    """Maps (B, MAP_CHANNELS, h, w) to parameters (B, PARAMETERS, h / 2, w / 2).

    It goes two steps below the grid and comes back up, as a shadow is told from a beard only by the rest of the face.
    """

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(MAP_CHANNELS, _WIDTHS[0], 3, padding=1)
        self.halve = nn.ModuleList(nn.Conv2d(width, 2 * width, 4, 2, 1) for width in _WIDTHS[:-1])
        self.mix = nn.ModuleList(nn.Conv2d(width, width, 3, padding=1) for width in _WIDTHS[1:])
        self.light = nn.Sequential(nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 256))
        self.narrow = nn.Conv2d(128, 64, 1)
        self.rise = nn.ModuleList([nn.Conv2d(64, 32, 3, padding=1), nn.Conv2d(32, 24, 3, padding=1)])
        self.last, self.direct = nn.Conv2d(24, PARAMETERS, 1), nn.Conv2d(MAP_CHANNELS, PARAMETERS, 1)
        for layer in self.last, self.direct:
            nn.init.zeros_(layer.weight[:3])
            nn.init.zeros_(layer.bias)

    def forward(self, maps: Tensor) -> Tensor:
        x, levels = functional.relu(self.first(maps)), []
        for halve, mix in zip(self.halve, self.mix):
            x = functional.relu(halve(x))
            x = x + functional.relu(mix(x))
            levels.append(x)
        seen = functional.avg_pool2d(maps[:, :1], 8)
        scale, shift = self.light((x * seen).sum((2, 3)) / (seen.sum((2, 3)) + 1))[..., None, None].chunk(2, 1)
        x = self.narrow(functional.relu(x * (1 + scale) + shift))
        for rise, skipped in zip(self.rise, levels[1::-1]):
            x = functional.relu(rise(functional.interpolate(x, scale_factor=2.0, mode="bilinear") + skipped))
        return self.last(x) + self.direct(functional.avg_pool2d(maps, 2))


class PixelNetwork(nn.Module):
    """Texels (..., PIXEL_CHANNELS) and their parameters (..., PARAMETERS) to a change of level (..., 3).

    Three of the parameters are a gain. The layers add what a gain cannot do: the edges of shadows, and highlights.
    """

    def __init__(self) -> None:
        super().__init__()
        self.layers = _perceptron(PIXEL_CHANNELS + PARAMETERS, *[64] * 5, 3)
        nn.init.zeros_(self.layers[-1].weight)
        nn.init.zeros_(self.layers[-1].bias)
        self.register_buffer("to_levels", torch.tensor([[1 / 3] * 3, [1 / 8, 0, 0], [0, 0, 1 / 8]]))

    def forward(self, pixels: Tensor, parameters: Tensor) -> Tensor:
        return (self.layers(torch.cat([pixels, parameters], -1)) + parameters[..., :3]) @ self.to_levels


class Normaliser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.estimator, self.pixel = Estimator(), PixelNetwork()

    def forward(self, maps: Tensor, pixels: Tensor, places: Tensor) -> Tensor:
        """The change of level (B, P, T, 3) of texels at `places` (B, P, T, 2), which run from -1 to 1 over `maps`."""
        grid = self.estimator(maps.contiguous(memory_format=torch.channels_last))
        parameters = functional.grid_sample(grid, places, padding_mode="border", align_corners=False)
        return self.pixel(pixels, parameters.permute(0, 2, 3, 1))


class Discriminator(nn.Module):
    """Scores patches (..., PATCH², 3) of levels over the skin's, given their places (..., 2) in the map.

    It is weak on purpose: it can tell shading from albedo, but sees too little to ask for another face.
    """

    def __init__(self) -> None:
        super().__init__()
        self.layers = _perceptron(3 * PATCH**2 + 14, 64, 64, 1)

    def forward(self, patches: Tensor, places: Tensor) -> Tensor:
        green = patches[..., 1:2]
        colours = torch.cat([3 * green, 8 * (patches[..., ::2] - green)], -1).flatten(-2)
        places = folded(places)  # both sides are held to one standard
        waves = [wave(places * rate) for wave in (torch.sin, torch.cos) for rate in (4, 9, 20)]
        return self.layers(torch.cat([colours, places, *waves], -1))[..., 0]


def folded(places: Tensor) -> Tensor:
    """Places (..., 2), from -1 to 1 over the map, taken to its right half."""
    return torch.stack([places[..., 0].abs(), places[..., 1]], -1)


def _perceptron(*widths: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU()]
        nn.init.kaiming_normal_(layers[-2].weight)
    return nn.Sequential(*layers[:-1])
