"""The gums: a ridge that is scalloped around each tooth and runs on into the palate or the mouth's floor."""

import numpy as np

from ..asset import Part
from .meshing import Array, grid, smoothstep
from .teeth import Arch

_PER_TOOTH = np.array([-1.0, -0.72, -0.36, 0.0, 0.36, 0.72])  # columns, from one papilla toward the next
_BEHIND = np.array([0.0, 1.5, 3.0, 3.8])  # columns of the pad behind the last molar, in millimetres
ROOF = 14.0  # Z, up or down, at which the gums end
MARGIN_V = (0.3, 0.5)  # where the outer and the inner margin lie in V; U runs from right to left


def gums(arch: Arch) -> Part:
    """In the space of `teeth`."""
    half = _columns(arch)
    along = np.concatenate([-half[:0:-1], half])
    within = np.abs(along)
    centres = arch.centres()

    def measure(name: str) -> Array:
        return np.interp(within, centres, [getattr(tooth, name) for tooth in arch.teeth])

    ends = np.append(0, np.cumsum([tooth.width for tooth in arch.teeth]))
    between = np.abs(np.interp(within, ends, np.arange(len(ends))) % 1 * 2 - 1)  # 0 mid-tooth, 1 at a papilla
    pad = np.sqrt(1 - (np.maximum(within - ends[-1], 0) / _BEHIND[-1]) ** 2 * 0.999)
    height, edge, lean = measure("height"), measure("edge"), measure("lean")
    papilla = np.interp(within, (0, 20, 45), (0.4, 0.36, 0.26)) * between**2.2
    margin = height * (0.95 - papilla)  # from the biting edge toward the root
    roof = ROOF - arch.rootward * edge
    neck = measure("depth") * 0.47
    collar = neck * (1 - 0.52 * between**2.6)
    root = 0.35 * np.cos(np.pi * between)  # the bone swells over each root

    def rootward(share: float) -> Array:
        return margin + 1.0 + share * (roof - margin - 1.0)

    section = [  # outward, rootward
        (neck - 1.5, roof + 0.3),
        (neck + 0.7 + 0.5 * root, rootward(0.92)),
        (neck + 0.6 + root, rootward(0.45)),
        ((neck + collar) / 2 + 0.55, margin + 1.0),
        (collar + 0.3, margin + 0.2),
        (collar - 0.45, margin - 0.1),
        (-collar + 0.45, margin - 0.1),
        (-collar - 0.4, margin + 0.25),
        (-neck - 1.1, rootward(0.15)),
        (-neck - 2.6, rootward(0.65)),
    ]
    rows = [
        arch.place(along, out * pad - lean * down, edge + arch.rootward * (roof + (down - roof) * pad**0.5))
        for out, down in section
    ]
    # The vault closes on the midline.
    spine = np.stack([0 * along, 14 + (rows[-1][:, 1] - rows[-1][:, 1].min()) * 0.8, 0 * along], axis=-1)
    for share in (0.45, 1.0):
        vault = rows[len(section) - 1] + share * (spine - rows[len(section) - 1])
        vault[:, 2] = arch.rootward * (ROOF + share * (0.5 + smoothstep(vault[:, 1], 12, 28)))
        rows.append(vault)

    outer, inner = MARGIN_V
    v = (0.02, 0.08, 0.17, 0.25, outer - 0.01, outer + 0.02, inner - 0.02, inner + 0.01, 0.56, 0.66, 0.82, 0.98)
    uv = np.stack(np.meshgrid(0.5 + 0.48 * along / along[-1], v), axis=-1)
    return Part(np.concatenate(rows).astype(np.float32), grid(uv, flip=arch.rootward > 0))


def _columns(arch: Arch) -> Array:
    widths = np.array([tooth.width for tooth in arch.teeth])
    return np.append(arch.centres()[:, None] + widths[:, None] / 2 * _PER_TOOTH, widths.sum() + _BEHIND)
