"""The command line's entry: runs a command, and turns what goes wrong into one line and an exit status."""

import sys
from collections.abc import Sequence
from typing import NoReturn

from ..inference.errors import HeadwrightError
from .parser import UsageError, parse
from .process import Interrupted, fail, stop_signals

FAILED, BAD_USAGE = 1, 2


def main(argv: Sequence[str]) -> int:
    """Runs `headwright ARGV...` and returns its exit status. `blender -c headwright` calls this too."""
    try:
        with stop_signals():
            arguments = parse(argv)
            # Imported late, so that help and mistakes answer at once.
            if arguments.command == "generate":
                from .generate import generate

                generate(arguments)
            elif arguments.command == "from-photo":
                from .from_photo import from_photo

                from_photo(arguments)
            elif arguments.command == "edit-texture":
                from .edit_texture import edit_texture

                edit_texture(arguments)
            else:
                from .doctor import doctor

                doctor(arguments)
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
