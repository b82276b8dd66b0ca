"""The buttons' operators and `blender -c headwright`. Each imports its logic only when it runs."""

import bpy

from ..scene.variations import close_grid
from . import (
    add,
    animation,
    batch,
    edit,
    exchange,
    from_photo,
    from_video,
    landmarks,
    lookdev,
    maps,
    people,
    photo,
    recipe_files,
    skin_edits,
    texture,
)

_MODULES = (
    add,
    animation,
    batch,
    edit,
    exchange,
    from_video,
    from_photo,
    landmarks,
    lookdev,
    maps,
    people,
    photo,
    recipe_files,
    skin_edits,
    texture,
)
_CLASSES = [operator for module in _MODULES for operator in module.CLASSES]
_commands: list[object] = []


def _run_command(argv: list[str]) -> int:
    from ..cli.main import main

    return main(argv)


def register() -> None:
    if _commands:
        return
    for operator in _CLASSES:
        bpy.utils.register_class(operator)
    bpy.types.Scene.headwright_batch = bpy.props.PointerProperty(type=batch.HeadwrightBatch)
    bpy.types.VIEW3D_MT_mesh_add.append(add.draw_menu_item)
    _commands.append(bpy.utils.register_cli_command("headwright", _run_command))


def unregister() -> None:
    if not _commands:
        return
    bpy.utils.unregister_cli_command(_commands.pop())
    from_photo.forget_question()
    close_grid()
    batch.stop()
    del bpy.types.Scene.headwright_batch
    bpy.types.VIEW3D_MT_mesh_add.remove(add.draw_menu_item)
    for operator in reversed(_CLASSES):
        bpy.utils.unregister_class(operator)
