"""Finds a model's files in a folder, or downloads them from the model hub. The hub is sent only their names."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # The library reads it when it is imported.

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError

_TOKENIZER = "tokenizer.json"
_CONFIG = "config.json"
_WEIGHTS = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model.onnx",
    "model.safetensors",
)
"""The smallest and fastest come first."""
_SECONDS_FOR_AN_ANSWER = 3


class ModelFiles(NamedTuple):
    tokenizer: Path
    config: Path
    weights: Path


def stored_files(name: str) -> ModelFiles | None:
    """The model's files, if they are all on this machine."""

    def stored(file: str) -> Path | None:
        if is_folder(name):
            path = Path(name).expanduser() / file
            return path if path.is_file() else None
        try:
            cached = huggingface_hub.try_to_load_from_cache(name, file)
        except ValueError:  # No model can have this name.
            return None
        return Path(cached) if isinstance(cached, str) else None

    return _found_by(stored)


def model_files(name: str) -> ModelFiles:
    """The model's files, downloaded if need be. Raises OSError if they cannot be had."""
    if files := stored_files(name):
        return files
    needed = f"{_TOKENIZER}, {_CONFIG} and a file of weights, such as onnx/model.onnx"
    if is_folder(name):
        raise OSError(f"that is not a folder with {needed}")
    if files := _found_by(lambda file: _downloaded(name, file)):
        return files
    raise OSError(f"the model hub does not offer its {needed}")


def is_folder(name: str) -> bool:
    """Whether a model's name is a path, and so nothing that can be downloaded."""
    return name.startswith(("/", ".", "~")) or os.path.isdir(name)  # noqa: PTH112 (`Path` raises for a long name.)


def _found_by(find: Callable[[str], Path | None]) -> ModelFiles | None:
    if (config := find(_CONFIG)) and (tokenizer := find(_TOKENIZER)):
        weights = next(filter(None, map(find, _WEIGHTS)), None)
        return ModelFiles(tokenizer, config, weights) if weights else None
    return None


def _downloaded(name: str, file: str) -> Path | None:
    """It asks once whether the file is there, since a download would keep trying a hub that cannot be reached."""
    url = huggingface_hub.hf_hub_url(name, file)
    try:
        huggingface_hub.get_hf_file_metadata(url, timeout=_SECONDS_FOR_AN_ANSWER)
    except HfHubHTTPError:
        return None
    except Exception as error:  # Their classes differ between the library's releases.
        raise OSError("it is not on this machine yet, and the model hub cannot be reached") from error
    return Path(huggingface_hub.hf_hub_download(name, file))
