"""A small U-Net whose encoder starts as the first blocks of MobileNetV2, trained on ImageNet."""

import torch
from torch import Tensor, nn
from torch.nn import functional

BACKBONE = "timm/mobilenetv2_100.ra_in1k"
# Each block's name in the backbone, its output channels and its stride.
_BLOCKS = (
    *(("1.0", 24, 2), ("1.1", 24, 1)),
    *(("2.0", 32, 2), ("2.1", 32, 1), ("2.2", 32, 1)),
    *(("3.0", 64, 2), ("3.1", 64, 1), ("3.2", 64, 1), ("3.3", 64, 1)),
)
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class _Block(nn.Module):
    """An inverted residual, with its batch normalisation folded in."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        wide = 6 * inputs
        self.widen, self.narrow = nn.Conv2d(inputs, wide, 1), nn.Conv2d(wide, outputs, 1)
        self.spread = nn.Conv2d(wide, wide, 3, stride, 1, groups=wide)
        self.adds = stride == 1 and inputs == outputs

    def forward(self, x: Tensor) -> Tensor:
        y = self.narrow(functional.relu6(self.spread(functional.relu6(self.widen(x), True)), True))
        return x + y if self.adds else y


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(True))


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0, mode="bilinear")


class MaskNetwork(nn.Module):
    """An sRGB image (N, 3, S, S), 0 to 1, and its guide (N, 3, S / 16, S / 16), to the logit of skin (N, 1, S, S)."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            *(nn.Conv2d(3, 32, 3, 2, 1), nn.ReLU6(True)),
            *(nn.Conv2d(32, 32, 3, 1, 1, groups=32), nn.ReLU6(True)),
            nn.Conv2d(32, 16, 1),
        )
        widths = [16, *(outputs for _, outputs, _ in _BLOCKS)]
        self.blocks = nn.ModuleList(_Block(inputs, *block[1:]) for inputs, block in zip(widths, _BLOCKS))
        self.at16 = _layer(64 + 3, 48, 1)
        self.context = nn.Sequential(_layer(48, 48, stride=2), _layer(48, 48), _layer(48, 48))
        self.up16 = nn.Sequential(_layer(48, 48), _layer(48, 32, 1))
        self.at8, self.up8 = _layer(32, 32, 1), nn.Sequential(_layer(32, 32), _layer(32, 24, 1))
        self.at4, self.up4 = _layer(24, 24, 1), nn.Sequential(_layer(24, 24), _layer(24, 16, 1))
        self.at2 = nn.Conv2d(16, 16, 1)
        self.up2 = nn.Conv2d(16, 16, 3, padding=1)
        self.out = nn.Conv2d(16, 4, 1)

    def forward(self, image: Tensor, guide: Tensor) -> Tensor:
        levels = [self.stem((image - torch.tensor(_MEAN).view(3, 1, 1)) / torch.tensor(_SPREAD).view(3, 1, 1))]
        for block in self.blocks:
            levels.append(block(levels[-1]))
        x = self.at16(torch.cat([levels[9], 4 * guide], 1))
        x = self.up16(x + _doubled(self.context(x)))
        x = self.up8(_doubled(x) + self.at8(levels[5]))
        x = self.up4(_doubled(x) + self.at4(levels[2]))
        x = functional.relu(_doubled(x) + self.at2(0.2 * levels[0]))
        return functional.pixel_shuffle(self.out(functional.relu(self.up2(x))), 2)

    @torch.no_grad()
    def start_from(self, backbone: dict[str, Tensor]) -> None:
        """Takes the encoder from BACKBONE's weights. Its first layers, the costliest to train, stay as they are."""
        layers = [
            (self.stem[0], "conv_stem", "bn1"),
            (self.stem[2], "blocks.0.0.conv_dw", "blocks.0.0.bn1"),
            (self.stem[4], "blocks.0.0.conv_pw", "blocks.0.0.bn2"),
        ]
        for block, (name, *_) in zip(self.blocks, _BLOCKS, strict=True):
            parts = zip((block.widen, block.spread, block.narrow), ("conv_pw", "conv_dw", "conv_pwl"), strict=True)
            layers += [(one, f"blocks.{name}.{part}", f"blocks.{name}.bn{n}") for n, (one, part) in enumerate(parts, 1)]
        for layer, convolution, norm in layers:
            gain = backbone[f"{norm}.weight"] / (backbone[f"{norm}.running_var"] + 1e-5).sqrt()
            layer.weight.copy_(backbone[f"{convolution}.weight"] * gain.view(-1, 1, 1, 1))
            layer.bias.copy_(backbone[f"{norm}.bias"] - backbone[f"{norm}.running_mean"] * gain)
        for frozen in (self.stem, *self.blocks[:2]):
            frozen.requires_grad_(False)
