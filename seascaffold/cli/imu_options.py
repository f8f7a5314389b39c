"""The options that say how to read an IMU's log, one for each field of `Conventions`."""

from typing import Annotated, Literal

from typer import Option

Axes = Annotated[str | None, Option(help="Where its x, y and z point: frd, flu, rfu...")]
Angles = Annotated[Literal["deg", "rad"] | None, Option(help="The unit of its roll and pitch.")]
Gyroscope = Annotated[Literal["deg", "rad"] | None, Option(help="The unit of its rates, per second.")]
Quaternion = Annotated[Literal["xyzw", "wxyz"] | None, Option(help="Of numbered columns.")]
Time = Annotated[str | None, Option(help="Its clock: header, recorded, or a column.")]
TimeUnit = Annotated[Literal["s", "ms", "us", "ns"] | None, Option(help="Of that clock.")]
