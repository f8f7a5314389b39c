"""The options that say how to read an IMU's log, one for each field of `Conventions`."""

from dataclasses import fields
from typing import Annotated, Any, Literal

from typer import Option

Axes = Annotated[str | None, Option(help="Where its x, y and z point: frd, flu, rfu...")]
Angles = Annotated[Literal["deg", "rad"] | None, Option(help="The unit of its roll and pitch.")]
Gyroscope = Annotated[Literal["deg", "rad"] | None, Option(help="The unit of its rates, per second.")]
Quaternion = Annotated[Literal["xyzw", "wxyz"] | None, Option(help="Of numbered columns.")]
Time = Annotated[str | None, Option(help="Its clock: header, recorded, or a column.")]
TimeUnit = Annotated[Literal["s", "ms", "us", "ns"] | None, Option(help="Of that clock.")]


def gathered[Options](kind: type[Options], given: dict[str, Any]) -> Options:
    """A command's parameters as the dataclass `kind`, with these options as its `conventions`."""
    from seascaffold.datasets.motion.samples import Conventions

    def filled(part: Any, values: dict[str, Any]) -> Any:
        return part(**{field.name: values[field.name] for field in fields(part)})

    return filled(kind, given | {"conventions": filled(Conventions, given)})
