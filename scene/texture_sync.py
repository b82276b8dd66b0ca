"""Keeping the edited copy of an artist's texture in step with its material's sliders.

The copy records what it shows. The face is projected once in a session, when it is first needed.
"""

import base64
import json
import os
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

import bpy
import cv2
import numpy as np

from ..inference.asset import RESOLUTIONS, Bytes, Floats
from ..inference.errors import HeadwrightError
from ..inference.mask_file import mask_in
from ..inference.steps import Progress, completed
from ..inference.texture.editing import EditableTexture
from ..inference.texture.projection import as_picture, projecting, reduced
from ..inference.texture_edits import TEXTURE_EDITS
from ..preferences import preferred_device
from . import texture_images, timer
from .map_records import RECORD as MAP_RECORD
from .status import note_failure
from .texture_properties import edited_materials, write_edit
from .textured_mesh import base_colour_node, mesh_wearing

_RECORD = "headwright_edit"
_PREVIEW = 576  # pixels along the longer side of a draft
_REMEMBERED = 3


@dataclass
class _Opened:
    source: tuple[Any, ...]  # tells whether the original is still the same
    texture: EditableTexture
    preview: Bytes
    recoloured: dict[float, EditableTexture] = field(default_factory=dict)


_opened: dict[int, _Opened] = {}  # by the original image
_shown: dict[int, int | None] = {}  # edited image -> the checksum of the file that its pixels came from
_lifted: dict[tuple[int, int], str] = {}  # strokes that were only pixels on that file, for undo


def starting(obj: bpy.types.Object, material: bpy.types.Material) -> Generator[Progress, None, str]:
    """Gives the material a copy of its base-color image to edit, and returns how the face was found."""
    node = base_colour_node(material)
    if node is None:
        raise HeadwrightError(f"the material {material.name!r} has no image in its Base Color")
    if MAP_RECORD in node.image:
        raise HeadwrightError("this is a head's own skin; change it with Skin Edits")
    original = node.image
    texture = (yield from _opening(original, obj, material)).texture
    edited = bpy.data.images.new(f"{os.path.splitext(original.name)[0]} Edited", 1, 1)
    edited.colorspace_settings.name, edited.alpha_mode = original.colorspace_settings.name, original.alpha_mode
    neutral = dict.fromkeys(TEXTURE_EDITS, 0.0) | {"region": "all", "hair_color": texture.recipe.hair_color}
    write_edit(material.headwright, neutral | {"original": original, "edited": edited})
    edited[_RECORD] = {"paint": ""}
    _write(edited, texture.pixels, _wanted(material), RESOLUTIONS[-1])
    _swap(material, original, edited)
    return texture.found


def stop(material: bpy.types.Material, keep: bool) -> None:
    """Ends the edit: the material keeps the edited image as an ordinary one, or gets its original back."""
    edit = material.headwright
    if keep:
        show_full(material, final=True)
        del _own_image(material)[_RECORD]
    else:
        _swap(material, edit.edited, edit.original)
    write_edit(edit, {"original": None, "edited": None})


def show_draft(material: bpy.types.Material) -> None:
    wanted, opened = _wanted(material), _open(material)
    image = _without_paint(material)
    preview = _texture(opened, wanted).draft(opened.preview, wanted["edits"], *_limits(wanted))
    if image[_RECORD]["paint"]:
        preview = _under_paint(preview, opened.texture.pixels.shape, image[_RECORD]["paint"])
    texture_images.show_preview(image, preview)
    image[_RECORD]["draft"], _shown[image.session_uid] = json.dumps(wanted), None
    note_failure(material, "")
    timer.finish_soon()


def show_full(material: bpy.types.Material, final: bool) -> None:
    """Until it is `final`, the edit has the detail of a 1K map, which is quick."""
    record, wanted = material.headwright.edited.get(_RECORD), _wanted(material)
    if record is None:
        raise HeadwrightError(f"{material.headwright.edited.name!r} is not an edited copy; press Edit Texture again")
    is_current = not record["draft"] and json.loads(record["shows"]) == wanted
    if is_current and (not final or record["detail"] == RESOLUTIONS[-1]):
        return
    detail = RESOLUTIONS[-1 if final else 0]
    pixels = completed(_editing(_open(material), wanted, 1.0, detail))
    _write(_without_paint(material), pixels, wanted, detail)
    note_failure(material, "")


def catch_up(material: bpy.types.Material, draft: bool, final: bool) -> None:
    """For handlers, which have nobody to raise to."""
    try:
        if not draft:
            show_full(material, final)
        elif (record := material.headwright.edited.get(_RECORD)) and _last_shown(record) != _wanted(material):
            show_draft(material)
    except HeadwrightError as error:
        note_failure(material, str(error))


def exporting(material: bpy.types.Material, share: float) -> Generator[Progress, None, np.ndarray]:
    """The texture with `share` of its edits, and the artist's paint."""
    pixels = yield from _editing(_open(material), _wanted(material), share, RESOLUTIONS[-1])
    return texture_images.with_strokes(pixels, _all_paint(material))


def original_pixels(material: bpy.types.Material) -> np.ndarray:
    return _open(material).texture.pixels


def after_undo(material: bpy.types.Material) -> None:
    """Undo restores an image's packed file and record, but not its pixels."""
    image = material.headwright.edited
    record = image.get(_RECORD)
    if record and _shown.get(image.session_uid, record["checksum"]) != record["checksum"]:
        image.buffers_free()
        _shown[image.session_uid] = record["checksum"]
        if strokes := _lifted.get((image.session_uid, record["checksum"])):
            record.update({"paint": strokes, "draft": record["shows"]})


def _last_shown(record: Any) -> dict[str, Any]:
    return json.loads(record["draft"] or record["shows"])


def _wanted(material: bpy.types.Material) -> dict[str, Any]:
    edit = material.headwright
    values = {name: round(getattr(edit, name), 5) for name in TEXTURE_EDITS}
    mask = edit.mask if edit.region == "mask" else ""
    return {"edits": values, "region": edit.region, "mask": mask, "hair_color": round(edit.hair_color, 5)}


def _limits(wanted: dict[str, Any]) -> tuple[str, Floats | None]:
    return (
        ("all", mask_in(base64.b64decode(wanted["mask"]))) if wanted["region"] == "mask" else (wanted["region"], None)
    )


def _texture(opened: _Opened, wanted: dict[str, Any]) -> EditableTexture:
    if wanted["hair_color"] not in opened.recoloured:
        opened.recoloured = {wanted["hair_color"]: opened.texture.corrected(hair_color=wanted["hair_color"])}
    return opened.recoloured[wanted["hair_color"]]


def _editing(
    opened: _Opened, wanted: dict[str, Any], share: float, detail: int
) -> Generator[Progress, None, np.ndarray]:
    edits = {name: share * value for name, value in wanted["edits"].items()}
    return _texture(opened, wanted).editing(edits, *_limits(wanted), detail)


def _open(material: bpy.types.Material) -> _Opened:
    original = material.headwright.original
    if (opened := _opened.get(original.session_uid)) and opened.source == _source(original):
        return opened
    wearers = (obj for obj in bpy.data.objects if any(slot.material == material for slot in obj.material_slots))
    return completed(_opening(original, next(wearers, None), material))


def _opening(
    original: bpy.types.Image, obj: bpy.types.Object | None, material: bpy.types.Material
) -> Generator[Progress, None, _Opened]:
    pixels, device = texture_images.own_pixels(original), preferred_device()
    projection = yield from projecting(pixels, original.name, obj and mesh_wearing(obj, material), device=device)
    preview = cv2.cvtColor(as_picture(pixels, _PREVIEW), cv2.COLOR_RGB2RGBA)
    if pixels.shape[2] == 4:
        preview[..., 3] = as_picture(reduced(pixels, _PREVIEW)[..., [3] * 3], _PREVIEW)[..., 0]
    while len(_opened) >= _REMEMBERED:
        del _opened[next(iter(_opened))]
    opened = _opened[original.session_uid] = _Opened(
        _source(original), EditableTexture(pixels, projection, device), preview
    )
    return opened


def _source(original: bpy.types.Image) -> tuple[Any, ...]:
    if original.packed_file:
        return (original.packed_file.size,)
    path = texture_images.file_of(original)
    return (path, path.stat().st_mtime_ns) if path else ()


def _write(image: bpy.types.Image, pixels: np.ndarray, wanted: dict[str, Any], detail: int) -> None:
    record = image[_RECORD]
    _shown[image.session_uid] = texture_images.pack_pixels(image, texture_images.with_strokes(pixels, record["paint"]))
    record.update({"shows": json.dumps(wanted), "detail": detail, "draft": "", "checksum": _shown[image.session_uid]})


def _without_paint(material: bpy.types.Material) -> bpy.types.Image:
    """The edited image, safe to overwrite."""
    layer, image = _all_paint(material), _own_image(material)
    if layer != image[_RECORD]["paint"]:
        _lifted[image.session_uid, image[_RECORD]["checksum"]] = image[_RECORD]["paint"] = layer
    return image


def _all_paint(material: bpy.types.Material) -> str:
    image, opened = material.headwright.edited, _open(material)
    record = image[_RECORD]
    if record["draft"] or not (image.is_dirty or texture_images.checksum(image) != record["checksum"]):
        return record["paint"]
    if not image.size[0]:  # unpacked to a file that has since gone
        return record["paint"]
    if tuple(image.size) != opened.texture.pixels.shape[1::-1]:
        raise HeadwrightError(f"{image.name!r} or its original has been resized; press Apply, and edit it anew")
    unpainted = completed(_editing(opened, json.loads(record["shows"]), 1.0, record["detail"]))
    return texture_images.strokes_on(image, unpainted, record["paint"])


def _under_paint(preview: Bytes, shape: tuple[int, ...], layer: str) -> Bytes:
    colour, clear = texture_images.paint_preview(layer, shape[:2], preview.shape[:2])
    preview[..., :3] = colour + clear * preview[..., :3]
    return preview


def _own_image(material: bpy.types.Material) -> bpy.types.Image:
    """A copy of a material shares the edited image until one of the two changes."""
    image = material.headwright.edited
    if any(other != material and other.headwright.edited == image for other in edited_materials()):
        copy = image.copy()
        _swap(material, image, copy)
        write_edit(material.headwright, {"edited": copy})
    return material.headwright.edited


def _swap(material: bpy.types.Material, old: bpy.types.Image, new: bpy.types.Image) -> None:
    for node in material.node_tree.nodes:
        if node.type == "TEX_IMAGE" and node.image == old:
            node.image = new
