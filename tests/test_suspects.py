from dataclasses import replace

import numpy as np
import pytest

from seascaffold.detection.evidence import FrameEvidence, read_evidence, write_evidence
from seascaffold.detection.suspects import frame_suspicions, rank_suspects
from seascaffold.evaluation.ranking import auroc, changed_frames
from tests.test_crops import labelled

BOAT, CABIN, ELSEWHERE = (10, 10, 50, 30, 0), (20, 12, 30, 20, 0), (80, 10, 90, 20, 1)


def scored(rows, *scores):
    return replace(labelled(*rows), scores=np.array(scores))


def test_a_doubted_box_and_an_unlabelled_object_come_first():
    labels = {
        "fine": labelled(BOAT),
        "false": labelled(ELSEWHERE),
        "dropped": labelled(),
        "empty": labelled(),
    }
    doubts = {"fine": [-1], "false": [4], "dropped": [], "empty": []}
    found = {
        "fine": scored([BOAT, CABIN], 0.7, 0.9),
        "false": scored([]),
        "dropped": scored([BOAT], 0.8),
        "empty": scored([]),
    }
    suspects = rank_suspects(labels, {name: FrameEvidence(1, 1, doubts[name]) for name in labels}, found)
    assert [(box.frame, box.problem) for box in suspects] == [
        ("dropped", "missing"),
        ("false", "doubtful"),
        ("fine", "doubtful"),
    ]
    # Three of four frames have no find as sure, and one of two boxes is doubted less.
    assert frame_suspicions(labels, suspects) == pytest.approx(
        {"dropped": 0.7 * 3 / 4, "false": 1 / 2, "fine": 0, "empty": 0}
    )


def test_labels_that_training_never_saw_are_no_suspects(tmp_path):
    write_evidence(tmp_path / "evidence.json", {"a": FrameEvidence(None, None, [None])})
    assert (
        rank_suspects({"a": labelled(BOAT)}, read_evidence(tmp_path / "evidence.json"), {"a": scored([])})
        == []
    )


def test_auroc_by_hand():
    # Of four pairs, a wins both, and c loses one and ties one.
    assert auroc({"a": 9, "b": 5, "c": 2, "d": 2}, {"a", "c"}) == pytest.approx(2.5 / 4)


def test_damage_that_leaves_a_frame_as_it_was_is_no_change():
    before = {"swapped": labelled(BOAT), "dropped": labelled(BOAT), "empty": labelled()}
    after = {"swapped": labelled((*BOAT[:4], 1)), "dropped": labelled(), "empty": labelled()}
    assert changed_frames(before, after) == {"swapped", "dropped"}
