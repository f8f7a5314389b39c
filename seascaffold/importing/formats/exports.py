"""Finding the annotations among some files, in whichever formats they are."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from seascaffold.datasets.documents import load_json, read_xml
from seascaffold.errors import InputError
from seascaffold.importing.formats.coco import read_coco_sheets
from seascaffold.importing.formats.cvat import read_cvat
from seascaffold.importing.formats.label_studio import read_label_studio
from seascaffold.importing.formats.labelme import read_labelme
from seascaffold.importing.formats.sheets import Export, Sheet
from seascaffold.importing.formats.voc import read_voc
from seascaffold.importing.formats.yolo import class_names, is_yolo, read_yolo


def read_exports(files: Iterable[tuple[Path, str]]) -> list[Export]:
    """Each file comes with the name that its image would have. Files of no known format are passed over.

    The files that hold one image each are one export for each folder and format.
    """
    exports, single, names_for = [], defaultdict(list), cache(class_names)
    for file, own_name in files:
        try:
            found = _read(file, own_name, names_for)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            problem = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"{file} is not as its tool writes it: {problem}. Export it again.") from None
        if isinstance(found, Sheet):
            single[file.parent, file.suffix.lower()].append(found)
        elif found:
            exports.append(found)
    return exports + [Export(folder, sheets) for (folder, _), sheets in single.items()]


def _read(file: Path, own_name: str, names_for: Callable[[Path], dict[int, str]]) -> Export | Sheet | None:
    suffix = file.suffix.lower()
    if suffix == ".txt" and is_yolo(file):
        return read_yolo(file, own_name, names_for(file.parent))
    if suffix == ".xml":
        root = read_xml(file)
        if root.tag == "annotation":
            return read_voc(file, own_name, root)
        return read_cvat(file, root) if root.tag == "annotations" else None
    if suffix != ".json":
        return None
    match load_json(file):
        case {"shapes": list()} as document:
            return read_labelme(file, own_name, document)
        case {"images": list(), "annotations": list()} as document:
            return Export(file, read_coco_sheets(file, document))
        case {"data": dict(), "annotations": list()} | {"data": dict(), "completions": list()} as task:
            return read_label_studio(file, [task])
        case [{"data": dict()} | {"annotation_id": _} | {"image": str(), "id": _}, *_] as tasks:
            return read_label_studio(file, list(tasks))
    return None
