import json

import numpy as np
import onnx
import pytest
import torch

from seascaffold.datasets.images import resize_image
from seascaffold.deployment import export, onnx_model
from seascaffold.deployment.export import TOLERANCE, disagreement, export_model
from seascaffold.deployment.onnx_model import load_onnx, onnxruntime
from seascaffold.deployment.predictor import Predictor
from seascaffold.deployment.resizing import resizing_graph
from seascaffold.deployment.torch_model import read_folder
from seascaffold.errors import InputError
from seascaffold.networks.decision import LIKELIEST_CLASS, load_odds, save_odds
from seascaffold.networks.inference import run_segmenter, segment
from seascaffold.networks.segmenter import Segmenter
from seascaffold.settings.segmenter import Predict
from tests import test_detector, test_networks
from tests.test_networks import HORIZON, IMAGE


@torch.no_grad()
def settled(model, size, *horizons):
    """With its batch norms fitted to the image. Otherwise a new network's output is nearly constant."""
    for _ in range(30):
        model.train()(torch.from_numpy(resize_image(IMAGE, size))[None], *horizons)
    return model.eval()


@pytest.fixture(scope="module")
def segmenter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("segmenter")
    model = settled(test_networks.build("test_resnet"), (96, 64), torch.full((1, 96), 30.0))
    model.save(folder)
    # Odds at which this untrained network calls a part of the image an obstacle.
    logits = run_segmenter(model, IMAGE, None).logits[0].numpy()
    likely, sure = np.percentile(np.exp(logits[0] - logits[1:].max(axis=0)), [50, 70]).tolist()
    save_odds(folder, Predict(mirror=False, likely_odds=likely, sure_odds=sure))
    export_model(folder, folder / "model.onnx")
    return folder


@pytest.mark.parametrize("size", [(128, 96), (320, 240), (480, 270), (160, 90), (50, 31), (100, 400), (1, 1)])
def test_the_graph_resizes_as_training_does(size):
    image = np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8)
    session = onnxruntime.InferenceSession(resizing_graph((128, 96), with_horizons=True).SerializeToString())
    middle = np.full((1, size[0]), size[1] / 2, np.float32)
    images, horizons = session.run(None, {"images": image[None], "horizons": middle})
    np.testing.assert_allclose(images[0].astype(int), resize_image(image, (128, 96)), atol=1)
    np.testing.assert_allclose(horizons, np.full((1, 128), 48), rtol=1e-5)


@pytest.mark.parametrize("horizon", [HORIZON, None])
def test_the_file_and_the_folder_segment_as_the_pipeline_does(segmenter, horizon):
    expected = segment(Segmenter.load(segmenter), IMAGE, horizon, load_odds(segmenter))
    assert 0.05 < (expected == 0).mean() < 0.95
    for model in (segmenter, segmenter / "model.onnx"):
        assert (Predictor(model).predict(IMAGE, horizon=horizon).classes == expected).mean() > 0.999


def test_the_file_describes_itself_and_not_its_machine(segmenter):
    model = onnx.load(segmenter / "model.onnx")
    onnx.checker.check_model(model)
    metadata = {entry.key: json.loads(entry.value) for entry in model.metadata_props}
    assert list(metadata["inputs"]) == [value.name for value in model.graph.input] == ["images", "horizons"]
    assert list(metadata["outputs"]) == [value.name for value in model.graph.output] == ["logits"]
    assert metadata["classes"] == ["obstacle", "water", "sky"]
    assert metadata["odds"] == load_odds(segmenter).model_dump() != LIKELIEST_CLASS.model_dump()
    assert b"segmenter.py" not in model.SerializeToString()


def test_an_exported_detector_finds_the_same(tmp_path):
    model = settled(
        test_detector.build(encoder={"name": "test_resnet", "pretrained": False}, width=1, head_depth=0),
        (64, 64),
    )
    model.save(tmp_path)
    export_model(tmp_path, tmp_path / "model.onnx")
    expected = model.detect(IMAGE, threshold=0)
    for source in (tmp_path, tmp_path / "model.onnx"):
        found = Predictor(source, threshold=0).predict(IMAGE).obstacles[:5]
        np.testing.assert_allclose([obstacle.box for obstacle in found], expected.boxes[:5], atol=0.06)
        assert [obstacle.label for obstacle in found] == [("boat", "buoy")[k] for k in expected.classes[:5]]


def test_an_export_that_disagrees_is_not_written(segmenter, tmp_path, monkeypatch):
    card, graph = read_folder(segmenter)
    blind = lambda images, horizons: graph.run(images, horizons * np.nan)  # noqa: E731
    assert (
        disagreement(card, blind, load_onnx((segmenter / "model.onnx").read_bytes(), "").network) > TOLERANCE
    )

    test_networks.build("test_resnet").save(tmp_path)
    (tmp_path / "old.onnx").write_text("kept")
    monkeypatch.setattr(export, "_convert", lambda *_: onnx.load(segmenter / "model.onnx"))
    with pytest.raises(InputError, match="was not written"):
        export_model(tmp_path, tmp_path / "old.onnx")
    assert (tmp_path / "old.onnx").read_text() == "kept"


def test_what_is_no_model_is_named(segmenter, tmp_path, monkeypatch):
    (tmp_path / "cut.onnx").write_bytes((segmenter / "model.onnx").read_bytes()[:999])
    onnx.save(resizing_graph((64, 64), with_horizons=False), tmp_path / "foreign.onnx")
    for name, message in {
        "cut.onnx": "not a whole",
        "foreign.onnx": "metadata",
        "x": "exist",
        "": "folder",
    }.items():
        with pytest.raises(InputError, match=message):
            Predictor(tmp_path / name)
    monkeypatch.setattr(onnx_model, "FORMAT", 0)
    with pytest.raises(InputError, match="format 1"):
        Predictor(segmenter / "model.onnx")
