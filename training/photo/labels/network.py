"""MobileNetV3-Small (Howard et al. 2019) from its ImageNet checkpoint, with a head for the labels."""

from collections.abc import Mapping

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval

from ....inference.photo.labels import SHARES
from .examples import TEACHER_SIZE

PRETRAINED = "timm/mobilenetv3_small_100.lamb_in1k"
FROZEN = 3  # layers that stay as they are: they work on the largest maps, and cost the most to train
AGE_MIDDLE, AGE_UNIT = 40.0, 12.0  # the years at which its age is 0, and in a step of 1
_BLOCKS = ("0.0", "1.0", "1.1", "2.0", "2.1", "2.2", "3.0", "3.1", "4.0", "4.1", "4.2")
_HALVING = ("0.0", "1.0", "2.0", "4.0")
_MEAN, _SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

Checkpoint = Mapping[str, Tensor]


class HardSwish(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        # Exported as two operators, which every device has.
        return functional.hardswish(x) if self.training else x * functional.hardsigmoid(x)


class Normed(nn.Module):
    """A convolution with its batch normalisation."""

    def __init__(self, checkpoint: Checkpoint, conv: str, norm: str, stride: int = 1) -> None:
        super().__init__()
        outputs, inputs, side, _ = checkpoint[f"{conv}.weight"].shape
        groups = outputs if inputs == 1 else 1
        self.conv = nn.Conv2d(inputs * groups, outputs, side, stride, side // 2, groups=groups, bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(outputs)
        _load(self.conv, checkpoint, conv)
        _load(self.norm, checkpoint, norm)

    def forward(self, x: Tensor) -> Tensor:
        return self.norm(self.conv(x))

    def fuse(self) -> None:
        self.conv, self.norm = fuse_conv_bn_eval(self.conv, self.norm), nn.Identity()


class Gate(nn.Module):
    """Squeeze and excitation."""

    def __init__(self, checkpoint: Checkpoint, key: str) -> None:
        super().__init__()
        narrow, wide = checkpoint[f"{key}.conv_reduce.weight"].shape[:2]
        self.reduce, self.expand = nn.Conv2d(wide, narrow, 1), nn.Conv2d(narrow, wide, 1)
        _load(self.reduce, checkpoint, f"{key}.conv_reduce")
        _load(self.expand, checkpoint, f"{key}.conv_expand")

    def forward(self, x: Tensor) -> Tensor:
        return x * functional.hardsigmoid(self.expand(self.reduce(functional.adaptive_avg_pool2d(x, 1)).relu()))


class Block(nn.Sequential):
    """An inverted residual block. The first has no widening layer."""

    def __init__(self, checkpoint: Checkpoint, name: str) -> None:
        key, activation = f"blocks.{name}", nn.ReLU if name < "2" else HardSwish
        convs = ("conv_dw", "conv_pw") if name == _BLOCKS[0] else ("conv_pw", "conv_dw", "conv_pwl")
        layers: list[nn.Module] = []
        for number, conv in enumerate(convs, 1):
            stride = 2 if conv == "conv_dw" and name in _HALVING else 1
            layers.append(Normed(checkpoint, f"{key}.{conv}", f"{key}.bn{number}", stride))
            if conv != convs[-1]:
                layers.append(activation())
            if conv == "conv_dw" and f"{key}.se.conv_reduce.weight" in checkpoint:
                layers.append(Gate(checkpoint, f"{key}.se"))
        super().__init__(*layers)
        self.skips = not name.endswith(".0")

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x) if self.skips else super().forward(x)


class LabelNetwork(nn.Module):
    """sRGB crops (N, 3, S, S), 0 to 1 -> the labels (N, 12), and a guess at the teacher's features."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Sequential(Normed(checkpoint, "conv_stem", "bn1", 2), HardSwish()),
            *(Block(checkpoint, name) for name in _BLOCKS),
            nn.Sequential(Normed(checkpoint, "blocks.5.0.conv", "blocks.5.0.bn1"), HardSwish()),
        )
        self.layers[:FROZEN].requires_grad_(False)
        self.mean, self.spread = torch.tensor([_MEAN, _SPREAD])[..., None, None]
        width = len(checkpoint["blocks.5.0.conv.weight"])
        self.labels, self.imitation = nn.Linear(width, SHARES.stop), nn.Linear(width, TEACHER_SIZE)

    def train(self, mode: bool = True) -> "LabelNetwork":
        super().train(mode)
        for layer in self.layers[:FROZEN].modules():
            if isinstance(layer, Normed):
                layer.eval()
        return self

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        pooled = functional.adaptive_avg_pool2d(self.layers((crops - self.mean) / self.spread), 1).flatten(1)
        return self.labels(functional.dropout(pooled, 0.2, self.training)), self.imitation(pooled)


def pretrained() -> LabelNetwork:
    return LabelNetwork(load_file(hf_hub_download(PRETRAINED, "model.safetensors")))


def _load(layer: nn.Module, checkpoint: Checkpoint, key: str) -> None:
    layer.load_state_dict({name: checkpoint[f"{key}.{name}"] for name in layer.state_dict()})
