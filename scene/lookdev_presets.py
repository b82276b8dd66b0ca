"""The lighting presets. Places are as the camera sees them, so the light turns with it. Colours are linear."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..inference.errors import unknown_name

Colour = tuple[float, float, float]


@dataclass(frozen=True)
class Lamp:
    """A round soft light that faces the head."""

    name: str
    azimuth: float  # degrees from the camera; positive is to the right of the picture
    elevation: float  # degrees
    width: float  # degrees across, as seen from the head: wider is softer
    level: float  # how bright it makes a white matte surface that faces it; 1 is display white
    colour: Colour = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Lighting:
    label: str
    tooltip: str
    lamps: tuple[Lamp, ...]
    sky: Colour  # the ambient light from above
    ground: Colour  # and from below
    backdrop: Colour  # what the camera sees behind the head; it lights nothing


# Dark skin shows its form by reflections more than by shading, so every preset has wide lamps at
# angles that reflect. Levels add up to about 1 on the face, which keeps the lightest skin from clipping.
LIGHTING: Mapping[str, Lighting] = {
    "studio": Lighting(
        "Studio",
        "A large soft key, a gentle fill and an edge light, on gray",
        (
            Lamp("Key", -34, 26, 40, 0.95),
            Lamp("Fill", 42, 2, 55, 0.22),
            Lamp("Edge", 140, 28, 35, 0.45),
        ),
        sky=(0.13, 0.13, 0.135),
        ground=(0.10, 0.095, 0.09),
        backdrop=(0.20, 0.205, 0.215),
    ),
    "outdoor": Lighting(
        "Outdoor",
        "Warm, hazy afternoon sun under a blue sky",
        (Lamp("Sun", 38, 30, 7, 1.0, (1.0, 0.93, 0.82)), Lamp("Bounce", -35, -8, 50, 0.12, (1.0, 0.96, 0.9))),
        sky=(0.30, 0.37, 0.50),
        ground=(0.15, 0.14, 0.11),
        backdrop=(0.36, 0.46, 0.58),
    ),
    "rim": Lighting(
        "Rim",
        "Two edge lights and a low key, on black: shows the outline and the relief",
        (
            Lamp("Key", -20, 32, 34, 0.5),
            Lamp("Rim Left", -128, 16, 30, 1.3, (0.92, 0.96, 1.0)),
            Lamp("Rim Right", 128, 16, 30, 1.3, (1.0, 0.97, 0.93)),
        ),
        sky=(0.04, 0.04, 0.045),
        ground=(0.035, 0.035, 0.035),
        backdrop=(0.016, 0.017, 0.02),
    ),
    "flat": Lighting(
        "Flat",
        "Even, nearly shadowless light: shows the skin's own color",
        (Lamp("Front", 0, 10, 30, 0.3),),
        sky=(0.72, 0.72, 0.72),
        ground=(0.66, 0.66, 0.66),
        backdrop=(0.45, 0.45, 0.45),
    ),
}


def lighting_named(name: str) -> Lighting:
    if name not in LIGHTING:
        raise unknown_name("lighting", name, LIGHTING)
    return LIGHTING[name]
