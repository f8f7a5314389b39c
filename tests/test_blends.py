from pathlib import Path

import numpy as np
import pytest

from seascaffold.datasets.boxes import FrameBoxes
from seascaffold.datasets.index import FrameInfo
from seascaffold.detection.blends import blend
from seascaffold.errors import InputError
from seascaffold.report.blend_table import Run, blend_table
from seascaffold.settings.detector import Blend

BOX = [40.0, 50, 60, 60]
TRUSTED = {f"t{number}": FrameBoxes(np.array([BOX]), np.array([0])) for number in range(100)}
UNTRUSTED = {
    f"u{number}": FrameBoxes(np.array([BOX]), np.array([0]), scores=np.ones(1)) for number in range(30)
}
LABELS = TRUSTED | UNTRUSTED | {"held out": TRUSTED["t0"]}
INDEX = {name: FrameInfo("val" if name == "held out" else "train", (200, 100), Path(), "") for name in LABELS}


def blended(**changes):
    untouched = {"seed": 0, "label_share": 1, "untrusted_share": None, "checked_share": 0, "damaged_share": 0}
    return blend(LABELS, INDEX, 2, Blend(**untouched | changes))


def test_the_defaults_keep_all_training_labels_and_hide_who_drew_them():
    frames = blended()
    assert list(frames) == [*TRUSTED, *UNTRUSTED]
    assert all(frame.boxes.tolist() == [BOX] and frame.scores is None for frame in frames.values())


def test_shares_count_labels_and_only_trusted_frames_are_checked():
    frames = blended(label_share=0.34, untrusted_share=0.15, checked_share=0.1)
    assert (len(frames.keys() & TRUSTED), len(frames.keys() & UNTRUSTED)) == (34, 6)
    assert [name[0] for name, frame in frames.items() if frame.checked] == ["t"] * 4


def test_too_few_untrusted_labels_are_refused():
    with pytest.raises(InputError, match="needs 100 of a detector's labels, and there are 30"):
        blended(untrusted_share=0.5)


def test_damage_is_a_quarter_each_and_spares_the_checked_frames():
    def kind(frame):
        if len(frame.boxes) != 1:
            return {0: "dropped", 4: "invented"}[len(frame.boxes)]
        shift = tuple(abs(frame.boxes[0] - BOX))
        return (
            "swapped"
            if frame.classes[0]
            else {(20, 0, 20, 0): "shifted", (0, 10, 0, 10): "shifted"}.get(shift)
        )

    frames = blended(untrusted_share=0, checked_share=0.1, damaged_share=0.4).values()
    kinds = [kind(frame) for frame in frames if not frame.checked]
    assert [kinds.count(name) for name in ("dropped", "shifted", "invented", "swapped")] == [9] * 4
    assert [frame.boxes.tolist() + frame.classes.tolist() for frame in frames if frame.checked] == [
        [BOX, 0]
    ] * 10


def test_the_table_gives_means_spreads_and_the_share_won_back():
    def run(name, plain, reweighted):
        scores = {"plain": {"ap50": plain, "ap": 0}, "reweighted": {"ap50": reweighted, "ap": 0}}
        return Run(
            name, {key: each | {"classes": {"boat": each}} for key, each in scores.items()}, {"auroc": 0.9}
        )

    table = blend_table([run("i", 0.4, 0.4), run("i", 0.6, 0.4), run("harder", 0.3, 0.45)])
    assert "| AP50 | boat | plain | 0.500 ± 0.141 | 0.300 |" in table
    assert "costs plain training 0.200 AP50.\nReweighting wins back 0.150, or 75%." in table
