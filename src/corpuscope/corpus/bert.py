"""BERT's forward pass in NumPy, for a model whose weights come with no ONNX graph."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from corpuscope.utils.typing import Floats, Ints

# Of the usual approximation of GELU by tanh, which NumPy computes faster than erf.
_GELU_SCALE = 0.7978845608
_GELU_CUBIC = 0.044715


class Bert:
    """The encoder of Devlin and others (2019), from a folder in Hugging Face's form."""

    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._weights = load_file(folder / "model.safetensors")

    def __call__(self, ids: Ints) -> Floats:
        """Return a vector for each word piece of some texts that are equally long."""
        weights = self._weights
        hidden = (
            weights["embeddings.word_embeddings.weight"][ids]
            + weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
            + weights["embeddings.token_type_embeddings.weight"][0]
        )
        hidden = self._normalised(hidden, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._attend(hidden, f"{layer}.attention.self")
            hidden = self._added(hidden, attended, f"{layer}.attention.output")
            wide = _gelu(self._linear(hidden, f"{layer}.intermediate.dense"))
            hidden = self._added(hidden, wide, f"{layer}.output")
        return hidden

    def _attend(self, hidden: Floats, name: str) -> Floats:
        by_head = *hidden.shape[:2], self._config["num_attention_heads"], -1
        query, key, value = (
            self._linear(hidden, f"{name}.{part}").reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        mixed: Floats = softmax(scores, axis=-1) @ value
        return mixed.swapaxes(1, 2).reshape(hidden.shape)

    def _added(self, hidden: Floats, update: Floats, name: str) -> Floats:
        """Project an update, add it to the hidden state, and normalise the sum."""
        return self._normalised(hidden + self._linear(update, f"{name}.dense"), name)

    def _linear(self, values: Floats, name: str) -> Floats:
        # One product of two matrices is quicker than one for each text.
        rows = values.reshape(-1, values.shape[-1]) @ self._weights[f"{name}.weight"].T
        rows += self._weights[f"{name}.bias"]
        return np.reshape(rows, (*values.shape[:-1], -1))

    def _normalised(self, values: Floats, name: str) -> Floats:
        variance = values.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"]
        standard = (values - values.mean(axis=-1, keepdims=True)) / np.sqrt(variance)
        scaled = standard * self._weights[f"{name}.LayerNorm.weight"]
        return np.asarray(scaled + self._weights[f"{name}.LayerNorm.bias"])


def _gelu(values: Floats) -> Floats:
    inner = _GELU_SCALE * values * (1 + _GELU_CUBIC * values * values)
    return np.asarray(values * (1 + np.tanh(inner)) / 2)
