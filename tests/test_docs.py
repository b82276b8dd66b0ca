"""The examples of the README and docs/ run as written. Only the amount of rendering is turned down."""

import re
import shlex
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from test_animation import take_rows
from test_makehuman_assets import write_asset

import headwright
from headwright.cli import generate
from headwright.cli.main import main
from headwright.cli.parser import parse
from headwright.scene import render

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
SMALL = {"batch": ["--count", "1"], "dataset": ["--count", "1", "--views", "1", "--size", "32"]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    found = (re.match(r"(?:headwright|python3 tools/run.py) (?!test)(.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


@pytest.fixture
def files(bpy, portrait, asset, tmp_path, monkeypatch):
    """What the examples name."""
    monkeypatch.chdir(tmp_path)
    picture = cv2.imdecode(np.fromfile(portrait, np.uint8), cv2.IMREAD_COLOR)
    Path("photos").mkdir()
    for name in "portrait.jpg", "front.jpg", "left.jpg", "photos/ana.jpg":
        cv2.imwrite(name, picture)
    cv2.imwrite("party.jpg", np.hstack([picture, picture]))
    cv2.imwrite("skin.png", asset.albedo[..., ::-1])
    clip = cv2.VideoWriter("take.mp4", cv2.VideoWriter.fourcc(*"mp4v"), 24, picture.shape[1::-1])
    clip.write(picture)
    clip.release()
    Path("take.csv").write_text("\n".join(map(",".join, take_rows(5))))
    Path("cast.csv").write_text("".join(blocks("batch.md", "csv")), encoding="utf-8")
    shutil.copy(write_asset(tmp_path), "beard.mhclo")
    use_cycles = render.use_cycles
    monkeypatch.setattr(render, "use_cycles", lambda scene, size, samples: use_cycles(scene, 32, 1))
    monkeypatch.setattr(generate, "_PREVIEW_SIZE", 32)


# tools/check_install.py runs install.md's script, which needs the zip.
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python") and page != "install.md"])
def test_a_pages_python_runs(files, asset, page):
    names = {"headwright": headwright, "recipe": asset.recipe}
    for block in blocks(page, "python"):
        exec(block.replace("from bl_ext.user_default import", "import"), names)
    assert names.keys() - {"headwright", "__builtins__"} != {"recipe"} or names["recipe"] != asset.recipe


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_a_pages_commands_run(files, page):
    for argv in commands(page):
        options = parse(argv)
        if getattr(options, "scheduler", None):  # tests/test_batch.py has a cluster
            continue
        more = SMALL[argv[0]] if getattr(options, "count", None) else []
        more = [*more, "--expressions", "1"] if argv[0] == "dataset" and options.expressions.isdigit() else more
        assert main([*argv, *more, *["--force"] * (argv[0] != "doctor")]) == 0, argv
        assert argv[0] == "doctor" or options.output.exists()


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = ROOT / ("" if page == "README.md" else "docs") / (path or page)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], anchor
