"""`headwright generate`."""

import argparse
from pathlib import Path

from ..inference import sessions
from ..inference.asset import Asset
from ..inference.errors import HeadwrightError
from ..inference.recipe import Recipe
from ..inference.recipe_file import load_recipe, to_json
from ..inference.values import control_named
from .folder import BLEND, HEAD_FILES, MAPS, PREVIEW, RECIPE, head_folder
from .process import exiting_on_signal, quiet, say

_PREVIEW_SIZE, _PREVIEW_SAMPLES = 512, 16
_NOISY_SAMPLES = 64  # for a build without the denoiser


def generate(arguments: argparse.Namespace) -> None:
    recipe = _recipe(arguments.controls, arguments.recipe)
    needs_blender = bool(arguments.formats) or arguments.render
    with head_folder(arguments.output, arguments.force) as draft:
        folder = draft.path
        if needs_blender:
            with exiting_on_signal(draft.discard):
                _load_blender()
        asset = _write_maps(recipe, arguments.resolution, arguments.device, folder)
        if needs_blender:
            with exiting_on_signal(draft.discard), quiet():
                _write_scene(asset, folder, "blend" in arguments.formats, arguments.render)
        (folder / RECIPE).write_bytes(to_json(recipe).encode())
        names = [name for name in HEAD_FILES if (folder / name).exists()]
    ancestry = ",".join(f"{name}={share:.3g}" for name, share in recipe.ancestry.items())
    say(f"Seed {recipe.seed}, age {recipe.age:g}, gender {recipe.gender:g}, ancestry {ancestry}")
    say(f"Device: {sessions.device_in_use()}" + (f" ({problem})" if (problem := sessions.device_problem()) else ""))
    say(f"Wrote {arguments.output}: {', '.join(names)}")


def _recipe(given: list[tuple[str, str]], file: Path | None) -> Recipe:
    controls: dict[str, str] = {}
    for typed, value in given:
        name = control_named(typed).name
        if name in controls:
            hint = "; write a mix as in --ancestry african,european" if name == "ancestry" else ""
            raise HeadwrightError(f"{name} is given twice{hint}")
        controls[name] = value
    return load_recipe(file).replace(**controls) if file else Recipe(**controls)


def _load_blender() -> None:
    try:
        import bpy  # noqa: F401
    except ImportError as error:
        raise HeadwrightError(
            f"{BLEND} and --render need Blender ({error}); install the 'blender' extra, or use --format none"
        ) from error


def _write_maps(recipe: Recipe, resolution: int, device: str, folder: Path) -> Asset:
    from ..inference import pipeline
    from ..inference.png import encode_png

    asset = pipeline.generate(recipe, resolution, device)
    for name, file in MAPS.items():
        (folder / file).write_bytes(encode_png(getattr(asset, name)))
    return asset


def _write_scene(asset: Asset, folder: Path, blend: bool, preview: bool) -> None:
    from .. import add_head
    from ..scene.export import save_blend, start_empty_file
    from ..scene.render import has_denoiser, render

    start_empty_file()
    head = add_head(asset.recipe, asset=asset)
    if preview:
        render(head, folder / PREVIEW, _PREVIEW_SIZE, _PREVIEW_SAMPLES if has_denoiser() else _NOISY_SAMPLES)
    if blend:
        save_blend(head, folder / BLEND)
