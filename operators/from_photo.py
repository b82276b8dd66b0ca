"""From Photo: the button, images dropped on the viewport, and the question of which face is meant."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import bpy
import bpy.utils.previews
from bpy import props

from ..inference.errors import HeadwrightError
from ..inference.photo.suffixes import PHOTO_SUFFIXES
from .add import add_and_select
from .fitting import OPTIONS, Fitting

_HIDDEN = {"HIDDEN", "SKIP_SAVE"}
_THUMBNAIL, _COLUMNS = 128, 5


@dataclass(frozen=True)
class _Question:
    """A job that stopped at a photo with several faces."""

    sources: Sequence[Any]
    options: Mapping[str, bool]
    photo: int  # its place in `sources`
    faces: Any  # a collection of previews, by the face's number
    choices: list[tuple[str, str, str]]  # Blender needs an enum's items kept alive


_asked: list[_Question] = []


class _Adding(Fitting):
    def finish(self, context: Any, fitted: Any, options: Mapping[str, bool]) -> None:
        from ..scene.fits import store_fit

        store_fit(add_and_select(context, fitted.recipe), fitted, options)

    def ask_about(self, error: Exception) -> bool:
        if isinstance(error, ImportError):
            return False
        from ..inference.photo.faces import SeveralFaces

        if not isinstance(error, SeveralFaces):
            return False
        sources, options = self.job(bpy.context)
        unanswered = [None if source.face else os.path.basename(source.path) for source in sources]
        forget_question()
        faces = _thumbnails(error)
        choices = [(number, f"Face {number}", "") for number in faces]
        _asked.append(_Question(sources, options, unanswered.index(error.photo.name), faces, choices))
        bpy.ops.headwright.pick_face("INVOKE_DEFAULT", True)
        return True


class HEADWRIGHT_OT_from_photo(_Adding):
    bl_idname = "headwright.from_photo"
    bl_label = "Head from Photo"
    bl_description = "Add an editable head of the person in one or more photos. Use only with that person's consent"

    filepath: props.StringProperty(subtype="FILE_PATH", options=_HIDDEN)  # type: ignore[valid-type]
    directory: props.StringProperty(subtype="DIR_PATH", options=_HIDDEN)  # type: ignore[valid-type]
    files: props.CollectionProperty(type=bpy.types.OperatorFileListElement, options=_HIDDEN)  # type: ignore[valid-type]
    filter_glob: props.StringProperty(  # type: ignore[valid-type]
        default=";".join(f"*{suffix}" for suffix in PHOTO_SUFFIXES), options={"HIDDEN"}
    )
    face: props.IntProperty(  # type: ignore[valid-type]
        name="Face",
        description="Which of several faces, counted from 1 at the left. At 0 you are shown them and asked",
        min=0,
        options={"SKIP_SAVE"},
    )
    remove_makeup: props.BoolProperty(  # type: ignore[valid-type]
        name="Remove Make-up", description="Take lipstick and eye shadow off the skin", options={"SKIP_SAVE"}
    )
    remove_facial_hair: props.BoolProperty(  # type: ignore[valid-type]
        name="Remove Facial Hair", description="Take a beard or stubble off the skin", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        if self.filepath or self.files:  # dropped on the viewport
            return context.window_manager.invoke_props_dialog(self, confirm_text="Add Head")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        for name in ("face", *OPTIONS):
            self.layout.prop(self, name)
        note = self.layout.column(align=True)
        note.label(text="Several files: one person")
        note.label(text="Photos stay on this computer")

    def job(self, context: Any) -> tuple[Sequence[Any], Mapping[str, bool]]:
        from ..inference.photo.types import Source

        paths = [os.path.join(self.directory, file.name) for file in self.files if file.name] or [self.filepath]
        if not os.path.basename(paths[0]):
            raise HeadwrightError("choose one or more photos of the person")
        sources = [Source(bpy.path.abspath(path), self.face or None) for path in paths]
        return sources, {name: getattr(self, name) for name in OPTIONS}


def _face_items(operator: Any, context: Any) -> list[tuple[str, str, str]]:
    return _asked[0].choices if _asked else []


class HEADWRIGHT_OT_pick_face(_Adding):
    bl_idname = "headwright.pick_face"
    bl_label = "Head from Photo"
    bl_description = "Say which of the faces in the photo is meant"
    bl_options = {"UNDO", "INTERNAL"}

    face: props.EnumProperty(name="Face", items=_face_items, options={"SKIP_SAVE"})  # type: ignore[valid-type]

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(_asked)

    def invoke(self, context: Any, event: Any) -> set[str]:
        width = 115 * max(3, min(_COLUMNS, len(_asked[0].faces)))
        return context.window_manager.invoke_props_dialog(self, width=width, confirm_text="Add Head")

    def draw(self, context: Any) -> None:
        question = _asked[0]
        name = os.path.basename(question.sources[question.photo].path)
        self.layout.label(text=f"Which face in {name}?", translate=False)
        grid = self.layout.grid_flow(row_major=True, columns=_COLUMNS, even_columns=True)
        for number, preview in question.faces.items():
            column = grid.column()
            column.template_icon(preview.icon_id, scale=5)
            column.prop_enum(self, "face", number)

    def job(self, context: Any) -> tuple[Sequence[Any], Mapping[str, bool]]:
        question = _asked[0]
        sources = list(question.sources)
        sources[question.photo] = replace(sources[question.photo], face=int(self.face))
        return sources, question.options


class HEADWRIGHT_FH_photo(bpy.types.FileHandler):
    """Blender lists this beside its own handlers for a dropped image."""

    bl_label = "Head from Photo"
    bl_import_operator = HEADWRIGHT_OT_from_photo.bl_idname
    bl_file_extensions = ";".join(PHOTO_SUFFIXES)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return bool(context.area and context.area.type == "VIEW_3D")


def forget_question() -> None:
    while _asked:
        bpy.utils.previews.remove(_asked.pop().faces)


def _thumbnails(several: Any) -> Any:
    import cv2
    import numpy as np

    previews = bpy.utils.previews.new()
    for number, (left, top, right, bottom) in enumerate(several.boxes, 1):
        side = int(1.4 * max(right - left, bottom - top))
        face = cv2.getRectSubPix(several.photo.pixels, (side, side), (float(left + right) / 2, float(top + bottom) / 2))
        face = cv2.resize(face, (_THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA)
        preview = previews.new(str(number))
        preview.image_size = face.shape[:2]
        preview.image_pixels_float.foreach_set(cv2.cvtColor(face[::-1], cv2.COLOR_RGB2RGBA).ravel() / np.float32(255))
    return previews


CLASSES = (HEADWRIGHT_OT_from_photo, HEADWRIGHT_OT_pick_face, HEADWRIGHT_FH_photo)
