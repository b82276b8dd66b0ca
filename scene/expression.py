"""`head.headwright.expression`: action units, emotions and visemes, which add to the skin's shape keys."""

import json
from typing import Any

import bpy

from ..inference.errors import HeadwrightError
from ..inference.expressions.names import KEYS, MIXES, checked_expression, key_values
from .animation import animated_paths

_quiet: list[None] = []


class HeadwrightExpression(bpy.types.PropertyGroup):
    """Its `added` is JSON: how much of each key's value the sliders gave, so that the artist's own share stays."""


def shape_keys_of(head: bpy.types.Object) -> dict[str, bpy.types.ShapeKey]:
    """Those of KEYS that the skin has."""
    blocks = head.data.shape_keys.key_blocks if head.data.shape_keys else {}
    return {name: blocks[name] for name in KEYS if name in blocks}


def set_expression(head: bpy.types.Object, **amounts: float) -> None:
    """Gives the head these shape keys, action units, emotions and visemes, from 0 to 1. All others go to 0."""
    from .properties import require_head
    from .status import is_linked

    require_head(head)
    amounts = checked_expression(amounts)
    if is_linked(head) or not shape_keys_of(head):
        cause = "is linked from another file" if is_linked(head) else "has no shape keys; press Add Expressions and Rig"
        raise HeadwrightError(f"{head.name!r} {cause}")
    write_sliders(head, {name: amounts.get(name, 0.0) for name in MIXES} | {"added": ""})
    for name, key in _own_keys(head).items():
        key.value = amounts.get(name, 0.0)
    follow_sliders(head)


def follow_sliders(head: bpy.types.Object) -> None:
    """A key that has keyframes or a driver of its own is left to them."""
    sliders = head.headwright.expression
    wanted, added = key_values({name: getattr(sliders, name) for name in MIXES}), json.loads(sliders.added or "{}")
    if all(abs(value - added.get(name, 0.0)) < 1e-6 for name, value in wanted.items()):
        return
    keys = _own_keys(head)
    animated = animated_paths(head.data.shape_keys) if keys else set()
    for name, key in keys.items():
        if key.path_from_id("value") not in animated:
            own = max(key.value - added.get(name, 0.0), key.slider_min)
            key.value = own + wanted[name]
            added[name] = key.value - own
    write_sliders(head, {"added": json.dumps({name: value for name, value in added.items() if value})})


def write_sliders(head: bpy.types.Object, values: dict[str, Any]) -> None:
    """Without the keys following."""
    _quiet.append(None)
    try:
        for name, value in values.items():
            if getattr(head.headwright.expression, name) != value:
                setattr(head.headwright.expression, name, value)
    finally:
        _quiet.pop()


def _own_keys(head: bpy.types.Object) -> dict[str, bpy.types.ShapeKey]:
    """A linked duplicate gets its own mesh first, or the original would make the same face."""
    if head.data.users - head.data.use_fake_user > 1:
        head.data = head.data.copy()
    return shape_keys_of(head)


def _moved(sliders: HeadwrightExpression, context: Any) -> None:
    if not _quiet and not sliders.id_data.data.library:
        follow_sliders(sliders.id_data)


def register() -> None:
    HeadwrightExpression.__annotations__ = {"added": bpy.props.StringProperty()} | {
        name: bpy.props.FloatProperty(name=mix.label, description=", ".join(mix.keys), min=0, max=1, update=_moved)
        for name, mix in MIXES.items()
    }
    bpy.utils.register_class(HeadwrightExpression)
