"""Runs a sentence model with ONNX Runtime."""

import json
import math
import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The library reads it when it is imported.

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from scoring.engine.sentence_model.files import ModelFiles

_WINDOW = 126
"""Tokens. With its first and last mark, this is the longest text that such models are trained on."""
_MOST_CHARACTERS = 20_000
"""About seven pages. It bounds the time that one response can take."""


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        tokenizer = Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = None
        tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._marks = self._tokenizer.encode("").ids
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The other cores serve pages and other jobs.
        options.log_severity_level = 3
        graph: str | bytes = str(files.weights)
        if files.weights.suffix == ".safetensors":
            from scoring.engine.sentence_model.bert import bert_graph

            graph = bert_graph(files.weights, json.loads(files.config.read_bytes()))
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def encode(self, text: str) -> NDArray[np.float32]:
        """The mean of the vectors of the text's tokens, with length 1. A long text is read in windows."""
        readable = text[:_MOST_CHARACTERS].encode(errors="replace").decode()
        tokens = np.array(self._tokenizer.encode(readable, add_special_tokens=False).ids, dtype=np.int64)
        windows = np.array_split(tokens, max(math.ceil(len(tokens) / _WINDOW), 1))
        total = np.sum([self._sum_over(window) for window in windows], axis=0)
        return np.asarray(total / np.linalg.norm(total), dtype=np.float32)

    def _sum_over(self, window: NDArray[np.int64]) -> NDArray[np.float32]:
        """One window at a time: a quantised model rounds by the largest number in its batch."""
        tokens = np.array([[*self._marks[:1], *window, *self._marks[1:]]], dtype=np.int64)
        given = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        vectors = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return np.asarray(vectors[0].sum(axis=0))
