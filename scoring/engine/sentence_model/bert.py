"""Makes an ONNX graph for a BERT model that comes with its weights alone, as most folders of sentence models do."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""
_LARGEST_WEIGHT = 63
"""With more than 7 bits, the sums overflow on processors that have AVX2 alone."""


def bert_graph(path: Path, config: Mapping[str, Any]) -> bytes:
    """A quantised model that takes the `input_ids` of one text, and gives a vector for each token."""
    if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
        raise ValueError("it has no ONNX file, which only a BERT model can do without")
    graph = _Graph(load_file(path), config)
    state = graph.embedded("input_ids")
    for number in range(config["num_hidden_layers"]):
        state = graph.layer(state, f"encoder.layer.{number}")
    return graph.serialised("input_ids", state)


class _Graph:
    """Each method adds some steps, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> None:
        self._weights = {name.removeprefix("bert."): np.asarray(array, np.float32) for name, array in weights.items()}
        self._config = config
        self._model = helper.make_model(
            helper.make_graph([], "bert", [], []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=8,
        )

    def embedded(self, tokens: str) -> str:
        table, scales = _quantised(self._weights["embeddings.word_embeddings.weight"], 127)
        rows = self._step("Cast", self._step("Gather", table, tokens), to=TensorProto.FLOAT)
        words = self._step("Mul", rows, self._step("Gather", scales[:, None], tokens))
        places = self._weights["embeddings.position_embeddings.weight"]
        places = places + self._weights["embeddings.token_type_embeddings.weight"][0]
        used = self._step("Slice", places, np.zeros(1, np.int64), self._step("Shape", tokens, start=1))
        return self._normalised_sum(words, used, "embeddings")

    def layer(self, state: str, name: str) -> str:
        parts = [self._dense(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._step("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        state = self._normalised_sum(attended, state, f"{name}.attention.output")
        inner = self._step("Gelu", self._dense(state, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._normalised_sum(self._dense(inner, f"{name}.output.dense"), state, f"{name}.output")

    def serialised(self, tokens: str, result: str) -> bytes:
        self._model.graph.input.append(helper.make_tensor_value_info(tokens, TensorProto.INT64, [1, "tokens"]))
        self._model.graph.output.append(helper.make_tensor_value_info(result, TensorProto.FLOAT, None))
        return bytes(self._model.SerializeToString())

    def _dense(self, state: str, name: str) -> str:
        matrix, scales = _quantised(self._weights[f"{name}.weight"], _LARGEST_WEIGHT)
        bias = self._weights[f"{name}.bias"]
        return self._step("DynamicQuantizeMatMul", state, matrix.T, scales, "", bias, domain=_RUNTIME)

    def _normalised_sum(self, one: str, other: str, name: str) -> str:
        scale, shift = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        total = self._step("Add", one, other)
        return self._step("LayerNormalization", total, scale, shift, epsilon=self._config["layer_norm_eps"])

    def _step(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        result = f"step{len(self._model.graph.node)}"
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self._model.graph.node.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name


def _quantised(matrix: NDArray[np.float32], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and the factor of each row. It overwrites the matrix, which can take hundreds of megabytes."""
    scales = np.maximum(np.maximum(matrix.max(axis=1), -matrix.min(axis=1)), 1e-9) / largest
    matrix /= scales[:, None]
    return np.rint(matrix, out=matrix).astype(np.int8), scales.astype(np.float32)
