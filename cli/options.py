"""The options that several commands share, and the reading of their values."""

import argparse
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from ..inference.asset import RESOLUTIONS
from ..inference.controls import CONTROLS, CORRECTABLE
from ..inference.errors import HeadwrightError, quoted
from ..inference.map_choices import DISPLACEMENTS, EXTRAS, NORMALS, RELIEFS
from ..inference.portable.choices import DEFAULT_LOD, LODS
from ..inference.sequences import shares
from ..inference.sessions import DEVICES
from ..inference.values import control_named
from .output import FORMATS, checked_formats
from .reference import control_help

OWN_OPTIONS = {"seed": "N", "age": "YEARS", "gender": "female|unisex|male|0..1", "ancestry": "NAME[=SHARE],..."}


class UsageError(HeadwrightError):
    """The command line itself is wrong."""


def add_corrections(group: Any) -> None:
    group.add_argument(
        "--correct",
        dest="corrections",
        metavar="NAME=VALUE",
        type=_correction,
        action="append",
        default=[],
        help=f"replace an estimate without changing the face, before any edit: {', '.join(CORRECTABLE)}",
    )


def add_controls(group: Any, unlisted: Collection[str] = ()) -> None:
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
        "--set", metavar="NAME=VALUE", type=a_setting, help="any other control, as in facial_hair=0.6", **gathered
    )
    group.add_argument(
        "--mask", metavar="FILE", type=a_path, help="a square image, white where edits with the region 'mask' show"
    )
    about = argparse.SUPPRESS if "recipe" in unlisted else "start from a saved recipe; other controls edit it"
    group.add_argument("--recipe", metavar="FILE", type=a_path, help=about)


def add_output(group: Any) -> None:
    sizes = [str(size) for size in RESOLUTIONS]
    group.add_argument("-o", "--output", metavar="DIR", type=a_path, help="the folder for the head's files")
    group.add_argument(
        "--resolution",
        metavar="|".join(sizes),
        type=lambda text: int(one_of("resolution", sizes)(text)),
        default=RESOLUTIONS[0],
        help="pixels along a side of each map (default: %(default)s)",
    )
    group.add_argument(
        "--format",
        dest="formats",
        metavar=",".join(FORMATS[:-1]) + "|none",
        type=_formats,
        default="blend",
        help="the files that hold the mesh; target is for MakeHuman, and none writes only the recipe and the maps "
        "(default: %(default)s)",
    )
    about = "the level of detail of glb, fbx, usdz and obj (default: %(default)s)"
    group.add_argument("--lod", metavar="|".join(LODS), type=one_of("lod", LODS), default=DEFAULT_LOD, help=about)
    group.add_argument(
        "--expression",
        metavar="NAME[=VALUE]",
        type=lambda text: (text.partition("=")[0], text.partition("=")[2] if "=" in text else "1"),
        action="append",
        default=[],
        help="an emotion, action unit, viseme or ARKit key for the mesh and the preview, as in happy or au12=0.5",
    )
    about = "a MakeHuman .mhclo asset to put on the head"
    group.add_argument("--wear", metavar="FILE", type=a_path, action="append", default=[], help=about)
    group.add_argument(
        "--maps",
        dest="extras",
        metavar=",".join(EXTRAS),
        type=lambda text: [one_of("map", EXTRAS)(name) for name in text.split(",")],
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
        group.add_argument(f"--{name}", metavar="|".join(words), type=one_of(name, words), default=words[0], help=about)
    group.add_argument("--render", action="store_true", help="also render preview.png")
    add_device(group)
    group.add_argument("--force", action="store_true", help="replace the head that is in DIR; other files are kept")


def add_device(group: Any) -> None:
    group.add_argument(
        "--device",
        metavar="|".join(DEVICES),
        type=one_of("device", DEVICES),
        default="auto",
        help="where the networks run; auto takes a GPU if one works (default: %(default)s)",
    )


def one_of(kind: str, names: Collection[str]) -> Callable[[str], str]:
    def checked(text: str) -> str:
        if (name := text.strip().lower()) not in names:
            raise UsageError(f"{kind} {quoted(text)} is not supported; choose from {', '.join(names)}")
        return name

    return checked


def _formats(text: str) -> tuple[str, ...]:
    try:
        return checked_formats(map(one_of("format", FORMATS), text.split(",")))
    except HeadwrightError as error:
        raise UsageError(str(error)) from error


def a_setting(text: str, option: str = "--set") -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"{option} takes NAME=VALUE with no spaces, as in facial_hair=0.6, not {quoted(text)}")
    return name, value


def _correction(text: str) -> tuple[str, str]:
    name, value = a_setting(text, "--correct")
    if (name := control_named(name).name) not in CORRECTABLE:
        raise UsageError(f"--correct takes {', '.join(CORRECTABLE)}; change {name} with --set")
    return name, value


def face_numbers(text: str) -> list[int]:
    if not re.fullmatch(r" *[1-9][0-9]{0,3} *(, *[1-9][0-9]{0,3} *)*", text):
        raise UsageError(f"--face takes numbers from 1, as in --face 2 or --face 2,1, not {quoted(text)}")
    return [int(number) for number in text.split(",")]


def step_count(text: str) -> int:
    return len(shares(text))


def a_path(text: str) -> Path:
    if not text:  # an unset shell variable must not mean the current folder
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)
