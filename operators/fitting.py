"""What From Photo and Refit share: a fit in steps that shows its progress and stops at Esc."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy

from ..inference.errors import HeadwrightError
from ..preferences import preferred_device
from ..scene.status import fit_progress, note_fit_progress
from .base import Reporting

OPTIONS = ("remove_makeup", "remove_facial_hair")
_PAUSE = 0.01  # seconds between steps, in which Blender redraws and hears Esc
_FIT_SHARE = 0.85  # of the progress bar; the rest is for the maps
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF", "WINDOW")


class Fitting(Reporting):
    """The file changes only in `finish`, so a fit that stops leaves nothing behind and a whole one is one undo step."""

    def job(self, context: Any) -> tuple[Sequence[Any], Mapping[str, bool]]:
        """The Sources, and a value for each of OPTIONS."""
        raise NotImplementedError

    def finish(self, context: Any, fitted: Any, options: Mapping[str, bool]) -> None:
        raise NotImplementedError

    def ask_about(self, error: Exception) -> bool:
        """Whether the artist has been asked a question instead of being shown `error`."""
        return False

    def execute(self, context: Any) -> set[str]:
        if bpy.app.background or not self.options.is_invoke:  # a script expects the head when the call returns
            return super().execute(context)
        self._steps = self._work(context)
        self._timer = context.window_manager.event_timer_add(_PAUSE, window=context.window)
        context.window_manager.modal_handler_add(self)
        _show_progress(context, (0.0, "Starting"))
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        for _ in self._work(context):
            pass

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, "Cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"} if event.type.startswith(_NAVIGATION) else {"RUNNING_MODAL"}
        progress = None
        try:
            progress = next(self._steps, None)
        except (HeadwrightError, ImportError) as error:
            return {"CANCELLED"} if self.ask_about(error) else self.fail(error)
        finally:
            if progress is None:
                self.cancel(context)
        if progress is None:
            return {"FINISHED"}
        _show_progress(context, progress)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        """Blender calls this too: when it opens another file, and when the file browser is left."""
        if timer := getattr(self, "_timer", None):
            self._timer = None
            context.window_manager.event_timer_remove(timer)
            self._steps.close()
            _show_progress(context, None)

    def _work(self, context: Any) -> Any:
        """Yields the share that is done, and what comes next."""
        from ..inference.photo.pipeline import fit_photos

        sources, options = self.job(context)
        steps = fit_photos(sources, **options, device=preferred_device())
        while True:
            try:
                progress = next(steps)
            except StopIteration as end:
                fitted = end.value
                break
            yield _FIT_SHARE * progress.done, progress.doing
        yield _FIT_SHARE, "Making the maps"
        self.finish(context, fitted, options)


def _show_progress(context: Any, progress: tuple[float, str] | None) -> None:
    note_fit_progress(progress)
    if context.workspace:
        context.workspace.status_text_set(progress and _draw_status_bar)
    for area in context.screen.areas if context.screen else ():
        for region in (region for region in area.regions if region.type == "UI"):
            region.tag_redraw()


def _draw_status_bar(header: Any, context: Any) -> None:
    if progress := fit_progress():
        bar = header.layout.row()
        bar.ui_units_x = 14
        bar.progress(factor=progress[0], text=progress[1])
        header.layout.label(text="Esc cancels")
