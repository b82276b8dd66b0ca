"""The release's number, read from the manifest, which both the extension and the wheel hold."""

import tomllib
from pathlib import Path


def version() -> str:
    with (Path(__file__).parent.parent / "blender_manifest.toml").open("rb") as manifest:
        return tomllib.load(manifest)["version"]
