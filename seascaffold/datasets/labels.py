"""Labels are the user's own words."""

from seascaffold.datasets.layouts.pictures import composed


def label_key(label: str | int | None) -> str:
    """The same for every spelling of one label, and empty for no label."""
    return "" if label is None else composed(str(label)).strip().casefold()
