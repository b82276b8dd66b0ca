"""Builds the extension: one zip for each platform, with the wheels that it needs. Needs only Python and pip."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = "blender_manifest.toml"
MAX_BYTES = 150_000_000
PYTHONS = ("3.11", "3.13")  # of Blender 4.5 and 5.0, and of 5.1 and 5.2
# Blender's name for each platform, and the wheel tags that run there. glibc 2.28 is Blender's own minimum.
PLATFORMS = {
    "linux-x64": (*(f"manylinux_2_{glibc}_x86_64" for glibc in range(28, 16, -1)), "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_14_0_arm64",),
}
CUDA_PLATFORMS = ("linux-x64", "windows-x64")
# Later Linux wheels are up to half as large again, and a zip holds one for each Python.
SIZE_PINS = {"linux-x64": ["onnxruntime<1.29"]}
# A second copy of one of these would shadow Blender's own, for every add-on.
SHIPPED_WITH_BLENDER = {"numpy", "requests", "certifi", "charset-normalizer", "idna", "urllib3", "zstandard", "cython"}


def project() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def distribution(requirement_or_wheel: str) -> str:
    """The normalised name at the start of a requirement, or of a wheel's file name."""
    separators = "-" if requirement_or_wheel.endswith(".whl") else r"[^\w.-]"
    return re.split(separators, requirement_or_wheel)[0].lower().replace("_", "-")


def requirements(cuda: bool) -> list[str]:
    declared = project()["project"]
    replaced = {"onnxruntime"} if cuda else set()  # onnxruntime-gpu holds the same module
    kept = [line for line in declared["dependencies"] if distribution(line) not in SHIPPED_WITH_BLENDER | replaced]
    return kept + (declared["optional-dependencies"]["cuda"] if cuda else [])


def source_files() -> list[Path]:
    """What the Python wheel holds, and the licence."""
    settings = project()["tool"]["setuptools"]
    patterns = ["/".join([*package.split(".")[1:], "*.py"]) for package in settings["packages"]]
    patterns += [*settings["package-data"]["headwright"], "LICENSE"]
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern) if path != ROOT / MANIFEST)


def download_wheels(platform: str, pythons: list[str], cuda: bool, folder: Path) -> list[Path]:
    wheels: list[Path] = []
    for python in pythons:
        # Every Python gets the versions that the first one got: Blender installs one version of each.
        pins = sorted({"==".join(wheel.name.split("-")[:2]) for wheel in wheels})
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", f"--dest={folder}"]
        command += [f"--python-version={python}", *(f"--platform={tag}" for tag in PLATFORMS[platform])]
        command += [] if cuda else SIZE_PINS.get(platform, [])
        if subprocess.run([*command, *requirements(cuda), *pins]).returncode:
            sys.exit(f"error: pip could not get the wheels for {platform} and Python {python}")
        wheels = sorted(wheel for wheel in folder.glob("*.whl") if distribution(wheel.name) not in SHIPPED_WITH_BLENDER)
    return wheels


def write_zip(path: Path, platform: str, wheels: list[Path]) -> None:
    listed = json.dumps([f"./wheels/{wheel.name}" for wheel in wheels], indent=2)
    # At the top, since a key further down would belong to the last table.
    manifest = f'platforms = ["{platform}"]\nwheels = {listed}\n\n{(ROOT / MANIFEST).read_text(encoding="utf-8")}'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, manifest)
        for file in source_files():
            archive.write(file, file.relative_to(ROOT))
        for wheel in wheels:
            archive.write(wheel, f"wheels/{wheel.name}", zipfile.ZIP_STORED)


def build(platform: str, pythons: list[str], cuda: bool, output: Path) -> Path:
    variant = ["cuda"] * cuda + ([] if tuple(pythons) == PYTHONS else [f"py{python}" for python in pythons])
    path = output / ("-".join(["headwright", project()["project"]["version"], platform, *variant]) + ".zip")
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output) as folder:
        draft = Path(folder, path.name)
        write_zip(draft, platform, download_wheels(platform, pythons, cuda, Path(folder)))
        if not cuda and (size := draft.stat().st_size) > MAX_BYTES:
            sys.exit(f"error: {path.name} would be {size / 1e6:.0f} MB, over the limit of {MAX_BYTES / 1e6:.0f} MB")
        return draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=PLATFORMS, help="may be repeated (default: all)")
    parser.add_argument("--cuda", action="store_true", help="bundle onnxruntime-gpu; no size limit applies")
    parser.add_argument("--python", action="append", metavar="3.N", help="for a Blender built on another Python")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "dist", metavar="DIR", help="default: dist")
    arguments = parser.parse_args()
    possible = CUDA_PLATFORMS if arguments.cuda else tuple(PLATFORMS)
    if not set(arguments.platform or ()) <= set(possible):
        parser.error(f"CUDA exists only for {' and '.join(CUDA_PLATFORMS)}")
    for platform in arguments.platform or possible:
        path = build(platform, arguments.python or list(PYTHONS), arguments.cuda, arguments.output)
        print(f"{path}  {path.stat().st_size / 1e6:.1f} MB", flush=True)


if __name__ == "__main__":
    main()
