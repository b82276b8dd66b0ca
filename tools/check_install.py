"""Installs Headwright as a user would, in clean environments outside the checkout, and makes a head each time.

python tools/check_install.py zip dist/headwright-*-linux-x64.zip [--bpy 'bpy==5.2.*' --python python3.13]
python tools/check_install.py pip
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAPS = ("recipe.json", "albedo.png", "specular.png", "roughness.png", "normal.png", "displacement.png")

INSTALL = """
import sys, bpy
result = bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
assert result == {"FINISHED"} and "bl_ext.user_default.headwright" in bpy.context.preferences.addons
bpy.ops.wm.save_userpref()
"""
# What `blender -c headwright` does, which the bpy module has no command line for.
COMMAND = """
import sys, bpy, addon_utils
addon_utils.enable("bl_ext.user_default.headwright", default_set=True)
from bl_ext.user_default.headwright.cli.main import main
sys.exit(main(sys.argv[1:]))
"""
REOPEN_WITHOUT_ADD_ON = """
import sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
assert not [name for name in sys.modules if "headwright" in name]
images = [image for image in bpy.data.images if image.type == "IMAGE"]
assert images and all(image.packed_file and image.size[0] for image in images) and bpy.context.scene.camera
"""


def check_zip(archive: Path, bpy: str, interpreter: str, folder: Path) -> None:
    """The environment has bpy alone, so a wheel that the zip lacks cannot be found elsewhere."""
    python = new_environment(folder / "venv", bpy, interpreter)
    os.environ["BLENDER_USER_RESOURCES"] = str(folder / "Blender ü")
    (validator,) = (folder / "venv").rglob("bl_pkg/cli/blender_ext.py")
    run(folder, python, validator, "validate", archive)
    run(folder, python, "-c", INSTALL, archive)
    run(folder, python, "-c", documented_script())
    expect(folder, "front.png")
    run(folder, python, "-c", COMMAND, "doctor")
    exports = "--format", "blend,glb,fbx,usdz,obj", "--lod", "low"
    run(folder, python, "-c", COMMAND, "from-photo", "front.png", "--age", "70", *exports, "-o", "tête 1")
    expect(folder / "tête 1", *MAPS, "head.blend", "head.glb", "head.fbx", "head.usdz", "head.obj")
    few = "--count", "1", "--views", "1", "--expressions", "1", "--size", "32"
    run(folder, python, "-c", COMMAND, "dataset", *few, "-o", "tête 2")  # in a worker process
    expect(folder / "tête 2/head_000000/01_neutral", "transforms.json", "depth/0000.png")
    os.environ["BLENDER_USER_RESOURCES"] = str(folder / "Another Blender")
    run(folder, python, "-c", REOPEN_WITHOUT_ADD_ON, folder / "tête 1" / "head.blend")


def check_pip(folder: Path) -> None:
    """Neither environment has bpy, so this also shows that maps need no Blender. It installs the last commit."""
    run(folder, "git", "clone", "--quiet", ROOT, "clone")
    run(folder, sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "./clone")
    (wheel,) = folder.glob("headwright-*.whl")
    for name, source in (("wheel", str(wheel)), ("git", f"git+{ROOT.as_uri()}")):
        command = new_environment(folder / name, source).with_name("headwright")
        run(folder, command, "generate", "--seed", "7", "--format", "none", "-o", f"from {name}")
        expect(folder / f"from {name}", *MAPS)


def documented_script() -> str:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/install.md").read_text(encoding="utf-8"), re.DOTALL)
    (script,) = (block for block in blocks if "bl_ext" in block)
    return script


def new_environment(path: Path, requirement: str, interpreter: str = sys.executable) -> Path:
    python = path / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(path.parent, interpreter, "-m", "venv", path)
    run(path.parent, python, "-m", "pip", "install", "--quiet", "--no-compile", requirement)
    return python


def run(folder: Path, *command: str | Path) -> None:
    if status := subprocess.run(command, cwd=folder).returncode:
        sys.exit(f"error: exit status {status} from: {' '.join(map(str, command))}")


def expect(folder: Path, *names: str) -> None:
    if missing := [name for name in names if not (folder / name).is_file() or not (folder / name).stat().st_size]:
        sys.exit(f"error: {folder} lacks {', '.join(missing)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    checks = parser.add_subparsers(dest="check", required=True)
    from_zip = checks.add_parser("zip", help="the extension, in bpy")
    from_zip.add_argument("archive", type=Path)
    from_zip.add_argument("--bpy", default="bpy", metavar="REQUIREMENT", help="default: the newest for this Python")
    from_zip.add_argument("--python", default=sys.executable, help="one that this bpy has a wheel for")
    checks.add_parser("pip", help="a built wheel, and a git URL")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as folder:
        if arguments.check == "zip":
            check_zip(arguments.archive.resolve(), arguments.bpy, arguments.python, Path(folder))
        else:
            check_pip(Path(folder))
    print(f"The {arguments.check} install makes a head.")


if __name__ == "__main__":
    main()
