"""Convert MediaPipe's face detector and its face and eye landmark networks from TFLite to ONNX, in weights/."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tflite
from onnx import helper, numpy_helper

from ...inference.weights import WEIGHTS
from ..sources import wheel_folder

MODELS = {
    "face_detector.onnx": "face_detection/face_detection_short_range.tflite",
    "face_landmarks.onnx": "face_landmark/face_landmark.tflite",
    "eye_landmarks.onnx": "iris_landmark/iris_landmark.tflite",
}
_TYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}
_CHANNELS_FIRST, _CHANNELS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]


class _Graph:
    """The ONNX graph being written. Its 4D tensors have channels first, where TFLite's have them last."""

    def __init__(self, model: tflite.Model) -> None:
        self.model, self.source = model, model.Subgraphs(0)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.stored_as: dict[int, int] = {}  # a dequantised tensor -> the half-precision one behind it

    def shape(self, tensor: int) -> list[int]:
        return self.source.Tensors(tensor).ShapeAsNumpy().tolist()

    def value(self, tensor: int) -> np.ndarray:
        stored = self.source.Tensors(self.stored_as.get(tensor, tensor))
        return self.model.Buffers(stored.Buffer()).DataAsNumpy().view(_TYPES[stored.Type()]).reshape(self.shape(tensor))

    def constant(self, array: np.ndarray) -> str:
        if array.dtype == np.float32 and array.size > 1024:
            array = array.astype(np.float16)
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"c{len(self.constants)}"))
        name = self.constants[-1].name
        return self.add("Cast", [name], to=onnx.TensorProto.FLOAT) if array.dtype == np.float16 else name

    def add(self, kind: str, inputs: list[str], output: str = "", **attributes: Any) -> str:
        output = output or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output


def convert(path: Path) -> onnx.ModelProto:
    """The network with one input, `image` (1, S, S, 3), and its outputs in their TFLite order."""
    graph = _Graph(tflite.Model.GetRootAsModel(path.read_bytes()))
    source = graph.source
    graph.add("Transpose", ["image"], f"t{source.Inputs(0)}", perm=_CHANNELS_FIRST)
    for i in range(source.OperatorsLength()):
        _translate(graph, source.Operators(i))
    image = helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, graph.shape(source.Inputs(0)))
    outputs = []
    for tensor in source.OutputsAsNumpy():
        shape = graph.shape(tensor)
        shape = [shape[axis] for axis in _CHANNELS_FIRST] if len(shape) == 4 else shape
        outputs.append(helper.make_tensor_value_info(f"t{tensor}", onnx.TensorProto.FLOAT, shape))
    body = helper.make_graph(graph.nodes, path.stem, [image], outputs, graph.constants)
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model, full_check=True)
    return model


def _translate(graph: _Graph, operator: tflite.Operator) -> None:
    kind = tflite.opcode2name(graph.model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
    given, result = operator.InputsAsNumpy().tolist(), operator.Outputs(0)
    first, output = f"t{given[0]}", f"t{result}"

    def options(table: Any) -> Any:
        table.Init(operator.BuiltinOptions().Bytes, operator.BuiltinOptions().Pos)
        if table.FusedActivationFunction() != tflite.ActivationFunctionType.NONE:
            raise NotImplementedError(f"{kind} with a fused activation")
        return table

    def window(table: Any, kernel: list[int]) -> dict[str, list[int]]:
        strides = [table.StrideH(), table.StrideW()]
        covered = (np.array(graph.shape(result)[1:3]) - 1) * strides + kernel
        padding = (covered - graph.shape(given[0])[1:3]).clip(0)
        return {"kernel_shape": kernel, "strides": strides, "pads": [*(padding // 2), *(padding - padding // 2)]}

    if kind == "DEQUANTIZE":
        graph.stored_as[result] = given[0]
    elif kind in ("CONV_2D", "DEPTHWISE_CONV_2D"):
        dense = kind == "CONV_2D"
        table = options(tflite.Conv2DOptions() if dense else tflite.DepthwiseConv2DOptions())
        kernel = graph.value(given[1]).transpose(_CHANNELS_FIRST if dense else [3, 0, 1, 2])
        inputs = [first, graph.constant(kernel), graph.constant(graph.value(given[2]))]
        graph.add("Conv", inputs, output, group=1 if dense else len(kernel), **window(table, list(kernel.shape[2:])))
    elif kind == "MAX_POOL_2D":
        table = options(tflite.Pool2DOptions())
        graph.add("MaxPool", [first], output, **window(table, [table.FilterHeight(), table.FilterWidth()]))
    elif kind == "ADD":
        options(tflite.AddOptions())
        graph.add("Add", [first, f"t{given[1]}"], output)
    elif kind == "RELU":
        graph.add("Relu", [first], output)
    elif kind == "PRELU":
        graph.add("PRelu", [first, graph.constant(graph.value(given[1]).reshape(-1, 1, 1))], output)
    elif kind == "PAD":
        pads = graph.value(given[1])[_CHANNELS_FIRST].T.ravel().astype(np.int64)
        graph.add("Pad", [first, graph.constant(pads)], output)
    elif kind == "RESHAPE":
        pixels = graph.add("Transpose", [first], perm=_CHANNELS_LAST)
        graph.add("Reshape", [pixels, graph.constant(np.array(graph.shape(result), np.int64))], output)
    elif kind == "CONCATENATION":
        graph.add(
            "Concat", [f"t{tensor}" for tensor in given], output, axis=options(tflite.ConcatenationOptions()).Axis()
        )
    else:
        raise NotImplementedError(kind)


def main() -> None:
    modules = wheel_folder("mediapipe==0.10.21") / "mediapipe/modules"
    for name, source in MODELS.items():
        onnx.save(convert(modules / source), WEIGHTS / name)


if __name__ == "__main__":
    main()
