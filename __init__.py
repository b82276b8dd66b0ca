"""Headwright: photoreal heads from sliders and photos. Registration and the public API; see docs/api.md."""

import atexit
import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .cli.batch.command import batch
    from .cli.dataset import dataset
    from .inference.errors import HeadwrightError
    from .inference.map_files import save_maps
    from .inference.mixing import mix, variations
    from .inference.photo.pipeline import from_photo
    from .inference.photo.types import Source
    from .inference.pipeline import generate, geometry
    from .inference.recipe import Recipe
    from .inference.recipe_file import load_recipe, save_recipe
    from .inference.sequences import in_steps
    from .inference.skin import skin_albedo
    from .inference.texture.editing import project_texture
    from .inference.thumbnail import thumbnail
    from .inference.video.pipeline import from_video
    from .scene.contact_sheet import contact_sheet
    from .scene.expression import set_expression
    from .scene.head import add_head
    from .scene.makehuman_assets import add_asset
    from .scene.performance import import_live_link, perform
    from .scene.portable.writing import export
    from .scene.render import render

__all__ = [
    "HeadwrightError",
    "Recipe",
    "Source",
    "add_asset",
    "add_head",
    "batch",
    "contact_sheet",
    "dataset",
    "export",
    "from_photo",
    "from_video",
    "generate",
    "geometry",
    "import_live_link",
    "in_steps",
    "load_recipe",
    "mix",
    "perform",
    "project_texture",
    "render",
    "save_maps",
    "save_recipe",
    "set_expression",
    "skin_albedo",
    "thumbnail",
    "variations",
]

# Imported on first use: enabling the add-on must not load numpy, and `generate` must not need bpy.
_MODULES = {
    "HeadwrightError": ".inference.errors",
    "Recipe": ".inference.recipe",
    "Source": ".inference.photo.types",
    "add_asset": ".scene.makehuman_assets",
    "add_head": ".scene.head",
    "contact_sheet": ".scene.contact_sheet",
    "batch": ".cli.batch.command",
    "dataset": ".cli.dataset",
    "export": ".scene.portable.writing",
    "from_photo": ".inference.photo.pipeline",
    "from_video": ".inference.video.pipeline",
    "generate": ".inference.pipeline",
    "geometry": ".inference.pipeline",
    "import_live_link": ".scene.performance",
    "in_steps": ".inference.sequences",
    "load_recipe": ".inference.recipe_file",
    "mix": ".inference.mixing",
    "perform": ".scene.performance",
    "project_texture": ".inference.texture.editing",
    "render": ".scene.render",
    "save_maps": ".inference.map_files",
    "save_recipe": ".inference.recipe_file",
    "set_expression": ".scene.expression",
    "skin_albedo": ".inference.skin",
    "thumbnail": ".inference.thumbnail",
    "variations": ".inference.mixing",
}
_REGISTERED = (
    ".scene.properties",
    ".scene.texture_properties",
    ".scene.handlers",
    ".preferences",
    ".operators",
    ".panels",
)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def register() -> None:
    """Adds the properties, operators and panels to Blender. A second call does nothing."""
    for name in _REGISTERED:
        importlib.import_module(name, __name__).register()
    if importlib.import_module("bpy").app.module:
        # Python hangs or crashes on exit while bpy, as a module, still holds our callbacks.
        atexit.unregister(unregister)
        atexit.register(unregister)


def unregister() -> None:
    for name in reversed(_REGISTERED):
        importlib.import_module(name, __name__).unregister()
