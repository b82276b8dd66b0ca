"""From Video."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from bpy import props
from bpy_extras.io_utils import ImportHelper

from ..inference.files import write_all
from ..inference.steps import Progress
from ..preferences import preferred_device
from ..scene.status import editing
from .add import add_and_select
from .stepped import Stepped


class HEADWRIGHT_OT_from_video(Stepped, ImportHelper):
    bl_idname = "headwright.from_video"
    bl_label = "Head from Video"
    bl_description = "Add a head of the person in a clip, with their performance. Use only with that person's consent"

    filter_glob: props.StringProperty(  # type: ignore[valid-type]
        default="*.mp4;*.mov;*.m4v;*.webm;*.mkv;*.avi", options={"HIDDEN"}
    )
    face: props.IntProperty(  # type: ignore[valid-type]
        name="Face", description="Which of several faces, counted from 1 at the left", min=0, options={"SKIP_SAVE"}
    )
    save_frames: props.BoolProperty(  # type: ignore[valid-type]
        name="Save Frames",
        description="Write the 20 chosen frames, their meshes and textures and a plot to a new folder beside the clip",
        default=True,
    )

    def steps(self, context: Any) -> Iterator[Progress]:
        from ..inference.video.pipeline import fit_video
        from ..scene.performance import perform

        clip = Path(bpy.path.abspath(self.filepath))
        made = yield from fit_video(clip, self.face or None, preferred_device())
        yield Progress(1.0, "Adding the head")
        if self.save_frames:
            names = (f"{clip.stem} frames" + f" {number}" * (number > 1) for number in itertools.count(1))
            folder = next(path for path in map(clip.with_name, names) if not os.path.lexists(path))
            write_all(folder, made.files)
            self.report({"INFO"}, f"Saved the frames in {folder}")
        with editing(False):  # the take needs the shape keys now
            perform(add_and_select(bpy.context, made.recipe), made.take, clip.stem)


CLASSES = (HEADWRIGHT_OT_from_video,)
