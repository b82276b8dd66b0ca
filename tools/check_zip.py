"""Checks what can be checked of a zip without its system: its wheels, and that its paths work on Windows and macOS.

python tools/check_zip.py dist/*.zip
"""

import io
import re
import sys
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from build_zip import MANIFEST, PYTHONS, distribution, requirements

_TAGS = {"linux-x64": r"manylinux.*x86_64", "windows-x64": "win_amd64", "macos-arm64": r"macosx.*(arm64|universal2)"}
_LIBRARIES: dict[str, bytes | tuple[bytes, ...]] = {
    "linux-x64": b"\x7fELF",
    "windows-x64": b"MZ",
    "macos-arm64": (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"),
}
# Where Windows unpacks a wheel for a user with a long name. Paths end at 259 letters there.
_LONGEST = 259 - len(
    r"C:\Users\twenty letters in it\AppData\Roaming\Blender Foundation\Blender\4.5"
    r"\extensions\.local\lib\python3.11\site-packages/"
)
_FORBIDDEN = re.compile(r'[<>:"|?*\\]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)(\.|/|$)', re.IGNORECASE)


def faults(archive: zipfile.ZipFile) -> Iterator[str]:
    manifest = tomllib.loads(archive.read(MANIFEST).decode())
    (platform,), wheels = manifest["platforms"], [name.removeprefix("./") for name in manifest["wheels"]]
    yield from _path_faults(archive.namelist())
    for name in wheels:
        if not re.search(rf"-(any|{_TAGS[platform]})\.whl$", name):
            yield f"{name} is not for {platform}"
        with zipfile.ZipFile(io.BytesIO(archive.read(name))) as wheel:
            yield from _path_faults(wheel.namelist())
            for library in (one for one in wheel.namelist() if one.endswith((".so", ".pyd", ".dll", ".dylib"))):
                if not wheel.open(library).read(4).startswith(_LIBRARIES[platform]):
                    yield f"{library} in {name} is no library of {platform}"
    for python in (version.replace(".", "") for version in PYTHONS):
        usable = {distribution(Path(name).name) for name in wheels if re.search(rf"-(cp{python}|abi3|none)-", name)}
        yield from (
            f"no wheel of {name} for cp{python}" for name in set(map(distribution, requirements(False))) - usable
        )


def _path_faults(names: list[str]) -> Iterator[str]:
    yield from (f"Windows cannot hold {name}" for name in names if _FORBIDDEN.search(name) or len(name) > _LONGEST)
    if len({name.casefold() for name in names}) < len(names):
        yield "two paths differ only in their letter case"


def main() -> None:
    for path in sys.argv[1:]:
        with zipfile.ZipFile(path) as archive:
            if found := list(faults(archive)):
                sys.exit(f"error: {path}: {'; '.join(found)}")
        print(f"{Path(path).name} has its system's wheels, and no path that Windows or macOS refuses.")


if __name__ == "__main__":
    main()
