"""Each part's three colours, in linear Rec. 709. The channels of its pattern image say where each one goes."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ..hair_color import WHITE_HAIR, hair_albedo, white_share
from ..recipe import Recipe
from .traits import traits

Colour = tuple[float, float, float]
IRIS_TILES = 2  # a side of the iris image holds this many different irises

# Along iris_color:  the body of the iris,   the zone around the pupil
_IRISES = (
    ((0.09, 0.145, 0.205), (0.115, 0.14, 0.16)),  # blue
    ((0.12, 0.145, 0.158), (0.14, 0.125, 0.095)),  # gray
    ((0.1, 0.125, 0.072), (0.14, 0.1, 0.04)),  # green
    ((0.105, 0.08, 0.038), (0.115, 0.056, 0.02)),  # hazel
    ((0.058, 0.026, 0.011), (0.053, 0.021, 0.008)),  # brown
    ((0.016, 0.008, 0.005), (0.017, 0.007, 0.004)),  # dark brown
)
_BLACK = (0.0, 0.0, 0.0)
_AMBER = (0.17, 0.095, 0.035)


def part_colours(name: str, recipe: Recipe) -> Mapping[str, Colour]:
    """What the material of the part `name` reads: its colours, and for an eye the choice of iris."""
    person = traits(recipe.skin_seed)
    old = (recipe.age - 15) / 65
    dark = max(recipe.skin_tone - 3, 0) / 7
    if name.startswith("eye"):
        return _iris(recipe, name) | _sclera(old, dark, person.veins)
    if name in ("hair", "facial_hair"):
        own = tuple(hair_albedo(recipe.hair_color, recipe.hair_redness).tolist())
        return {"red": own, "green": WHITE_HAIR, "graying": (white_share(recipe.graying), 0.0, 0.0)}
    if name == "lashes":
        # Lashes are darker than brows, and turn white later.
        hair = hair_albedo(recipe.hair_color, recipe.hair_redness, 0.2 * recipe.graying**2)
        lash = (0.3 * hair / np.sqrt(1 + 6 * hair[1])).tolist()
        return {"red": tuple(lash), "green": _mix(lash, hair.tolist(), 0.6), "blue": _BLACK}
    if name == "tear_lines":
        flesh = _mix((0.5, 0.225, 0.19), (0.12, 0.048, 0.04), dark)
        return {"red": flesh, "green": _mix((0.55, 0.34, 0.3), (0.17, 0.1, 0.08), dark), "blue": (0.035, 0.014, 0.011)}
    if name.startswith("teeth"):
        stain = 0.2 + 0.6 * old + 0.2 * person.tooth_shade
        stain += abs(recipe.tooth_color) * ((1.9 if recipe.tooth_color > 0 else -0.7) - stain)
        enamel = _mix((0.74, 0.7, 0.6), (0.6, 0.5, 0.32), stain)
        return {"red": enamel, "green": _mix((0.66, 0.53, 0.33), (0.46, 0.31, 0.13), stain), "blue": (0.44, 0.46, 0.47)}
    if name.startswith("gums"):  # melanin darkens the firm band of the gum, not the loose red lining beyond it
        return {
            "red": _mix((0.6, 0.24, 0.22), (0.25, 0.1, 0.1), dark),
            "green": (0.4, 0.08, 0.085),
            "blue": (0.66, 0.36, 0.33),
        }
    return {"red": (0.48, 0.15, 0.15), "green": (0.3, 0.075, 0.1), "blue": (0.62, 0.42, 0.39)}


def _iris(recipe: Recipe, name: str) -> dict[str, Colour]:
    person = traits(recipe.skin_seed)
    stop = min(int(recipe.iris_color * 5), 4)
    body, ring = (_mix(a, b, recipe.iris_color * 5 - stop) for a, b in zip(_IRISES[stop], _IRISES[stop + 1]))
    ring = _mix(ring, _AMBER, 0.7 * max(person.iris_ring, 0) * max(1 - recipe.iris_color / 0.8, 0))
    dimmer = 0.15 - 0.15 * person.iris_lightness
    arcus = 0.15 * (max(recipe.age - 52, 0) / 28) ** 1.5  # the pale ring of old age
    tile = min(int((person.iris_pattern + 1) / 2 * IRIS_TILES**2), IRIS_TILES**2 - 1)
    turn = math.pi * person.iris_turn + (2.4 if name == "eye_right" else 0.0)
    return {
        "iris_red": _mix(body, _BLACK, dimmer),
        "iris_green": _mix(ring, _BLACK, dimmer),
        "iris_blue": (0.85 * arcus, 0.92 * arcus, arcus),
        "iris_tile": ((tile % IRIS_TILES + 0.5) / IRIS_TILES, (tile // IRIS_TILES + 0.5) / IRIS_TILES, 0.0),
        "iris_turn": (0.0, 0.0, turn),
        "pupil": (recipe.pupil_size * (0.28 if recipe.pupil_size > 0 else 0.14), 0.0, 0.0),
    }


def _sclera(old: float, dark: float, veins: float) -> dict[str, Colour]:
    # On dark skin the conjunctiva holds pigment too; a fair person's white would glow there.
    white = _mix(_mix((0.53, 0.49, 0.47), (0.43, 0.37, 0.3), old), (0.24, 0.205, 0.17), 0.92 * dark)
    corner = _mix(_mix((0.48, 0.32, 0.29), (0.41, 0.27, 0.2), old), (0.16, 0.1, 0.072), 0.92 * dark)
    return {"red": white, "green": _mix(white, (0.36, 0.05, 0.04), 0.6 + 0.22 * old + 0.18 * veins), "blue": corner}


def _mix(a: Sequence[float], b: Sequence[float], t: float) -> Colour:
    return a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1]), a[2] + t * (b[2] - a[2])
