"""The command that turns recordings and annotation exports into a data set."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from seascaffold.cli import imu_options
from seascaffold.errors import InputError

commands = Typer()


@commands.command("import")
def import_(
    sources: Annotated[list[Path], Argument(help="Images, folders, videos, bags and annotation exports.")],
    out: Annotated[Path, Option(help="The data set to make, or to add to.")],
    voyage: Annotated[str | None, Option(help="The voyage's name; by default the recording's.")] = None,
    frames: Annotated[
        str | None, Option(metavar="N|all", help="Most unlabelled frames to add; 200 of a video or bag.")
    ] = None,
    split: Annotated[
        Literal["time", "train", "val"] | None, Option(help="By default time: the last fifth is val.")
    ] = None,
    hull: Annotated[Path | None, Option(help="A picture that is black except on the boat itself.")] = None,
    image_topic: Annotated[str | None, Option(help="Of a bag with several cameras.")] = None,
    label: Annotated[
        list[str] | None,
        Option(metavar="WORD=MEANING", help="water_edge, land, ignore, reviewed or a class."),
    ] = None,
    masks: Annotated[Path | None, Option(help="A folder of dense masks, to make weak labels from.")] = None,
    keep_empty: Annotated[bool, Option("--keep-empty", help="Images with no shape are open water.")] = False,
    no_shore: Annotated[bool, Option("--no-shore", help="Frames with only boxes show no shore.")] = False,
    replace: Annotated[bool, Option("--replace", help="Take corrections, and keep the old files.")] = False,
    calibration: Annotated[Path | None, Option(help="A file from OpenCV, ROS or Kalibr.")] = None,
    field_of_view: Annotated[float | None, Option(help="Horizontal degrees, in place of that.")] = None,
    camera: Annotated[str | None, Option(help="Of a Kalibr file with several: cam0, cam1.")] = None,
    rectified: Annotated[bool, Option("--rectified", help="ROS has undistorted the frames.")] = False,
    imu: Annotated[Path | None, Option(help="An IMU's log, as CSV or text.")] = None,
    imu_topic: Annotated[str | None, Option(help="Of a bag with several IMUs.")] = None,
    no_imu: Annotated[bool, Option("--no-imu", help="Leave a bag's IMU out.")] = False,
    imu_axes: imu_options.Axes = None,
    imu_angles: imu_options.Angles = None,
    imu_gyroscope: imu_options.Gyroscope = None,
    imu_quaternion: imu_options.Quaternion = None,
    imu_time: imu_options.Time = None,
    imu_time_unit: imu_options.TimeUnit = None,
    times: Annotated[Path | None, Option(help="A table of each image's frame and time.")] = None,
    rate: Annotated[float | None, Option(min=1e-6, help="Numbered images a second.")] = None,
    start: Annotated[str | None, Option(help="The log's time at the first frame, within 2 s.")] = None,
    fit: Annotated[bool, Option(help="Fit the mounting and the clock offset to the horizons.")] = True,
) -> None:
    """Make or extend a data set from recordings and their labels. See docs/import.md."""
    given = locals()
    from seascaffold.importing.options import Options
    from seascaffold.importing.run import import_sources

    if frames not in (None, "all") and not str(frames).isdecimal():
        raise InputError(f"--frames {frames} is neither a number nor `all`.")
    given |= {"frames": int(frames) if frames and frames != "all" else frames, "label": label or []}
    print(*import_sources(sources, out, imu_options.gathered(Options, given)), sep="\n")
