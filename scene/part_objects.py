"""The objects of a head's eyes, teeth and other parts, and which head each belongs to."""

import bpy

from ..inference.asset import Floats, Topology
from ..inference.recipe import Recipe
from .meshes import new_mesh
from .part_materials import dress_part, tint_part
from .properties import all_heads, write


def add_part(head: bpy.types.Object, name: str, vertices: Floats, topology: Topology, recipe: Recipe) -> None:
    label = f"{head.name} {name.replace('_', ' ').title()}"
    part = bpy.data.objects.new(label, new_mesh(label, vertices, topology))
    dress_part(part, name)
    tint_part(part, name, recipe)
    hold_part(head, name, part)


def hold_part(head: bpy.types.Object, name: str, part: bpy.types.Object) -> None:
    """Makes a new object the head's child, and its part of that name."""
    write(part.headwright, {"part": name})
    part.parent = head
    _link_beside(head, part)
    hold = head.headwright.parts.get(name) or head.headwright.parts.add()
    hold.name, hold.object = name, part


def release_part(head: bpy.types.Object, name: str, keep: bool) -> None:
    """Deletes it, or keeps it hidden as an ordinary child."""
    holds = head.headwright.parts
    if name not in holds:
        return
    part = holds[name].object
    holds.remove(holds.find(name))
    if part and keep:
        write(part.headwright, {"part": ""})
        part.name, part.hide_render, part.hide_viewport = f"{part.name} Edited", True, True
    elif part:
        bpy.data.batch_remove([part, part.data] if part.data.users == 1 else [part])


def parts_of(head: bpy.types.Object) -> dict[str, bpy.types.Object]:
    """The head's own parts by name. A copy that was made without its children gets them here."""
    parts = {}
    for hold in head.headwright.parts:
        part = hold.object
        if part is not None and part.parent != head and _held_by_another(head, hold):
            part = hold.object = _replacement(head, hold)
        if part is not None:
            parts[hold.name] = part
    return parts


def show_parts(head: bpy.types.Object) -> None:
    """Puts the parts that are in no collection beside the head."""
    for hold in head.headwright.parts:
        if hold.object and not hold.object.users_collection:
            _link_beside(head, hold.object)


def drop_deleted_parts(head: bpy.types.Object) -> None:
    """The head's hold would keep a deleted part in the file, and Append would bring it back."""
    for hold in head.headwright.parts:
        if hold.object and head.users_collection and not hold.object.users_collection:
            hold.object = None


def _held_by_another(head: bpy.types.Object, hold: bpy.types.PropertyGroup) -> bool:
    """False for a part that the artist has only given a new parent, such as a bone."""
    others = (other for other in all_heads() if other != head)
    return any(theirs.object == hold.object for other in others for theirs in other.headwright.parts)


def _replacement(head: bpy.types.Object, hold: bpy.types.PropertyGroup) -> bpy.types.Object | None:
    for child in head.children:
        if child.headwright.part == hold.name:
            return child
    if not hold.object.users_collection:
        return None
    copy = hold.object.copy()  # its mesh is copied when it first moves
    copy.parent, copy.matrix_parent_inverse = head, hold.object.matrix_parent_inverse
    _link_beside(head, copy)
    return copy


def _link_beside(head: bpy.types.Object, part: bpy.types.Object) -> None:
    for collection in head.users_collection:
        if collection.is_editable and not collection.override_library:
            collection.objects.link(part)
