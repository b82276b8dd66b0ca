"""A photo head's capture, kept once in the file.

The recipe texts on a head and on its maps name the capture by digest. The data is in a hidden node group that each of
them points to, so Blender brings it along on Append and Link, and drops it from the file with its last user. On the
head itself it would be copied at every tick of a slider.
"""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING

import bpy

from ..inference.errors import HeadwrightError

if TYPE_CHECKING:
    from ..inference.likeness import Capture
    from ..inference.recipe import Recipe

_RECORD = "headwright_capture"
_decoded: weakref.WeakValueDictionary[str, Capture] = weakref.WeakValueDictionary()


def holder_for(recipe: Recipe, held: bpy.types.NodeTree | None = None) -> bpy.types.NodeTree | None:
    """The local data-block that holds `recipe`'s capture, if it has one: `held` where that will do."""
    if recipe.likeness is None:
        return None
    capture = recipe.likeness.capture
    if digest_of(held) == capture.digest and not held.library:  # type: ignore[union-attr]
        return held
    holders = _holders(capture.digest)
    if holders:
        return next((holder for holder in holders if not holder.library), None) or holders[0].copy()
    from ..inference.capture_file import encoded

    holder = bpy.data.node_groups.new(".Headwright Photo", "ShaderNodeTree")
    holder[_RECORD] = {"digest": capture.digest, **encoded(capture)}
    _decoded[capture.digest] = capture
    return holder


def find_capture(digest: str) -> Capture:
    capture = _decoded.get(digest)
    if capture is None:
        from ..inference.capture_file import decoded

        holders = _holders(digest)
        if not holders:
            raise HeadwrightError("the head's photo layer has been deleted from this file")
        capture = _decoded[digest] = decoded(holders[0][_RECORD], digest)
    return capture


def digest_of(holder: bpy.types.NodeTree | None) -> str:
    """Empty for no holder, and for the stand-in of one whose library has gone."""
    return holder[_RECORD]["digest"] if holder is not None and _RECORD in holder else ""


def has_photo(head: bpy.types.Object) -> bool:
    return bool(digest_of(head.headwright.capture))


def has_lost_photo(head: bpy.types.Object) -> bool:
    return not has_photo(head) and '"photo"' in head.headwright.recipe_json


def _holders(digest: str) -> list[bpy.types.NodeTree]:
    return [group for group in bpy.data.node_groups if digest_of(group) == digest]
