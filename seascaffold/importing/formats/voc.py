"""Pascal VOC's XML, one file for each image."""

from pathlib import Path
from xml.etree.ElementTree import Element

from seascaffold.importing.formats.sheets import Shape, Sheet, points_of, stated_size, turned_box


def read_voc(file: Path, own_name: str, root: Element) -> Sheet:
    """The file's own name comes first, since the one inside is often stale."""
    return Sheet(
        file,
        [own_name, (root.findtext("filename") or own_name).strip()],
        [_shape(thing) for thing in root.iterfind("object")],
        stated_size(root.findtext("size/width"), root.findtext("size/height")),
        reviewed=root.get("verified") == "yes",
    )


def _shape(thing: Element) -> Shape:
    """Its parts, which have boxes of their own, are passed over."""
    corners = [
        thing.findtext(f"bndbox/{name}", "").replace(",", ".") for name in ("xmin", "ymin", "xmax", "ymax")
    ]
    if not all(corners):
        raise ValueError("an object lacks a bndbox with xmin, ymin, xmax and ymax")
    low, high = points_of(corners)
    degrees = float(thing.findtext("attributes/attribute[name='rotation']/value") or 0)  # CVAT's
    return Shape("box", thing.findtext("name", "").strip(), turned_box(low, high, degrees))
