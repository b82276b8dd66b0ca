"""Keeping heads right through undo, saving, loading, rendering, duplication and animation.

Files with no head in them never load the heavy modules.
"""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import expression, timer
from .animation import animated_properties
from .mask_records import canvas_of
from .paint_layers import layers_of
from .properties import all_heads, is_head, write
from .status import are_identities_held, editing, is_linked, is_live
from .texture_properties import edited_materials, write_edit

_arriving: set[int] = set()  # heads from another file that are not in a collection yet


@persistent
def _after_import(context: Any) -> None:
    arrived = (item.id for item in context.import_items if isinstance(item.id, bpy.types.Object))
    _arriving.update(obj.session_uid for obj in arrived if is_head(obj))
    _place_arrivals()


def _place_arrivals() -> None:
    """Link, and a script's `libraries.load`, bring a head's parts into the file but not into the scene."""
    for head in all_heads() if _arriving else ():
        if head.session_uid in _arriving and head.users_collection:
            from .part_objects import show_parts

            _arriving.remove(head.session_uid)
            show_parts(head)


@persistent
def _finish(*_: Any) -> None:
    _place_arrivals()
    timer.finish_heads(final=True)


@persistent
def _before_save(*_: Any) -> None:
    _finish()
    for head in (head for head in all_heads() if not head.library):
        from . import images, map_records, part_objects

        part_objects.drop_deleted_parts(head)
        for image in map_records.maps_of(head):
            images.pack_strokes(image)
    painted = [material.headwright.edited for material in edited_materials()]
    painted += [texture.image for head in all_heads() for texture, _, _ in layers_of(head)]
    for image in (*painted, *filter(None, map(canvas_of, bpy.data.objects))):
        if image.is_dirty and image.packed_file and not image.library:
            image.pack()


@persistent
def _after_render(*_: Any) -> None:
    for head in all_heads():
        from . import images, map_records

        for image in map_records.maps_of(head):
            images.note_rendered(image)
    for material in edited_materials():
        from . import images

        images.note_rendered(material.headwright.edited)


@persistent
def _after_undo(*_: Any) -> None:
    for head in all_heads():
        from . import sync

        sync.after_undo(head)
    for material in edited_materials():
        from . import texture_sync

        texture_sync.after_undo(material)
    timer.finish_heads()


@persistent
def _after_frame_change(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """Blender calls no `update` for an animated property. It evaluates again after this, so no frame lags."""
    for head in [obj for obj in bpy.data.objects if obj.animation_data and is_head(obj)]:
        names = animated_properties(head)
        # A render animates only its own copy of the head.
        evaluated = head.evaluated_get(depsgraph).headwright if names else None
        if _follow_expression(head, names, evaluated) and is_live(head):
            values = {name: getattr(evaluated, name) for name in names if hasattr(evaluated, name)}
            write(head.headwright, {name: v for name, v in values.items() if v != getattr(head.headwright, name)})
            in_viewport = depsgraph.mode == "VIEWPORT"
            with editing(in_viewport and not bpy.app.background):
                _follow_animation(scene, head, draft=in_viewport and timer.is_playing())
    for material in edited_materials():
        if names := animated_properties(material):
            evaluated = material.evaluated_get(depsgraph).headwright
            values = {name: getattr(evaluated, name) for name in names if hasattr(evaluated, name)}
            write_edit(material.headwright, {n: v for n, v in values.items() if v != getattr(material.headwright, n)})
            is_shown = depsgraph.mode == "VIEWPORT" and not bpy.app.background
            _follow_texture(scene, material, draft=is_shown and timer.is_playing(), final=not is_shown)


@persistent
def _after_change(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """A driver or an edited keyframe moves a control with no change of frame, and a new copy may lack its parts."""
    if depsgraph.id_type_updated("MATERIAL"):
        for material in filter(animated_properties, edited_materials()):
            _follow_texture(scene, material, draft=not bpy.app.background, final=True)
    if not depsgraph.id_type_updated("OBJECT"):
        return
    _place_arrivals()
    objects = [update.id.original for update in depsgraph.updates if isinstance(update.id, bpy.types.Object)]
    for head in filter(is_head, objects):
        if _follow_expression(head, animated_properties(head), head.headwright) and is_live(head):
            _follow_animation(scene, head, draft=not bpy.app.background)
        if depsgraph.id_type_updated("COLLECTION") and is_live(head):
            from .outfit import connect

            connect(head)


def _follow_expression(head: bpy.types.Object, names: set[str], evaluated: Any) -> bool:
    """Returns whether any of the animated `names` is a control of the person."""
    sliders = [name.removeprefix("expression.") for name in names if name.startswith("expression.")]
    if sliders and not is_linked(head):
        expression.write_sliders(head, {name: getattr(evaluated.expression, name) for name in sliders})
        expression.follow_sliders(head)
    return len(names) > len(sliders)


def _follow_animation(scene: bpy.types.Scene, head: bpy.types.Object, draft: bool) -> None:
    from . import sync

    if not are_identities_held():
        _lock_interface(scene)
        sync.catch_up(head, draft)


def _follow_texture(scene: bpy.types.Scene, material: bpy.types.Material, draft: bool, final: bool) -> None:
    from . import texture_sync

    if not are_identities_held():
        _lock_interface(scene)
        texture_sync.catch_up(material, draft, final)


def _lock_interface(scene: bpy.types.Scene) -> None:
    """A render changes meshes and images from its own thread, and the viewport must not draw them meanwhile."""
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True


_HANDLERS = (
    ("blend_import_post", _after_import),
    ("depsgraph_update_post", _after_change),
    ("frame_change_post", _after_frame_change),
    ("load_post", _finish),  # an autosave can hold a drag that had not ended
    ("object_bake_pre", _finish),
    ("redo_post", _after_undo),
    ("render_init", _finish),
    ("render_post", _after_render),
    ("save_pre", _before_save),
    ("undo_post", _after_undo),
)


def register() -> None:
    for event, handler in _HANDLERS:
        if handler not in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for event, handler in _HANDLERS:
        if handler in getattr(bpy.app.handlers, event):
            getattr(bpy.app.handlers, event).remove(handler)
    timer.stop()
