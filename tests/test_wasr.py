"""WaSR's rearranged convolutions against their plain forms, and its authors' checkpoints."""

import os
import shutil

import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torchvision.models.segmentation import deeplabv3_resnet50
from typer.testing import CliRunner

from seascaffold.cli import app
from seascaffold.errors import InputError
from seascaffold.networks.convolutions import AtrousSum, convolve_doubled
from seascaffold.networks.segmenter import Segmenter
from seascaffold.networks.wasr_checkpoints import load_wasr_checkpoint
from seascaffold.settings.network import Network
from seascaffold.workspace.presets import read_preset
from tests.pipeline_graph import ROOT

torch.manual_seed(0)
IMAGES = torch.randint(256, (1, 32, 64, 3), dtype=torch.uint8)
HORIZONS = torch.linspace(5, 27, 64)[None]
MEAN, DEVIATION = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])
NORMALISED = ((IMAGES / 255 - MEAN) / DEVIATION).permute(0, 3, 1, 2)


def assert_same_with_gradients(ours, plain, inputs):
    direction = torch.randn_like(plain)
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(output, inputs, direction) for output in (ours, plain)))


@pytest.mark.parametrize("size", [(1, 1), (3, 4)])
def test_convolving_before_upsampling_changes_nothing(size):
    features = torch.randn(2, 5, *size, dtype=torch.float64, requires_grad=True)
    weight = torch.randn(4, 5, 3, 3, dtype=torch.float64, requires_grad=True)
    plain = F.conv2d(F.interpolate(features, scale_factor=2), weight, padding=1)
    assert_same_with_gradients(convolve_doubled(features, weight), plain, [features, weight])


def test_an_atrous_sum_is_the_sum_of_its_convolutions():
    pyramid = AtrousSum(5, 2, [1, 4, 12]).double()
    features = torch.randn(2, 5, 7, 14, dtype=torch.float64, requires_grad=True)
    plain = sum(branch(features) for branch in pyramid)
    assert_same_with_gradients(pyramid(features), plain, [features, *pyramid.parameters()])


def test_the_paper_preset_has_the_authors_number_of_parameters():
    network = read_preset(ROOT / "presets", "paper")["network"]
    network["encoder"]["pretrained"] = False
    with torch.device("meta"):
        model = Segmenter(Network(**network), (512, 384))
    assert sum(weight.numel() for weight in model.parameters()) == 84_563_636


class PlainWasr:
    """The decoder with IMU, layer by layer. It draws each layer's weights, under its name in a checkpoint."""

    def __init__(self):
        self.weights = {}

    def layer(self, name, module, features):
        self.weights |= module.state_dict(prefix=f"decoder.{name}.")
        return module.eval()(features)

    def convolve(self, name, features, channels, side=1, rate=1, bias=True):
        module = nn.Conv2d(features.shape[1], channels, side, padding="same", dilation=rate, bias=bias)
        return self.layer(name, module, features)

    def norm(self, name, features):
        module = nn.BatchNorm2d(features.shape[1])
        module.running_var.uniform_(0.01, 0.1)
        return self.layer(name, module, features)

    def attend(self, name, features):
        means = self.convolve(f"{name}.conv1", F.adaptive_avg_pool2d(features, 1), features.shape[1])
        return features * self.norm(f"{name}.bn1", means).sigmoid()

    def fuse(self, name, *maps):
        fused = self.norm(f"{name}.bn1", self.convolve(f"{name}.conv1", torch.cat(maps, 1), 1024, 3)).relu()
        gate = self.convolve(f"{name}.conv2", F.adaptive_avg_pool2d(fused, 1), 1024)
        return fused + fused * self.convolve(f"{name}.conv3", gate, 1024).sigmoid()

    def pyramid(self, name, features, channels, count):
        return sum(
            self.convolve(f"{name}.convs.{index}.0", features, channels, 3, rate=6 * (index + 1))
            for index in range(count)
        )

    def __call__(self, fine, middle, last, below):
        def with_imu(features):
            return torch.cat([features, F.interpolate(below, features.shape[2:])], 1)

        deep = self.fuse("ffm1", self.attend("arm1", with_imu(last)), self.pyramid("aspp1", last, 32, 3))
        middle = self.attend("arm2.0", with_imu(middle))
        middle = self.convolve("arm2.1", middle * F.adaptive_avg_pool2d(middle, 1), 1024, bias=False)
        fused = self.fuse("ffm", with_imu(fine), F.interpolate(deep + middle, scale_factor=2))
        return self.pyramid("aspp", fused, 3, 4)


@pytest.fixture(scope="module")
def deeplab():
    model = deeplabv3_resnet50(weights_backbone=None, num_classes=3).eval().requires_grad_(False)
    model.backbone.return_layers = {f"layer{number}": number for number in (1, 2, 4)}
    for layer in model.backbone.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.weight.uniform_(0.5, 1)
    return model


def assert_same_logits(model, expected):
    difference = model(IMAGES, HORIZONS).logits - expected
    assert difference.abs().max() < 1e-3 * expected.std((2, 3)).min()


@torch.no_grad()
def test_a_wasr_checkpoint_converts_to_the_same_function(tmp_path, deeplab):
    plain, below = PlainWasr(), torch.arange(32)[:, None] + 0.5 > HORIZONS
    expected = plain(*deeplab.backbone(NORMALISED).values(), below.float()[None, None])
    torch.save(deeplab.backbone.state_dict(prefix="backbone.") | plain.weights, tmp_path / "wasr.pth")

    command = ["convert", str(tmp_path / "wasr.pth"), "--out", str(tmp_path / "model")]
    assert "wasr on resnet50, which needs a horizon" in CliRunner().invoke(app, command).output
    assert_same_logits(Segmenter.load(tmp_path / "model"), expected)
    with pytest.raises(InputError, match="not empty"):
        CliRunner().invoke(app, command, catch_exceptions=False)
    shutil.rmtree(tmp_path)  # half a gigabyte


class Remover:
    """Unpickling it removes a path."""

    def __init__(self, remove, path):
        self.call = remove, (str(path),)

    def __reduce__(self):
        return self.call


@torch.no_grad()
def test_a_training_checkpoint_loads_and_its_code_does_not_run(tmp_path, deeplab):
    weights = deeplab.backbone.state_dict(prefix="backbone.")
    weights |= deeplab.classifier.state_dict(prefix="decoder.")
    path = tmp_path / "last.ckpt"
    torch.save({"model": weights, "callbacks": {Remover: Remover(shutil.rmtree, tmp_path)}}, path)
    assert_same_logits(load_wasr_checkpoint(path), deeplab.classifier(deeplab.backbone(NORMALISED)[4]))
    path.unlink()  # fails if the folder is gone


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "weights.pth"
    torch.save({"model": Remover(os.remove, path)}, path)
    with pytest.raises(InputError, match="without running code"):
        load_wasr_checkpoint(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="damaged"):
        load_wasr_checkpoint(path)
    torch.save(nn.Linear(2, 2).state_dict(), path)
    with pytest.raises(InputError, match="is not WaSR"):
        load_wasr_checkpoint(path)
