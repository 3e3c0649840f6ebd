import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save

from ingo_filter.encoder import Base, files, load_base, load_classifier
from ingo_filter.encoder.layers import load_layer
from ingo_filter.encoder.weights import Adapter
from ingo_lexicon.errors import IngoError


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def test_an_interrupted_build_is_started_again():
    def interrupted(out):
        (out / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        files.cached("key", interrupted)
    folder = files.cached("key", lambda out: (out / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_builders_at_once_build_once_and_all_see_it_finished():
    builds = []

    def build(out):
        builds.append(out)
        time.sleep(0.1)
        (out / "whole").touch()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: (files.cached("key", build) / "whole").exists(), range(4)))
    assert len(builds) == 1


def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.write_text("a file")
    with pytest.raises(IngoError, match="cannot build the encoder in"):
        files.cached("key", lambda out: None)


def test_a_damaged_cache_says_how_to_recover(tmp_path):
    (tmp_path / "layer-0.onnx").write_text("damaged")
    with pytest.raises(IngoError, match=r"delete .* to build it again"):
        load_layer(tmp_path / "layer-0.onnx")
    with pytest.raises(IngoError, match=r"delete .* to build it again"):
        Base(tmp_path)


@pytest.mark.parametrize("load", [load_base, load_classifier])
@pytest.mark.parametrize("name", [".", "absent"])
def test_a_folder_without_the_encoder_is_refused(load, tmp_path, name):
    with pytest.raises(IngoError, match="is not a folder with the encoder's"):
        load(tmp_path / name)


def test_another_models_files_are_refused(tmp_path):
    (tmp_path / files.CHECKPOINT).write_text("another model")
    with pytest.raises(IngoError, match=r"sentencepiece\.bpe\.model is missing"):
        load_base(tmp_path)
    with pytest.raises(IngoError, match=r"damaged or is not model\.safetensors"):
        files.pretrained(files.CHECKPOINT, tmp_path)


@pytest.mark.parametrize("content", [b"", b"not tensors", save({"other": np.zeros(1)})])
def test_a_file_that_is_no_adapter_is_refused(tmp_path, content):
    (tmp_path / files.ADAPTER).write_bytes(content)
    with pytest.raises(IngoError, match="is not an adapter"):
        load_classifier(tmp_path)


def test_an_adapter_for_another_base_is_refused(tmp_path):
    Adapter("0" * 64, 1, ("insult",), {"query": np.zeros(1)}).save(tmp_path / files.ADAPTER)
    with pytest.raises(IngoError, match="trained for another base"):
        load_classifier(tmp_path)


def test_a_download_that_fails_is_one_line(tmp_path):
    program = "from ingo_filter.encoder import files; files.pretrained(files.VOCABULARY)"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    stderr = subprocess.run([sys.executable, "-c", program], env=offline, capture_output=True, text=True).stderr
    assert "IngoError: cannot download the encoder" in stderr.splitlines()[-1]
