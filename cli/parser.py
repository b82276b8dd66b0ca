"""The commands' options. Those for controls, and their help, come from the controls' declarations."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from ..inference.controls import CONTROLS, REGIONS
from ..inference.errors import quoted, unknown_name
from ..inference.texture_edits import TEXTURE_EDITS, checked_edits
from ..inference.values import control_named
from .options import (
    OWN_OPTIONS,
    UsageError,
    a_path,
    a_setting,
    add_controls,
    add_corrections,
    add_device,
    add_output,
    face_numbers,
    one_of,
    step_count,
)
from .output import Output
from .parser_many import add_batch, add_dataset, check_sources
from .reference import controls_help, listed_help
from .version import version

_OUTPUT_OPTIONS = (
    "resolution",
    "formats",
    "lod",
    "extras",
    "normal",
    "displacement",
    "relief",
    "render",
    "device",
    "expression",
    "wear",
)
_EXAMPLE = "headwright generate --seed 7 --age 40 --gender male --ancestry latin_american --render -o out"
_PHOTO_EXAMPLE = "headwright from-photo front.jpg side.jpg --correct age=34 --age 70 --render -o out"
_TEXTURE_EXAMPLE = "headwright edit-texture skin.png --set age=+20 --set freckles=0.4 -o older.png"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # No abbreviations: a script that relied on one would break when an option is added.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """The checked options. `controls` is a list of (name, text), in the order in which they were given."""
    examples = f"examples:\n  {_EXAMPLE}\n  {_PHOTO_EXAMPLE}\n  {_TEXTURE_EXAMPLE}"
    parser = _Parser(prog="headwright", description="Believable human heads.", epilog=examples)
    parser.add_argument("--version", action="version", version=f"headwright {version()}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    generate = commands.add_parser(
        "generate",
        help="make a head from controls",
        usage="headwright generate [CONTROLS] [OUTPUT] -o DIR",
        description="Make a head. A control that is left out is drawn from the seed.",
        epilog=f"example:\n  {_EXAMPLE}\n\ncontrols for --set:\n{controls_help(leave_out=OWN_OPTIONS)}",
    )
    add_controls(generate.add_argument_group("CONTROLS"))
    add_output(generate.add_argument_group("OUTPUT"))
    _add_from_photo(commands)
    _add_from_video(commands)
    _add_edit_texture(commands)
    add_batch(commands)
    add_dataset(commands)
    summary = "show the versions, and the device that really runs each model"
    add_device(commands.add_parser("doctor", help=summary, description=f"{summary.capitalize()}."))

    if argv and not argv[0].startswith("-") and argv[0] not in commands.choices:
        raise UsageError(str(unknown_name("command", argv[0], commands.choices)))
    if not argv or argv[0] not in (*commands.choices, "-h", "--help", "--version"):
        raise UsageError(f"start with a command, one of {', '.join(commands.choices)}; see 'headwright --help'")
    arguments, unknown = parser.parse_known_args(argv)
    if unknown:
        raise UsageError(_about_unknown(unknown[0], commands.choices[arguments.command]))
    if arguments.command == "edit-texture":
        _check_edit_texture(arguments)
    elif arguments.command != "doctor":
        if arguments.output is None:
            raise UsageError(f"{arguments.command} needs -o DIR, the folder for its files")
        if arguments.command != "dataset":
            arguments.wanted = Output.of(**{name: getattr(arguments, name) for name in _OUTPUT_OPTIONS})
    if arguments.command == "from-photo":
        _check_from_photo(arguments)
    elif arguments.command in ("batch", "dataset"):
        check_sources(arguments)
    return arguments


def _add_from_photo(commands: Any) -> None:
    command = commands.add_parser(
        "from-photo",
        help="make a head of the person in one or more photos",
        usage="headwright from-photo IMAGE... [FIT] [CONTROLS] [OUTPUT] -o DIR",
        description="Make a head of the person in the photos, which stay on this machine. Have that person's consent.\n"
        "Controls edit the fitted head: --age 70 ages it. 'headwright generate --help' lists those for --set.",
        epilog=f"example:\n  {_PHOTO_EXAMPLE}",
    )
    command.add_argument("photos", metavar="IMAGE", nargs="+", type=a_path, help="a photo of the person")
    group = command.add_argument_group("FIT")
    group.add_argument(
        "--face",
        dest="faces",
        metavar="N[,N...]",
        type=face_numbers,
        default=[None],
        help="which of several faces, counted from 1 at the left: one number for all the photos, or one for each",
    )
    group.add_argument("--remove-makeup", action="store_true", help="take lipstick and eye shadow off the skin")
    group.add_argument("--remove-facial-hair", action="store_true", help="take a beard or stubble off the skin")
    add_corrections(group)
    add_controls(command.add_argument_group("CONTROLS"), unlisted=("seed", "recipe"))
    add_output(command.add_argument_group("OUTPUT"))


def _add_from_video(commands: Any) -> None:
    command = commands.add_parser(
        "from-video",
        help="make an animated head of the person in a clip",
        usage="headwright from-video CLIP [--face N] [OUTPUT] -o DIR",
        description="Make a head of the person in a clip, with their performance on its shape keys, and pick the 20\n"
        "frames that show their range of expressions. The clip stays on this machine. Have that person's consent.",
        epilog="example:\n  headwright from-video take.mp4 --format blend,glb -o out",
    )
    command.add_argument("clip", metavar="CLIP", type=a_path, help="an MP4, MOV, WebM, MKV or AVI file")
    about = "which of several faces, from 1 at the left of the first frame that has any"
    command.add_argument("--face", metavar="N", type=lambda text: face_numbers(text)[0], help=about)
    add_output(command.add_argument_group("OUTPUT"))


def _add_edit_texture(commands: Any) -> None:
    command = commands.add_parser(
        "edit-texture",
        help="edit the face in any albedo map",
        usage="headwright edit-texture ALBEDO [--set NAME=VALUE]... [OPTIONS] -o FILE",
        description="Edit the face in an albedo map of any UV layout, at its own size and bit depth.\n"
        "Every edit is relative to the texture as it is. The original is never written over.",
        epilog=f"example:\n  {_TEXTURE_EXAMPLE}\n\nedits for --set:\n{listed_help(TEXTURE_EDITS)}",
    )
    add = command.add_argument
    add("albedo", metavar="ALBEDO", type=a_path, help="a PNG, JPEG, TIFF, TGA, EXR, WebP or BMP file")
    add("--set", dest="settings", metavar="NAME=VALUE", type=a_setting, action="append", default=[], help="an edit")
    add("-o", "--output", metavar="FILE", type=a_path, help="the edited texture; its ending picks the kind of file")
    regions = REGIONS[:-1]
    add("--region", metavar="|".join(regions), type=one_of("region", regions), default="all", help="where edits show")
    add("--mask", metavar="FILE", type=a_path, help="an image in the texture's layout that is white where edits show")
    add("--steps", metavar="N", type=step_count, help="write N numbered files, from the original to the whole edit")
    add("--mesh", metavar="FILE", type=a_path, help="an OBJ, FBX or glTF that wears it, to find the face more exactly")
    add(
        "--face",
        metavar="N",
        type=lambda text: face_numbers(text)[0],
        help="which of several faces, from 1 at the left",
    )
    add_corrections(command)
    add_device(command)
    add("--force", action="store_true", help="replace FILE")


def _check_edit_texture(arguments: argparse.Namespace) -> None:
    """Also gives `edits`."""
    if arguments.output is None:
        raise UsageError("edit-texture needs -o FILE, the edited texture")
    names = [name for name, _ in arguments.settings]
    for name in (name for name in names if names.count(name) > 1):
        raise UsageError(f"{name} is given twice")
    arguments.edits = checked_edits(dict(arguments.settings))


def _check_from_photo(arguments: argparse.Namespace) -> None:
    """Also gives `faces` an entry for each photo."""
    if arguments.recipe:
        raise UsageError("from-photo takes no --recipe: the photo gives the head; edit a saved one with 'generate'")
    if any(control_named(name).name == "seed" for name, _ in arguments.controls):
        raise UsageError("from-photo takes no seed: it would put another person in place of the photographed one")
    faces, photos = len(arguments.faces), len(arguments.photos)
    if faces not in (1, photos):
        raise UsageError(f"--face has {faces} numbers for {photos} IMAGE; give one for all, or one for each")
    arguments.faces = arguments.faces * (photos // faces)


def _about_unknown(argument: str, command: argparse.ArgumentParser) -> str:
    options = re.findall(r"(?<![\w-])--[a-z-]+", command.format_help())
    if not argument.startswith("-"):
        hint = "each NAME=VALUE needs its own --set" if "=" in argument else "put quotes around a value with spaces"
        if "--remove-makeup" in options and "=" not in argument:
            hint = f"put the photos next to each other, and {hint.removeprefix('put ')}"
        return f"unexpected argument {quoted(argument)}; {hint}"
    option = argument.partition("=")[0]
    if (name := option.lstrip("-").replace("-", "_")) in CONTROLS and "--set" in options:
        return f"unknown option {quoted(option)}; did you mean '--set {name}=VALUE'?"
    return str(unknown_name("option", option, dict.fromkeys(options)))
