import numpy as np
import pytest
import torch
from torchvision.models import resnet18

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.detection.detector import Description, Detector
from seascaffold.detection.tiled import _merge
from seascaffold.detection.windows import Tiling
from seascaffold.detection.worth_checking import describe, worth_checking
from seascaffold.geometry.boxes import box_ious
from seascaffold.networks.retinanet import Detections
from seascaffold.settings.detector import RetinaNet

PAPER = {
    "encoder": {"name": "resnet18", "pretrained": False},
    "width": 0.1,
    "channels": 26,
    "head_depth": 1,
    "anchor_scale": 2,
}


def build(kind=Detector, **changes):
    torch.manual_seed(0)
    network, tiling = RetinaNet(**PAPER | changes), Tiling(1 / 3, (64, 64), False)
    return kind(Description(classes=["boat", "buoy"], network=network, tiling=tiling)).eval()


def count(module):
    return sum(weight.numel() for weight in module.parameters())


def test_a_tenth_of_the_width_has_a_hundredth_of_the_parameters():
    full, narrow = build(width=1, channels=256, head_depth=4), build(head_depth=4)
    assert count(full.encoder) == count(resnet18()) - count(resnet18().fc)
    assert count(narrow) / count(full) == pytest.approx(0.01, rel=0.1)


@pytest.mark.parametrize(
    "changes", [{}, {"width": 1, "encoder": {"name": "mobilenetv4_conv_small", "pretrained": False}}]
)
def test_a_saved_detector_finds_the_same(tmp_path, changes):
    model, image = build(**changes), np.random.default_rng(0).integers(0, 256, (90, 150, 3), np.uint8)
    model.save(tmp_path)
    before, after = (net.detect(image, threshold=0) for net in (model, Detector.load(tmp_path)))
    assert len(before.boxes) == 100
    np.testing.assert_array_equal(before.boxes, after.boxes)


def test_a_pretrained_encoder_cannot_be_narrowed():
    with pytest.raises(ValueError, match="width must be 1"):
        build(encoder={"name": "resnet18", "pretrained": True})


class WhiteFinder(Detector):
    """Reports the white pixels of each tile as a buoy, from its first anchor."""

    def forward(self, images):
        logits, offsets = (torch.full((len(images), len(self.anchors), width), -20.0) for width in (2, 4))
        for tile, image in enumerate(images):
            white = torch.nonzero(image[..., 0] > 127).flip(1)
            if len(white):
                low, high = white.amin(0), white.amax(0) + 1
                centre, extent = self.anchors[0].split(2)
                offsets[tile, 0] = torch.cat(
                    [((low + high) / 2 - centre) / extent, ((high - low) / extent).log()]
                )
                logits[tile, 0, 1] = 3
        return Detections(logits, offsets)


@pytest.mark.parametrize("box", [(55, 58, 75, 70), (300, 170, 320, 192), (40, 30, 200, 120)])
def test_tiles_merge_into_one_box_in_the_frames_pixels(box):
    image = np.zeros((192, 320, 3), np.uint8)
    image[box[1] : box[3], box[0] : box[2]] = 255
    found = build(WhiteFinder).detect(image, threshold=0.5)
    assert found.classes.tolist() == [1]
    assert box_ious(found.boxes, np.array([box])) > 0.85


def test_frames_worth_checking_come_from_each_kind_that_is_not_yet_checked():
    boat, nothing = (
        FrameBoxes(np.array([[0, 0, 9, 9]]), np.array([0])),
        FrameBoxes(np.empty((0, 4)), np.empty(0, int)),
    )
    kinds = {"day": (200, nothing), "night": (20, nothing), "busy": (200, boat)}
    described = {
        f"{kind} {number}": describe(np.full((48, 64, 3), grey + number, np.uint8), labels, 2)
        for kind, (grey, labels) in kinds.items()
        for number in range(5)
    }
    assert sorted(worth_checking(described, set(), 3))[2] == "night 2"
    assert {name.split()[0] for name in worth_checking(described, {"day 0"}, 2)} == {"night", "busy"}
    assert len(worth_checking(described, {"day 0"}, 99)) == 14


def test_a_box_inside_a_better_one_scores_half():
    boat, cabin, beside = (0, 0, 40, 20), (10, 2, 20, 10), (60, 0, 70, 8)
    found = _merge(np.array([boat, cabin, beside], float), np.zeros(3, int), np.array([0.9, 0.8, 0.5]), 0.1)
    np.testing.assert_allclose(found.boxes, [boat, beside, cabin])
    assert found.scores.tolist() == [0.9, 0.5, 0.4]
