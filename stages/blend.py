"""Choose the detector's training frames and labels; an experiment mixes bad ones in."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes, write_boxes
from seascaffold.datasets.index import read_index, write_index
from seascaffold.detection.blends import blend
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params, source: str) -> None:
    classes, labels = read_boxes(Path(f"data/{source}.json"))
    index = read_index(Path("data/frames.json"))
    blended = blend(labels, index, len(classes), params.blend)
    # An index of its own, so that adding frames to get proposals for retrains no detector.
    write_index(Path("data/blend_frames.json"), {name: index[name] for name in blended})
    write_boxes(Path("data/blend.json"), classes, blended)
    checked = sum(frame.checked for frame in blended.values())
    boxes = sum(len(frame.boxes) for frame in blended.values())
    print(f"The detector trains on {boxes} boxes in {len(blended)} frames, of which {checked} are checked.")


if __name__ == "__main__":
    run(main)
