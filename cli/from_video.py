"""`headwright from-video`."""

import argparse
import os
from typing import Any

from ..inference.files import write_files
from .folder import head_folder
from .generate import person, prepare_blender, say_written, write_head
from .process import say


def from_video(arguments: argparse.Namespace) -> None:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # it would print its own lines about a damaged file
    with head_folder(arguments.output, arguments.force, ("expressions.json", *arguments.wanted.files)) as draft:
        prepare_blender(arguments.wanted, draft)
        from ..inference.video import pipeline

        made = pipeline.from_video(arguments.clip, face=arguments.face, device=arguments.device)
        write_files(draft.path, made.files)

        def animate(head: Any) -> None:
            from ..scene.performance import perform

            scene = head.users_scene[0]
            scene.render.fps, scene.frame_end = max(1, round(made.rate)), 1
            scene.render.fps_base = scene.render.fps / made.rate
            perform(head, made.take, arguments.clip.stem)

        _, names = write_head(made.recipe, arguments.wanted, draft, animate)
    say(f"Followed the face in {len(made.take.seconds)} frames; estimated {person(made.recipe)}")
    say_written(arguments.output, [*names, "action_units.csv", "clusters.png", "frames/"])
