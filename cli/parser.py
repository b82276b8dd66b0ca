"""The commands' options. Those for controls, and their help, come from the controls' declarations."""

import argparse
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ..inference.asset import RESOLUTIONS
from ..inference.controls import CONTROLS, CORRECTABLE, REGIONS
from ..inference.errors import HeadwrightError, quoted, unknown_name
from ..inference.map_choices import DISPLACEMENTS, EXTRAS, NORMALS, RELIEFS, MapChoices
from ..inference.sequences import shares
from ..inference.sessions import DEVICES
from ..inference.texture_edits import TEXTURE_EDITS, checked_edits
from ..inference.values import control_named
from .reference import control_help, controls_help, listed_help
from .version import version

OWN_OPTIONS = {"seed": "N", "age": "YEARS", "gender": "female|unisex|male|0..1", "ancestry": "NAME[=SHARE],..."}
FORMATS = ("blend", "none")
_EXAMPLE = "headwright generate --seed 7 --age 40 --gender male --ancestry latin_american --render -o out"
_PHOTO_EXAMPLE = "headwright from-photo front.jpg side.jpg --correct age=34 --age 70 --render -o out"
_TEXTURE_EXAMPLE = "headwright edit-texture skin.png --set age=+20 --set freckles=0.4 -o older.png"


class UsageError(HeadwrightError):
    """The command line itself is wrong."""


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
    _add_controls(generate.add_argument_group("CONTROLS"))
    _add_output(generate.add_argument_group("OUTPUT"))
    _add_from_photo(commands)
    _add_edit_texture(commands)
    summary = "show the versions, and the device that really runs each model"
    _add_device(commands.add_parser("doctor", help=summary, description=f"{summary.capitalize()}."))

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
            raise UsageError(f"{arguments.command} needs -o DIR, the folder for the head")
        arguments.maps = MapChoices.of(arguments.extras, arguments.normal, arguments.displacement)
    if arguments.command == "from-photo":
        _check_from_photo(arguments)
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
    command.add_argument("photos", metavar="IMAGE", nargs="+", type=_path, help="a photo of the person")
    group = command.add_argument_group("FIT")
    group.add_argument(
        "--face",
        dest="faces",
        metavar="N[,N...]",
        type=_faces,
        default=[None],
        help="which of several faces, counted from 1 at the left: one number for all the photos, or one for each",
    )
    group.add_argument("--remove-makeup", action="store_true", help="take lipstick and eye shadow off the skin")
    group.add_argument("--remove-facial-hair", action="store_true", help="take a beard or stubble off the skin")
    _add_corrections(group)
    _add_controls(command.add_argument_group("CONTROLS"), unlisted=("seed", "recipe"))
    _add_output(command.add_argument_group("OUTPUT"))


def _add_corrections(group: Any) -> None:
    group.add_argument(
        "--correct",
        dest="corrections",
        metavar="NAME=VALUE",
        type=_correction,
        action="append",
        default=[],
        help=f"replace an estimate without changing the face, before any edit: {', '.join(CORRECTABLE)}",
    )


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
    add("albedo", metavar="ALBEDO", type=_path, help="a PNG, JPEG, TIFF, TGA, EXR, WebP or BMP file")
    add("--set", dest="settings", metavar="NAME=VALUE", type=_setting, action="append", default=[], help="an edit")
    add("-o", "--output", metavar="FILE", type=_path, help="the edited texture; its ending picks the kind of file")
    regions = REGIONS[:-1]
    add("--region", metavar="|".join(regions), type=_one_of("region", regions), default="all", help="where edits show")
    add("--mask", metavar="FILE", type=_path, help="an image in the texture's layout that is white where edits show")
    add("--steps", metavar="N", type=_steps, help="write N numbered files, from the original to the whole edit")
    add("--mesh", metavar="FILE", type=_path, help="an OBJ, FBX or glTF that wears it, to find the face more exactly")
    add("--face", metavar="N", type=lambda text: _faces(text)[0], help="which of several faces, from 1 at the left")
    _add_corrections(command)
    _add_device(command)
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


def _add_controls(group: Any, unlisted: Collection[str] = ()) -> None:
    gathered = {"dest": "controls", "action": "append", "default": []}
    for name, metavar in OWN_OPTIONS.items():
        group.add_argument(
            f"--{name}",
            metavar=metavar,
            type=lambda text, name=name: (name, text),
            help=argparse.SUPPRESS if name in unlisted else control_help(CONTROLS[name]),
            **gathered,
        )
    group.add_argument(
        "--set", metavar="NAME=VALUE", type=_setting, help="any other control, as in facial_hair=0.6", **gathered
    )
    group.add_argument(
        "--mask", metavar="FILE", type=_path, help="a square image, white where edits with the region 'mask' show"
    )
    about = argparse.SUPPRESS if "recipe" in unlisted else "start from a saved recipe; other controls edit it"
    group.add_argument("--recipe", metavar="FILE", type=_path, help=about)


def _add_output(group: Any) -> None:
    sizes = [str(size) for size in RESOLUTIONS]
    group.add_argument("-o", "--output", metavar="DIR", type=_path, help="the folder for the head's files")
    group.add_argument(
        "--resolution",
        metavar="|".join(sizes),
        type=lambda text: int(_one_of("resolution", sizes)(text)),
        default=RESOLUTIONS[0],
        help="pixels along a side of each map (default: %(default)s)",
    )
    group.add_argument(
        "--format",
        dest="formats",
        metavar="|".join(FORMATS),
        type=_formats,
        default="blend",
        help="the file that holds the mesh; none writes only the recipe and the maps (default: %(default)s)",
    )
    group.add_argument(
        "--maps",
        dest="extras",
        metavar=",".join(EXTRAS),
        type=lambda text: [_one_of("map", EXTRAS)(name) for name in text.split(",")],
        action="extend",
        default=[],
        help="more maps to write beside the five",
    )
    for name, words, about in (
        ("normal", NORMALS, "the convention of normal.png; directx has green pointing down"),
        ("displacement", DISPLACEMENTS, "16 bits over 2 mm, or floats in metres"),
        ("relief", RELIEFS, "whether the relief in head.blend and the preview only shades, or moves the surface"),
    ):
        about = f"{about} (default: %(default)s)"
        group.add_argument(
            f"--{name}", metavar="|".join(words), type=_one_of(name, words), default=words[0], help=about
        )
    group.add_argument("--render", action="store_true", help="also render preview.png")
    _add_device(group)
    group.add_argument("--force", action="store_true", help="replace the head that is in DIR; other files are kept")


def _add_device(group: Any) -> None:
    group.add_argument(
        "--device",
        metavar="|".join(DEVICES),
        type=_one_of("device", DEVICES),
        default="auto",
        help="where the networks run; auto takes a GPU if one works (default: %(default)s)",
    )


def _one_of(kind: str, names: Collection[str]) -> Callable[[str], str]:
    def checked(text: str) -> str:
        if (name := text.strip().lower()) not in names:
            raise UsageError(f"{kind} {quoted(text)} is not supported; choose from {', '.join(names)}")
        return name

    return checked


def _formats(text: str) -> frozenset[str]:
    names = frozenset(map(_one_of("format", FORMATS), text.split(",")))
    if "none" in names and len(names) > 1:
        raise UsageError("format none cannot be combined with another")
    return names - {"none"}


def _setting(text: str, option: str = "--set") -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"{option} takes NAME=VALUE with no spaces, as in facial_hair=0.6, not {quoted(text)}")
    return name, value


def _correction(text: str) -> tuple[str, str]:
    name, value = _setting(text, "--correct")
    if (name := control_named(name).name) not in CORRECTABLE:
        raise UsageError(f"--correct takes {', '.join(CORRECTABLE)}; change {name} with --set")
    return name, value


def _faces(text: str) -> list[int]:
    if not re.fullmatch(r" *[1-9][0-9]{0,3} *(, *[1-9][0-9]{0,3} *)*", text):
        raise UsageError(f"--face takes numbers from 1, as in --face 2 or --face 2,1, not {quoted(text)}")
    return [int(number) for number in text.split(",")]


def _steps(text: str) -> int:
    return len(shares(text))


def _path(text: str) -> Path:
    if not text:  # an unset shell variable must not mean the current folder
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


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
