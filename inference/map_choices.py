"""Which map files are written, in which form, and how a material uses their relief."""

from collections.abc import Iterable
from dataclasses import dataclass

from .errors import among

MAP_NAMES = ("albedo", "specular", "roughness", "normal", "displacement")
EXTRAS = ("cavity", "subsurface", "masks")
NORMALS, DISPLACEMENTS = ("opengl", "directx"), ("png", "exr")
RELIEFS = ("bump", "displacement")
REGIONS = ("forehead", "nose", "cheeks", "chin", "ears", "neck", "brows", "eyelids", "lips", "beard", "scalp", "t_zone")


@dataclass(frozen=True)
class MapChoices:
    extras: tuple[str, ...] = ()
    normal: str = NORMALS[0]
    displacement: str = DISPLACEMENTS[0]

    @classmethod
    def of(cls, extras: str | Iterable[str], normal: str, displacement: str) -> "MapChoices":
        """From names as people type them. `extras` may be one text, with commas."""
        names = filter(str.strip, extras.split(",")) if isinstance(extras, str) else extras
        chosen = {among("extra map", name, EXTRAS) for name in names}
        forms = (
            among("normal convention", normal, NORMALS),
            among("displacement format", displacement, DISPLACEMENTS),
        )
        return cls(tuple(name for name in EXTRAS if name in chosen), *forms)

    @property
    def files(self) -> dict[str, str]:
        """Each map's file name."""
        masks = [f"mask_{region}" for region in REGIONS if "masks" in self.extras]
        names = (*MAP_NAMES, *(name for name in self.extras if name != "masks"), *masks)
        return {name: f"{name}.{self.displacement if name == 'displacement' else 'png'}" for name in names}
