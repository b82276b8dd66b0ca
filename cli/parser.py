"""The commands' options. Those for controls, and their help, come from the controls' declarations."""

import argparse
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

from ..inference.asset import RESOLUTIONS
from ..inference.controls import CONTROLS
from ..inference.errors import HeadwrightError, quoted, unknown_name
from ..inference.sessions import DEVICES
from .reference import control_help, controls_help
from .version import version

OWN_OPTIONS = {"seed": "N", "age": "YEARS", "gender": "female|unisex|male|0..1", "ancestry": "NAME[=SHARE],..."}
FORMATS = ("blend", "none")
_EXAMPLE = "headwright generate --seed 7 --age 40 --gender male --ancestry latin_american --render -o out"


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
    parser = _Parser(prog="headwright", description="Believable human heads.", epilog=f"example:\n  {_EXAMPLE}")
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
    summary = "show the versions, and the device that really runs each model"
    _add_device(commands.add_parser("doctor", help=summary, description=f"{summary.capitalize()}."))

    if argv and not argv[0].startswith("-") and argv[0] not in commands.choices:
        raise UsageError(str(unknown_name("command", argv[0], commands.choices)))
    if not argv or argv[0] not in (*commands.choices, "-h", "--help", "--version"):
        raise UsageError(f"start with a command, {' or '.join(commands.choices)}; see 'headwright --help'")
    arguments, unknown = parser.parse_known_args(argv)
    if unknown:
        raise UsageError(_about_unknown(unknown[0], commands.choices[arguments.command]))
    if arguments.command == "generate" and arguments.output is None:
        raise UsageError("generate needs -o DIR, the folder for the head")
    return arguments


def _add_controls(group: Any) -> None:
    gathered = {"dest": "controls", "action": "append", "default": []}
    for name, metavar in OWN_OPTIONS.items():
        group.add_argument(
            f"--{name}",
            metavar=metavar,
            type=lambda text, name=name: (name, text),
            help=control_help(CONTROLS[name]),
            **gathered,
        )
    group.add_argument(
        "--set", metavar="NAME=VALUE", type=_setting, help="any other control, as in facial_hair=0.6", **gathered
    )
    group.add_argument("--recipe", metavar="FILE", type=_path, help="start from a saved recipe; other controls edit it")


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


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--set takes NAME=VALUE with no spaces, as in facial_hair=0.6, not {quoted(text)}")
    return name, value


def _path(text: str) -> Path:
    if not text:  # an unset shell variable must not mean the current folder
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def _about_unknown(argument: str, command: argparse.ArgumentParser) -> str:
    options = re.findall(r"(?<![\w-])--[a-z]+", command.format_help())
    if not argument.startswith("-"):
        hint = "each NAME=VALUE needs its own --set" if "=" in argument else "put quotes around a value with spaces"
        return f"unexpected argument {quoted(argument)}; {hint}"
    option = argument.partition("=")[0]
    if (name := option.lstrip("-").replace("-", "_")) in CONTROLS.keys() - OWN_OPTIONS and "--set" in options:
        return f"unknown option {quoted(option)}; did you mean '--set {name}=VALUE'?"
    return str(unknown_name("option", option, dict.fromkeys(options)))
