"""Draw boxes on the training frames that have none yet, for users to correct or to train on."""

from pathlib import Path

from seascaffold.datasets.boxes import read_boxes
from seascaffold.datasets.coco_writer import write_coco
from seascaffold.datasets.cvat_writer import write_cvat
from seascaffold.datasets.index import read_index
from seascaffold.detection.detector import Detector
from seascaffold.settings.params import Params
from seascaffold.training.device import choose_device
from stages.common import run


def main(params: Params) -> None:
    index, (classes, labels) = read_index(Path("data/frames.json")), read_boxes(Path("data/boxes.json"))
    # Earlier proposals are made afresh, by what should now be a better detector.
    settled = {name for name, frame in labels.items() if frame.scores is None or frame.checked}
    # Those that the user has vouched for go out again, since this file will replace their only copy.
    vouched = {name: frame for name, frame in labels.items() if frame.scores is not None and frame.checked}
    new = {name: info.image for name, info in index.items() if info.split == "train" and name not in settled}
    model = choose_device(params.compute).hold(Detector.load(Path("models/detectors") / params.detectors[-1]))
    found = model.detect_all(new, params.propose.threshold)
    write_coco(Path("data/proposals/coco.json"), classes, vouched | found, index)
    write_cvat(Path("data/proposals/cvat.xml"), classes, found, index)
    print(f"Proposed {sum(len(frame.boxes) for frame in found.values())} boxes on {len(found)} frames.")


if __name__ == "__main__":
    run(main)
