"""Choose the detector's training frames and labels; an experiment mixes bad ones in."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes, write_boxes
from seascaffold.datasets.index import read_index
from seascaffold.detection.blends import blend
from seascaffold.settings.params import Params
from stages.common import run


def main(params: Params, source: str) -> None:
    classes, labels = read_boxes(Path(f"data/{source}.json"))
    blended = blend(labels, read_index(Path("data/frames.json")), len(classes), params.blend)
    write_boxes(Path("data/blend.json"), classes, blended)
    checked = sum(frame.checked for frame in blended.values())
    boxes = sum(len(frame.boxes) for frame in blended.values())
    print(f"The detector trains on {boxes} boxes in {len(blended)} frames, of which {checked} are checked.")


if __name__ == "__main__":
    run(main)
