import json
from types import SimpleNamespace

import numpy as np
import pytest
import timm
import torch
from safetensors.torch import save_file

from seascaffold.errors import InputError
from seascaffold.geometry.horizon import Horizon
from seascaffold.networks.coco_weights import SOURCES, coco_weights
from seascaffold.networks.decision import decide_classes
from seascaffold.networks.encoder import Encoder
from seascaffold.networks.inference import run_segmenter, segment
from seascaffold.networks.segmenter import DECODERS, Segmenter
from seascaffold.settings import training
from seascaffold.settings.network import Network
from seascaffold.settings.segmenter import Predict
from seascaffold.training.device import Device

IMAGE = np.random.default_rng(0).integers(0, 256, (75, 130, 3), np.uint8)
HORIZON = Horizon(np.array([0.4, 0.6]), np.zeros(2))
every_decoder = pytest.mark.parametrize("decoder", DECODERS)


def build(encoder="test_resnet", **changes):
    torch.manual_seed(0)
    settings = {"decoder": "pyramid", "output_stride": 32, "channels": 8, "use_horizon": True} | changes
    return Segmenter(Network(encoder={"name": encoder, "pretrained": False}, **settings), (96, 64)).eval()


def random_batch(size):
    return torch.randint(256, (size, 64, 96, 3), dtype=torch.uint8), torch.full((size, 96), 30.0)


@every_decoder
@pytest.mark.parametrize("encoder", ["mobilenetv4_conv_small", "test_resnet"])
def test_a_saved_model_gives_the_same_output(tmp_path, encoder, decoder):
    model = build(encoder, decoder=decoder)
    model.save(tmp_path)
    before, after = (run_segmenter(net, IMAGE, HORIZON) for net in (model, Segmenter.load(tmp_path)))
    assert torch.equal(before.logits, after.logits)
    assert [level.shape[2:] for level in after.features] == [(16, 24), (8, 12), (4, 6), (2, 3)]
    assert segment(model, IMAGE, None, Predict(mirror=False, likely_odds=1, sure_odds=1)).shape == (75, 130)


@pytest.mark.parametrize("output_stride", [8, 16])
@pytest.mark.parametrize(
    ("decoder", "stride"), [("wasr", 4), ("refinenet", 4), ("bisenet", 8), ("deeplabv3", None)]
)
def test_a_dilated_encoder_keeps_its_resolution(decoder, stride, output_stride):
    logits, features = build(decoder=decoder, output_stride=output_stride)(*random_batch(1))
    assert [64 // level.shape[2] for level in features] == [4, 8, output_stride, output_stride]
    stride = stride or output_stride
    assert logits.shape == (1, 3, 64 // stride, 96 // stride)


def test_what_cannot_dilate_says_so():
    with pytest.raises(ValueError, match="output_stride must be 32"):
        build(output_stride=8)
    with pytest.raises(InputError, match="set output_stride to 32"):
        build("densenet121", decoder="wasr", output_stride=8)


def test_an_obstacle_is_likely_throughout_and_sure_somewhere():
    odds = np.array([[4, 0.8, 0.6, 2, 2, 0.1]], np.float32)
    logits = np.log(np.stack([odds, [[1, 1, 1, 1, 0.5, 1]], [[0.5, 0.5, 0.5, 0.5, 1, 0.5]]]))
    assert decide_classes(logits, (6, 1), Predict(mirror=False, likely_odds=0.7, sure_odds=3)).tolist() == [
        [0, 0, 1, 1, 2, 1]
    ]
    np.testing.assert_array_equal(
        decide_classes(logits, (6, 1), Predict(mirror=False, likely_odds=1, sure_odds=1)), logits.argmax(0)
    )


@every_decoder
@pytest.mark.parametrize("use_horizon", [True, False])
def test_the_horizon_matters_only_when_used(decoder, use_horizon):
    model = build(decoder=decoder, use_horizon=use_horizon)
    known, unknown = (run_segmenter(model, IMAGE, horizon).logits for horizon in (HORIZON, None))
    assert unknown.isfinite().all()
    assert torch.equal(known, unknown) != use_horizon


@every_decoder
@pytest.mark.parametrize(("batch_size", "use_horizon"), [(2, True), (1, False)])
def test_mixed_precision_trains_every_weight(decoder, batch_size, use_horizon):
    device = Device(torch.device("cpu"), bfloat16=True)
    model = device.hold_for_training(build("test_efficientnet", decoder=decoder, use_horizon=use_horizon))
    with device.training_pass():
        logits = model(*random_batch(batch_size)).logits
    logits.square().mean().backward()
    assert logits.dtype == torch.float32
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    build().save(tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="not a whole model"):
        Segmenter.load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="format 99"):
        Segmenter.load(tmp_path)


def test_pretrained_weights_come_from_a_local_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models/pretrained/segmenter").mkdir(parents=True)
    weights = timm.create_model("resnet18").state_dict()
    save_file(weights, "models/pretrained/segmenter/mine.safetensors")
    encoder = Encoder(
        training.Encoder(name="resnet18", pretrained="models/pretrained/segmenter/mine.safetensors")
    )
    assert torch.equal(encoder.body.conv1.weight, weights["conv1.weight"])


def test_a_failed_download_names_the_way_out(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr(timm.models._builder, "load_state_dict_from_hf", offline)
    with pytest.raises(InputError, match=r"(?s)no route.*models/pretrained.*false"):
        Encoder(training.Encoder(name="resnet18.a1_in1k", pretrained=True))


def test_coco_weights_fill_the_encoder(monkeypatch):
    backbone = timm.create_model("test_resnet", features_only=True).state_dict()
    saved = {f"backbone.{name}": tensor for name, tensor in backbone.items()} | {"classifier.0.bias": None}
    monkeypatch.setitem(SOURCES, "test_resnet", SimpleNamespace(get_state_dict=lambda **_: saved))
    encoder = Encoder(training.Encoder(name="test_resnet", pretrained="coco"), output_stride=8)
    torch.testing.assert_close(encoder.body.state_dict(), backbone)


def test_missing_coco_weights_name_the_way_out(monkeypatch, tmp_path):
    def offline(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    monkeypatch.setattr(torch.hub, "download_url_to_file", offline)
    with pytest.raises(InputError, match=rf"(?s)no route.*resnet101_coco.*{tmp_path}/hub/checkpoints.*false"):
        coco_weights("resnet101")
    with pytest.raises(InputError, match="resnet101 or resnet50, not resnet18"):
        coco_weights("resnet18")


def test_an_unknown_encoder_is_named():
    with pytest.raises(InputError, match=r"encoder\.name.*resnet19"):
        build("resnet19")
