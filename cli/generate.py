"""`headwright generate`, and the writing of a head that the other commands share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..inference import sessions
from ..inference.asset import Asset
from ..inference.errors import HeadwrightError
from ..inference.files import write_files
from ..inference.recipe import Recipe
from ..inference.recipe_file import load_recipe, to_json
from ..inference.values import control_named
from .folder import BLEND, PREVIEW, RECIPE, Draft, choices_file, head_folder
from .output import Output
from .process import exiting_on_signal, quiet, say

_PREVIEW_SIZE, _PREVIEW_SAMPLES = 512, 16
_NOISY_SAMPLES = 64  # for a build without the denoiser


def generate(arguments: argparse.Namespace) -> None:
    controls = given_controls(arguments)
    recipe = load_recipe(arguments.recipe).replace(**controls) if arguments.recipe else Recipe(**controls)
    with head_folder(arguments.output, arguments.force, arguments.wanted.files) as draft:
        prepare_blender(arguments.wanted, draft)
        _, names = write_head(recipe, arguments.wanted, draft)
    is_photographed = recipe.likeness_of("shape_seed") or recipe.likeness_of("skin_seed")
    say(f"{'From a photo' if is_photographed else f'Seed {recipe.seed}'}, {person(recipe)}")
    say_written(arguments.output, names)


def given_controls(arguments: argparse.Namespace) -> dict[str, Any]:
    controls: dict[str, Any] = named_once(arguments.controls)
    if arguments.mask:
        from ..inference.texture.editing import mask_shares

        controls["mask"] = mask_shares(arguments.mask)
    return controls


def named_once(given: list[tuple[str, str]]) -> dict[str, str]:
    controls: dict[str, str] = {}
    for typed, value in given:
        name = control_named(typed).name
        if name in controls:
            hint = "; write a mix as in --ancestry african,european" if name == "ancestry" else ""
            raise HeadwrightError(f"{name} is given twice{hint}")
        controls[name] = value
    return controls


def prepare_blender(wanted: Output, draft: Draft) -> None:
    """Loads Blender if the output needs it, so that its absence is known before the work."""
    if wanted.needs_blender:
        try:
            with exiting_on_signal(draft.discard):
                import bpy  # noqa: F401
        except ImportError as error:
            raise HeadwrightError(
                f"{BLEND}, the other formats and --render need Blender ({error}); "
                "install the 'blender' extra, or use --format none"
            ) from error


def write_head(
    recipe: Recipe, wanted: Output, draft: Draft, when_added: Callable[[Any], None] | None = None
) -> tuple[Asset, list[str]]:
    """Also returns the files' names. `when_added` gets the head's object, if the output needs one."""
    folder, wearables = draft.path, wearables_of(wanted)
    if any(wearable.covers_the_scalp for wearable in wearables):
        recipe = recipe.replace(hair="none", hat="none")
    asset = _write_maps(recipe, wanted, folder)
    if wanted.needs_blender:
        with exiting_on_signal(draft.discard), quiet():
            _write_scene(asset, wanted, folder, wearables, when_added)
    (folder / RECIPE).write_bytes(to_json(recipe).encode())
    return asset, [name for name in wanted.files if (folder / name).exists()]


def person(recipe: Recipe) -> str:
    ancestry = ",".join(f"{name}={share:.3g}" for name, share in recipe.ancestry.items())
    return f"age {recipe.age:g}, gender {recipe.gender:g}, ancestry {ancestry}"


def say_written(folder: Path, names: list[str]) -> None:
    say(f"Device: {sessions.device_in_use()}" + (f" ({problem})" if (problem := sessions.device_problem()) else ""))
    say(f"Wrote {folder}: {', '.join(names)}")


def wearables_of(wanted: Output) -> list[Any]:
    if not wanted.wear:
        return []
    from ..inference.makehuman.mhclo import read_mhclo

    wearables = list(map(read_mhclo, wanted.wear))
    for wearable in (wearable for wearable in wearables if wearable.missing):
        print(f"headwright: warning: {wearable.lack}", file=sys.stderr)
    return wearables


def _write_maps(recipe: Recipe, wanted: Output, folder: Path) -> Asset:
    from ..inference import pipeline
    from ..inference.map_files import map_files

    asset = pipeline.generate(recipe, wanted.resolution, wanted.device)
    write_files(folder, map_files(recipe, asset, wanted.maps) | choices_file(wanted.maps))
    return asset


def _write_scene(
    asset: Asset, wanted: Output, folder: Path, wearables: list[Any], when_added: Callable[[Any], None] | None
) -> None:
    from .. import add_head, set_expression
    from ..scene.blend_file import save_blend, start_empty_file
    from ..scene.makehuman_assets import wear
    from ..scene.portable.writing import exported
    from ..scene.render import has_denoiser, render

    start_empty_file()
    head = add_head(asset.recipe, asset=asset, relief=wanted.relief)
    for wearable in wearables:
        wear(head, wearable)
    if wanted.expression:
        set_expression(head, **wanted.expression)
    if when_added:
        when_added(head)
    if wanted.render:
        render(head, folder / PREVIEW, _PREVIEW_SIZE, _PREVIEW_SAMPLES if has_denoiser() else _NOISY_SAMPLES)
    if kinds := [kind for kind in wanted.formats if kind != "blend"]:
        write_files(folder, exported(head, asset, "head", kinds, wanted.lod))
    if "blend" in wanted.formats:
        save_blend(head, folder / BLEND)
