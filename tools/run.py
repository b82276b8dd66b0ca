"""Sets up .venv in the checkout on first use, then runs the command line or the tests in it.

    python3 tools/run.py generate --seed 7 -o out    # any headwright command
    python3 tools/run.py test [PYTEST OPTIONS]

Python 3.8 or later can start this file; it looks for one that Blender's `bpy` has a wheel for.
"""

from __future__ import annotations

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Python -> the oldest bpy for it, since a .blend opens in later versions of Blender and not in earlier ones.
BPY = {"3.11": "bpy==4.5.*", "3.13": "bpy==5.2.*"}
# What bpy links to, and the Debian or Ubuntu package that holds it.
LIBRARIES = {
    "libGL.so.1": "libgl1",
    "libICE.so.6": "libice6",
    "libSM.so.6": "libsm6",
    "libX11.so.6": "libx11-6",
    "libXext.so.6": "libxext6",
    "libXfixes.so.3": "libxfixes3",
    "libXi.so.6": "libxi6",
    "libXrender.so.1": "libxrender1",
    "libxkbcommon.so.0": "libxkbcommon0",
}


def set_up(extra: str) -> None:
    if sys.platform == "linux":
        install_libraries()
    stamp, declared = VENV / f"headwright-{extra}.stamp", os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == declared:
        return
    print(f"Setting up {VENV}; this takes a few minutes, once.", file=sys.stderr, flush=True)
    if not (shutil.which("pip", path=PYTHON.parent) and version_of([str(PYTHON)])):  # or it was cut short
        step([*find_python(), "-m", "venv", str(VENV)])
    if version_of([str(PYTHON)]) not in BPY:
        sys.exit(f"error: {VENV} is not on Python {' or '.join(BPY)}; move it away and run again")
    step([str(PYTHON), "-m", "pip", "install", "-q", "-e", f".[{extra}]", BPY[version_of([str(PYTHON)])]])
    stamp.write_bytes(declared)


def install_libraries() -> None:
    missing = [name for name in LIBRARIES if not loads(name)]
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"error: Blender needs these system libraries; install them and run again: {' '.join(missing)}")
    packages = [LIBRARIES[name] for name in missing]
    if os.geteuid() and not (shutil.which("sudo") and sys.stdin.isatty()):
        sys.exit(f"error: Blender needs system libraries; run as root: apt-get install {' '.join(packages)}")
    print(f"Installing system libraries for Blender: {' '.join(packages)}", file=sys.stderr, flush=True)
    apt = ["sudo", "apt-get", "-qq"] if os.geteuid() else ["apt-get", "-qq"]
    step([*apt, "update"])
    step([*apt, "install", "-y", "--no-install-recommends", *packages])


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def find_python() -> list[str]:
    named = [command for version in BPY for command in ([f"python{version}"], ["py", f"-{version}"])]
    for command in ([sys.executable], *named):
        if version_of(command) in BPY:
            return command
    sys.exit(f"error: Blender's bpy needs Python {' or '.join(BPY)}; install one and run again")


def version_of(python: list[str]) -> str:
    """As in "3.11"; empty for a Python that is absent."""
    if not shutil.which(python[0]):
        return ""
    probe = "import sys; print('%d.%d' % sys.version_info[:2])"
    return subprocess.run([*python, "-c", probe], capture_output=True, text=True).stdout.strip()


def step(command: list[str]) -> None:
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"error: set-up failed at: {' '.join(command)}")


def main(argv: list[str]) -> int:
    is_test = argv[:1] == ["test"]
    set_up("test" if is_test else "blender")
    # -P keeps the checkout's folders, such as scene/, from being importable as top-level modules.
    command = [str(PYTHON), "-P", "-m", *(["pytest", *argv[1:]] if is_test else ["headwright", *argv])]
    if is_test:
        os.chdir(ROOT)
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # the command gets Ctrl-C too, and needs time to clean up
    return subprocess.run(command).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
