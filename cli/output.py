"""What is written for each head: the OUTPUT options, checked. Help reads this, so it loads no library."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..inference.asset import RESOLUTIONS
from ..inference.errors import HeadwrightError, among
from ..inference.expressions.names import checked_expression
from ..inference.map_choices import RELIEFS, MapChoices
from ..inference.portable import choices
from ..inference.sessions import DEVICES
from .folder import head_files

FORMATS = ("blend", *choices.FORMATS, "none")


@dataclass(frozen=True)
class Output:
    resolution: int
    formats: tuple[str, ...]
    lod: str
    maps: MapChoices
    relief: str
    render: bool
    device: str
    expression: Mapping[str, float]
    wear: tuple[Path, ...]

    @classmethod
    def of(
        cls,
        resolution: int = RESOLUTIONS[0],
        formats: str | Iterable[str] = "blend",
        lod: str = choices.DEFAULT_LOD,
        extras: str | Iterable[str] = (),
        normal: str = "opengl",
        displacement: str = "png",
        relief: str = RELIEFS[0],
        render: bool = False,
        device: str = "auto",
        expression: Mapping[str, object] | Iterable[tuple[str, object]] = (),
        wear: Iterable[str | os.PathLike[str]] = (),
    ) -> "Output":
        return cls(
            int(among("resolution", resolution, list(map(str, RESOLUTIONS)))),
            checked_formats(formats.split(",") if isinstance(formats, str) else formats),
            among("level of detail", lod, choices.LODS),
            MapChoices.of(extras, normal, displacement),
            among("relief", relief, RELIEFS),
            bool(render),
            among("device", device, DEVICES),
            checked_expression(dict(expression)),
            tuple(Path(path).absolute() for path in ([wear] if isinstance(wear, str | os.PathLike) else wear)),
        )

    @property
    def needs_blender(self) -> bool:
        return bool(self.formats or self.render)

    @property
    def files(self) -> tuple[str, ...]:
        """The names that are known before the work."""
        return (*(f"head.{kind}" for kind in self.formats if kind != "blend"), *head_files(self.maps))


def checked_formats(names: Iterable[str]) -> tuple[str, ...]:
    chosen = {among("format", name, FORMATS) for name in names}
    if "none" in chosen and len(chosen) > 1:
        raise HeadwrightError("format none cannot be combined with another")
    return tuple(name for name in FORMATS[:-1] if name in chosen)
