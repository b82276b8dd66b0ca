"""Data goes one way, as docs/architecture.md says."""

import ast
import graphlib
import importlib.util

from headwright.tools.build_zip import ROOT, source_files

# What each layer may import of the others, also inside a function.
MAY_IMPORT = {
    "inference": set(),
    "scene": {"inference", "preferences"},
    "cli": {"inference", "scene"},
    "operators": {"inference", "scene", "cli", "preferences"},
    "panels": {"inference", "scene", "operators"},
}


def imports(on_loading_only):
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in source_files() if path.suffix == ".py"
    }
    modules = {name.removesuffix(".__init__") for name in files}
    for name, path in files.items():
        tree, found = ast.parse(path.read_text(encoding="utf-8")), set()
        for node in tree.body if on_loading_only else ast.walk(tree):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                source = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), f"top.{name}".rpartition(".")[0]
                )
                named = {f"{source}.{alias.name}".removeprefix("top.") for alias in node.names}
                found |= {one if one in modules else source.removeprefix("top.") for one in named}
        yield name.removesuffix(".__init__"), found


def test_no_module_imports_itself_through_others():
    order = list(graphlib.TopologicalSorter(dict(imports(on_loading_only=True))).static_order())
    assert order.index("inference.recipe") < order.index("inference.pipeline") < order.index("scene.head")


def test_each_layer_imports_only_those_under_it():
    for name, found in imports(on_loading_only=False):
        layer, used = name.partition(".")[0], {one.partition(".")[0] for one in found}
        assert not used & {"torch", "training"}, name
        if layer in MAY_IMPORT:
            assert used & {*MAY_IMPORT, "preferences"} <= MAY_IMPORT[layer] | {layer}, name
        assert layer != "inference" or not used & {"bpy", "mathutils"}, name
