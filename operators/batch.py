"""Make Batch: the `batch` command in another process, so that Blender stays free."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import IO, Any

import bpy
from bpy import props

from ..inference.errors import HeadwrightError
from ..inference.portable.choices import FORMATS
from ..preferences import preferred_device
from ..scene.status import batch_progress, note_batch_progress, sentence
from .maps import SIZES

_POLL_SECONDS = 0.5
_ERROR = "headwright: error: "
_running: list[subprocess.Popen[bytes]] = []


class HeadwrightBatch(bpy.types.PropertyGroup):
    source: props.EnumProperty(  # type: ignore[valid-type]
        name="Heads",
        items=(
            ("count", "Count", "Balanced over the ancestries and genders"),
            ("table", "Table", "A CSV file with a row for each head and a column for each control"),
            ("photos", "Photos", "A head for each photo in a folder. Have those people's consent"),
        ),
    )
    count: props.IntProperty(name="Count", min=1, max=1_000_000, default=18)  # type: ignore[valid-type]
    seed: props.IntProperty(name="First Seed", min=0)  # type: ignore[valid-type]
    table: props.StringProperty(name="Table", subtype="FILE_PATH")  # type: ignore[valid-type]
    photos: props.StringProperty(name="Photos", subtype="DIR_PATH")  # type: ignore[valid-type]
    controls: props.StringProperty(  # type: ignore[valid-type]
        name="Controls", description="Values, ranges and choices, as in: age=20..60 hair=bob/long nose_width=0~0.3"
    )
    format: props.EnumProperty(  # type: ignore[valid-type]
        name="Format",
        items=[
            ("blend", "Blender", "A .blend file for each head"),
            *((kind, kind.upper(), tip) for kind, tip in FORMATS.items()),
            ("none", "Maps Only", "The recipe and the maps"),
        ],
    )
    resolution: props.EnumProperty(  # type: ignore[valid-type]
        name="Maps", items=[(size, label, "") for size, label in SIZES.items()]
    )
    render: props.BoolProperty(name="Render Previews")  # type: ignore[valid-type]
    folder: props.StringProperty(name="Folder", subtype="DIR_PATH")  # type: ignore[valid-type]


class HEADWRIGHT_OT_batch(bpy.types.Operator):
    bl_idname = "headwright.batch"
    bl_label = "Make Batch"
    bl_description = "Write the heads to the folder while you go on working. A second run goes on where one stopped"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return batch_progress() is None

    def execute(self, context: Any) -> set[str]:
        from ..cli.process import own_command

        try:
            arguments = _arguments(context.scene.headwright_batch)
        except HeadwrightError as error:
            self.report({"ERROR"}, sentence(str(error)))
            return {"CANCELLED"}
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        with Path(self._folder.name, "log").open("wb") as log:
            _running.append(_started([*own_command(), *arguments], log))
        if bpy.app.background or not self.options.is_invoke:  # a script expects the result when the call returns
            _running[0].wait()
            return self._ended()
        self._timer = context.window_manager.event_timer_add(_POLL_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        note_batch_progress(0.0, "Starting")
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        for region in (region for area in context.screen.areas for region in area.regions if region.type == "UI"):
            region.tag_redraw()
        if _running and _running[0].poll() is None:
            for done, total, rest in re.findall(r"(?m)^(\d+) of (\d+) (heads[^\r\n]*)", self._log())[-1:]:
                note_batch_progress(int(done) / max(int(total), 1), f"{done} of {total} {rest}")
            return {"PASS_THROUGH"}
        context.window_manager.event_timer_remove(self._timer)
        return self._ended()

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        stop()
        self._folder.cleanup()

    def _log(self) -> str:
        return Path(self._folder.name, "log").read_text("utf-8", "replace")

    def _ended(self) -> set[str]:
        lines, status = self._log().splitlines(), _running[0].returncode if _running else None
        stop()
        self._folder.cleanup()
        errors = [line.removeprefix(_ERROR) for line in lines if line.startswith(_ERROR)] or lines[-1:]
        if status:
            self.report({"ERROR"}, "\n".join(map(sentence, errors[:-1][:5] + errors[-1:])))
        else:
            self.report({"INFO"}, next((line for line in lines if line.startswith("Made ")), "Stopped"))
        return {"FINISHED" if status == 0 else "CANCELLED"}


class HEADWRIGHT_OT_stop_batch(bpy.types.Operator):
    bl_idname = "headwright.stop_batch"
    bl_label = "Stop"
    bl_description = "Stop the batch. The finished heads stay"

    def execute(self, context: Any) -> set[str]:
        stop()
        return {"FINISHED"}


def stop() -> None:
    note_batch_progress(None)
    while _running:
        process = _running.pop()
        process.terminate()
        process.wait()


def _started(command: list[str], log: IO[bytes]) -> subprocess.Popen[bytes]:
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, creationflags=flags)


def _arguments(settings: Any) -> list[str]:
    def path(name: str) -> str:
        if not (text := getattr(settings, name)):
            raise HeadwrightError(f"choose the batch's {name}")
        if text.startswith("//") and not bpy.data.filepath:
            raise HeadwrightError(f"the {name} is relative to a file that has not been saved; give its whole path")
        return str(Path(bpy.path.abspath(text)).absolute())

    counted = [f"--count={settings.count}", f"--seed={settings.seed}"]
    arguments = ["batch", *(counted if settings.source == "count" else [path(settings.source)]), "-o", path("folder")]
    arguments += [f"--set={word}" for word in re.sub(r"\s*=\s*", "=", settings.controls).split()]
    arguments += [
        f"--format={settings.format}",
        f"--resolution={settings.resolution}",
        f"--device={preferred_device()}",
    ]
    return arguments + ["--render"] * settings.render


CLASSES = (HeadwrightBatch, HEADWRIGHT_OT_batch, HEADWRIGHT_OT_stop_batch)
