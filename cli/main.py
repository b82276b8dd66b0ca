"""The command line's entry: runs a command, and turns what goes wrong into one line and an exit status."""

import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..inference.errors import HeadwrightError
from .options import UsageError
from .parser import parse
from .process import WORKER, Interrupted, fail, stop_signals

FAILED, BAD_USAGE = 1, 2
_COMMANDS = {
    "generate": (".generate", "generate"),
    "from-photo": (".from_photo", "from_photo"),
    "from-video": (".from_video", "from_video"),
    "edit-texture": (".edit_texture", "edit_texture"),
    "batch": (".batch.command", "run_batch"),
    "dataset": (".dataset", "run_dataset"),
    "doctor": (".doctor", "doctor"),
}


def main(argv: Sequence[str]) -> int:
    """Runs `headwright ARGV...` and returns its exit status. `blender -c headwright` calls this too."""
    if list(argv) == [WORKER]:
        from .runs.worker import serve

        serve()
    try:
        with stop_signals():
            arguments = parse(argv)
            # Imported late, so that help and mistakes answer at once.
            module, function = _COMMANDS[arguments.command]
            getattr(importlib.import_module(module, __package__), function)(arguments)
    except SystemExit as stop:  # argparse's way out of --help and --version
        return int(stop.code or 0)
    except UsageError as error:
        return fail(error, BAD_USAGE)
    except (HeadwrightError, OSError) as error:
        return fail(error, FAILED)
    except ImportError as error:
        return fail(f"a library did not load: {error}; run 'headwright doctor'", FAILED)
    except MemoryError:
        return fail("out of memory", FAILED)
    except Interrupted as stop:
        return fail(stop, stop.status)
    return 0


def run() -> NoReturn:
    sys.exit(main(sys.argv[1:]))
