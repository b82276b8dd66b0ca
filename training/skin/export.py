"""Write weights/skin_trunk.onnx and weights/skin_detail.onnx from a checkpoint of the generator.

python -m headwright.training.skin.export CHECKPOINT_FOLDER
"""

import argparse
import io
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...inference.recipe import Recipe
from ...inference.skin.network import DETAIL_FILE, TRUNK_FILE, labels
from ...inference.weights import WEIGHTS
from .generator import CODE_SIZE, DETAIL_SIZES, DRAFT_ZOOM, LABEL_COUNT, Detail, Trunk, load_generator

_DRAFT_FACES = 128
_RIDGE = 1e-2


def fit_draft(trunk: Trunk, detail: Detail, valid: Tensor) -> float:
    """Fit the trunk's draft layer to the reduced full picture by least squares.

    `valid` (512, 512) is 1 where the generator was trained. Returns the share of the variance between
    faces that the draft explains there, on faces left out of the fit.
    """
    features, targets = _examples(trunk, detail, range(_DRAFT_FACES))
    usual_features, usual = features.mean(0, keepdim=True), targets.mean(0, keepdim=True)
    cells = functional.adaptive_avg_pool2d(valid[None], features.shape[-1]).flatten() > 0.5
    gram, moment = torch.zeros(()).double(), torch.zeros(()).double()
    for feature, target in zip(features - usual_features, targets - usual, strict=True):
        rows = functional.unfold(feature, 3, padding=1)[:, cells]
        gram = gram + rows @ rows.T
        moment = moment + rows @ functional.pixel_unshuffle(target, DRAFT_ZOOM).flatten(1)[:, cells].T
    solution = torch.linalg.solve(gram + _RIDGE * gram.diag().mean() * torch.eye(len(gram)), moment).T
    trunk.draft.weight.copy_(solution.reshape(trunk.draft.weight.shape))
    trunk.draft_base += usual - trunk.paint_draft(usual_features)

    features, targets = _examples(trunk, detail, range(_DRAFT_FACES, _DRAFT_FACES + 12))
    inside = functional.adaptive_avg_pool2d(valid[None], targets.shape[-1])
    missed, spread = (((guess - targets) * inside).square().sum() for guess in (trunk.paint_draft(features), usual))
    return 1 - float(missed / spread)


def _examples(trunk: Trunk, detail: Detail, seeds: range) -> tuple[Tensor, Tensor]:
    """These people's trunk features, and their full pictures reduced to the draft's size."""
    features, targets = [], []
    for recipe in (Recipe(seed=seed) for seed in seeds):
        style, feature, draft = trunk(torch.tensor([recipe.skin_code]), torch.from_numpy(labels(recipe)))
        features.append(feature)
        targets.append(functional.adaptive_avg_pool2d(detail(style, feature, *_noise()), draft.shape[-1]))
    return torch.cat(features), torch.cat(targets)


def _noise() -> list[Tensor]:
    return [torch.randn(1, 2, size, size) for size in DETAIL_SIZES]


def to_onnx(network: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    """The network with its weights stored as float16. ONNX Runtime widens them once, on loading."""
    stream = io.BytesIO()
    torch.onnx.export(
        network,
        tuple(inputs.values()),
        stream,  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=outputs,
        opset_version=17,
        do_constant_folding=False,
        dynamo=False,
    )
    model = onnx.load_from_string(stream.getvalue())
    for node in model.graph.node:
        node.doc_string = ""
        for attribute in node.attribute:
            if node.op_type == "Constant" and len(attribute.t.raw_data) > 4096:
                model.graph.initializer.append(
                    onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(attribute.t), node.output[0])
                )
    stored = {weight.name for weight in model.graph.initializer}
    nodes = [node for node in model.graph.node if node.output[0] not in stored]
    for weight in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(weight), weight.name
        if values.size > 1024:
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            nodes.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    model.graph.CopyFrom(
        onnx.helper.make_graph(nodes, "skin", model.graph.input, model.graph.output, model.graph.initializer)
    )
    onnx.checker.check_model(model)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="the folder that holds generator.safetensors and canvas.npz")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    torch.manual_seed(0)
    trunk, detail = load_generator(arguments.checkpoint / "generator.safetensors")
    valid = torch.from_numpy(np.load(arguments.checkpoint / "canvas.npz")["mask"] / np.float32(255))
    print(f"the draft explains {fit_draft(trunk, detail, valid):.1%} of the variance between faces")
    person = {"code": torch.zeros(1, CODE_SIZE), "labels": torch.zeros(1, LABEL_COUNT)}
    onnx.save(to_onnx(trunk, person, ["style", "features", "draft"]), arguments.out / TRUNK_FILE)
    style, features, _ = trunk(*person.values())
    noise = {f"noise{planes.shape[-1]}": planes for planes in _noise()}
    onnx.save(to_onnx(detail, {"style": style, "features": features} | noise, ["canvas"]), arguments.out / DETAIL_FILE)


if __name__ == "__main__":
    main()
