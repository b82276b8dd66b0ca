"""The options of `batch` and `dataset`."""

import argparse
from collections.abc import Callable
from typing import Any

from ..inference.errors import HeadwrightError
from ..inference.values import to_whole
from .options import UsageError, a_path, add_controls, add_device, add_output, one_of
from .runs.scale import MAX_COUNT, MAX_JOBS, checked_shard

_DRAWS = """a control may be a range or a choice:
  --age 20..60                        evenly between the two
  --age 35~8                          normal, with this mean and standard deviation
  --set hair=bob/long/afro            each as often
  --ancestry african:3/european:1     three to one"""


def add_batch(commands: Any) -> None:
    command = commands.add_parser(
        "batch",
        help="make many heads, from a count, a table or a folder of photos",
        usage="headwright batch (TABLE.csv | PHOTO_DIR | --count N) [CONTROLS] [OUTPUT] [SCALE] -o DIR",
        description="Make a folder for each head, a manifest and a contact sheet. A second run goes on where the\n"
        "first stopped. With --count, ancestries and genders are balanced unless you give them.",
        epilog=f"{_DRAWS}\n\nexample:\n  headwright batch --count 1000 --age 20..60 --format none -o crowd",
    )
    command.add_argument("source", metavar="TABLE.csv | PHOTO_DIR", nargs="?", type=a_path, help="a head for each")
    command.add_argument("--count", metavar="N", type=_whole("--count", 1, MAX_COUNT), help="with seeds from --seed")
    add_controls(command.add_argument_group("CONTROLS"))
    add_output(command.add_argument_group("OUTPUT"))
    _add_scale(command.add_argument_group("SCALE"))


def add_dataset(commands: Any) -> None:
    command = commands.add_parser(
        "dataset",
        help="render people in many expressions from many views",
        usage="headwright dataset (--count N | RECIPE...) [--views N] [--expressions N] [--size PX] [SCALE] -o DIR",
        description="Render RGB, mask, depth and normals, with cameras, landmarks and codes. A second run goes on\n"
        "where the first stopped.",
        epilog=f"{_DRAWS}\n\nexample:\n  headwright dataset --count 10 --set hair=none -o faces",
    )
    add = command.add_argument
    add("source", metavar="RECIPE", nargs="*", type=a_path, help="a subject for each")
    add("--count", metavar="N", type=_whole("--count", 1, MAX_COUNT), help="subjects, drawn as in a batch")
    add("--views", metavar="N", type=_whole("--views", 1, 10_000), default=120, help="default: 6 pitches by 20 yaws")
    about = "the first N of the 20 standard ones (default), or the expressions.json that from-video wrote"
    add("--expressions", metavar="N|FILE", default="20", help=about)
    add("--size", metavar="PX", type=_whole("--size", 16, 8192), default=256, help="of each frame (default: 256)")
    about = "fast (default) has few samples and no subsurface; full is as --render"
    add("--quality", metavar="fast|full", type=one_of("quality", ("fast", "full")), default="fast", help=about)
    add("-o", "--output", metavar="DIR", type=a_path, help="the folder for the subjects")
    add("--force", action="store_true", help="render again what was made with other options")
    add_device(command)
    add_controls(command.add_argument_group("CONTROLS"), unlisted=("recipe",))
    _add_scale(command.add_argument_group("SCALE"))


def check_sources(arguments: argparse.Namespace) -> None:
    if bool(arguments.source) == bool(arguments.count):
        other = "a table or a folder of photos" if arguments.command == "batch" else "recipe files"
        raise UsageError(f"{arguments.command} takes either --count N or {other}")


def _add_scale(group: Any) -> None:
    add = group.add_argument
    add("--jobs", metavar="N", type=_whole("--jobs", 1, MAX_JOBS), help="processes (default: a core each, up to 8)")
    add("--shard", metavar="I/N", type=_usage(checked_shard), help="do only part I of N, counted from 1")
    add("--scheduler", metavar="ADDRESS", help="run on a Dask cluster whose workers see the same folders")


def _whole(name: str, low: int, high: int) -> Callable[[str], int]:
    return _usage(lambda text: to_whole(name, text, low, high))


def _usage(read: Callable[[str], Any]) -> Callable[[str], Any]:
    def checked(text: str) -> Any:
        try:
            return read(text)
        except HeadwrightError as error:
            raise UsageError(str(error)) from error

    return checked
