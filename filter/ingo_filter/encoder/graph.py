"""Converts one transformer layer to an int8 ONNX model.

Activations are quantised token by token, so a text's result does not depend on the rest of its batch. A few of
XLM-R's dimensions are far larger than the others and would use up the eight bits, so part of each dimension's range
is first moved into the weights (SmoothQuant, Xiao et al. 2023). That halves the error.
"""

from collections.abc import Mapping

import numpy as np
import onnx
from numpy.typing import NDArray

from ingo_filter.encoder.layers import open_session
from ingo_filter.encoder.weights import HEADS, LINEARS, NORM_EPSILON, Array

_MIN_RANGE = 0.1  # added to each dimension's range, as the sample is small; set by hand

_LAYER = """
<ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>
layer (float[texts, tokens, width] attention_in) => (float[texts, tokens, width] states) {{
    {attention}
    query, key, value = Split<axis=2, num_outputs=3>(attention_out)
    projection_in = com.microsoft.MultiHeadAttention<num_heads={heads}>(query, key, value)
    {projection}
    attended = Add(attention_in, projection_out)
    intermediate_in = LayerNormalization<epsilon={epsilon:f}>(attended, projection_norm_weight, projection_norm_bias)
    {intermediate}
    output_in = Gelu(intermediate_out)
    {output}
    fed = Add(intermediate_in, output_out)
    states = LayerNormalization<epsilon={epsilon:f}>(fed, output_norm_weight, output_norm_bias)
}}
"""
_FLOAT_LINEAR = """
    {0}_product = MatMul({0}_in, {0}_weight)
    {0}_out = Add({0}_product, {0}_bias)
"""
_INT8_LINEAR = """
    {0}_smooth = Mul({0}_in, {0}_smoothing)
    {0}_size = Abs({0}_smooth)
    {0}_range = ReduceMax({0}_size, last_axis)
    {0}_unit = Div({0}_smooth, {0}_range)
    {0}_int = QuantizeLinear({0}_unit, step, zero)
    {0}_unit_product = com.microsoft.MatMulIntegerToFloat({0}_int, {0}_weight, step, {0}_scale, zero)
    {0}_product = Mul({0}_unit_product, {0}_range)
    {0}_out = Add({0}_product, {0}_bias)
"""
_INT8_CONSTANTS = {"last_axis": np.array([-1], np.int64), "step": np.float32(1 / 127), "zero": np.uint8(128)}


def quantize(matrix: Array) -> tuple[NDArray[np.int8], Array]:
    """The matrix in int8, and the scale by which to multiply each row."""
    scales = np.abs(matrix).max(axis=1) / 127
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def convert_layer(weights: dict[str, Array], sample: Array) -> tuple[bytes, Array]:
    """The layer as an ONNX model, and its exact output for `sample`, a typical input that sets the smoothing."""
    exact = _model(_FLOAT_LINEAR, weights | {f"{part}_weight": weights[f"{part}_weight"].T for part in LINEARS})
    exact.graph.output.extend(onnx.helper.make_empty_tensor_value_info(f"{part}_in") for part in LINEARS)
    output, *inputs = open_session(exact.SerializeToString()).run(None, {"attention_in": sample})

    constants: dict[str, object] = {**weights, **_INT8_CONSTANTS}
    for part, seen in zip(LINEARS, inputs, strict=True):
        matrix = weights[f"{part}_weight"]
        smoothing = np.sqrt(np.abs(matrix).max(axis=0) / (np.abs(seen).max(axis=(0, 1)) + _MIN_RANGE))
        integers, scales = quantize(matrix / smoothing)
        constants |= {f"{part}_weight": integers.T, f"{part}_scale": scales, f"{part}_smoothing": smoothing}
    return _model(_INT8_LINEAR, constants).SerializeToString(), output


def _model(linear: str, constants: Mapping[str, object]) -> onnx.ModelProto:
    linears = {part: linear.format(part) for part in LINEARS}
    model = onnx.parser.parse_model(_LAYER.format(heads=HEADS, epsilon=NORM_EPSILON, **linears))
    model.graph.initializer.extend(onnx.numpy_helper.from_array(np.asarray(v), name) for name, v in constants.items())
    return model
