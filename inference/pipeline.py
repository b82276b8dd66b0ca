"""Recipe to Asset: the one path that the panel, the CLI and the API share."""

from .asset import Asset, Geometry, Part
from .parts import fit_parts, part_topologies
from .recipe import Recipe
from .shape import skin_vertices
from .skin import skin_maps
from .template import load_template


def geometry(recipe: Recipe) -> Geometry:
    """The skin's and the parts' vertices. No network runs, so this can follow a slider."""
    return fit_parts(skin_vertices(recipe), recipe)


def generate(recipe: Recipe, resolution: int = 1024, device: str = "auto") -> Asset:
    """The finished head, with maps of `resolution` pixels a side made on `device`."""
    maps = skin_maps(recipe, resolution, device)
    shape, topology = geometry(recipe), load_template().topology
    parts = {name: Part(shape.parts[name], part) for name, part in part_topologies().items()}
    return Asset(**vars(maps), recipe=recipe, vertices=shape.skin, faces=topology.faces, uv=topology.uv, parts=parts)
