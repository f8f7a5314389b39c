"""Commands that take a model to the boat."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from seascaffold.cli import imu_options
from seascaffold.errors import InputError

commands = Typer()


@commands.command()
def export(
    model: Annotated[Path, Argument(help="Such as models/segmenter or models/detectors/plain.")],
    out: Annotated[Path, Option(help="The .onnx file to write.")],
) -> None:
    """Write a model as one ONNX file, and check that it agrees with PyTorch."""
    if out.suffix.lower() != ".onnx" or out.is_dir():
        raise InputError(f"--out {out} must be a file that ends in .onnx.")
    from seascaffold.deployment.export import export_model

    difference = export_model(model, out)
    print(f"Wrote {out}. Its largest relative difference from PyTorch is {difference:.1e}.")


@commands.command()
def predict(
    model: Annotated[Path, Argument(help="An ONNX file, or a model folder.")],
    inputs: Annotated[list[str], Argument(help="Images, folders, videos or bags; camera:0, or a URL.")],
    out: Annotated[Path, Option(help="A new or empty folder.")],
    masks: Annotated[bool, Option(help="Write a segmenter's NAME.png.")] = True,
    overlays: Annotated[bool, Option(help="Write overlays/NAME.jpg.")] = True,
    limit: Annotated[int | None, Option(min=1, help="Stop after this many frames.")] = None,
    threshold: Annotated[float, Option(min=0, max=1, help="A detector's least score.")] = 0.3,
    threads: Annotated[int | None, Option(min=1, help="For the network; by default one a core.")] = None,
    calibration: Annotated[Path | None, Option(help="A voyage's, or from OpenCV, ROS or Kalibr.")] = None,
    camera_height: Annotated[float | None, Option(help="Metres above the water, for ranges.")] = None,
    mounting: Annotated[
        tuple[float, float, float] | None, Option(metavar="ROLL PITCH YAW", help="The camera's, in degrees.")
    ] = None,
    hull: Annotated[Path | None, Option(help="A picture that is black except on the boat itself.")] = None,
    camera: Annotated[str | None, Option(help="Of a Kalibr file with several: cam0, cam1.")] = None,
    rectified: Annotated[bool, Option("--rectified", help="ROS has undistorted the frames.")] = False,
    image_topic: Annotated[str | None, Option(help="Of a bag with several cameras.")] = None,
    imu: Annotated[Path | None, Option(help="An IMU's log, as CSV or text.")] = None,
    imu_topic: Annotated[str | None, Option(help="Of a bag with several IMUs.")] = None,
    no_imu: Annotated[bool, Option("--no-imu", help="Leave the input's own IMU out.")] = False,
    still: Annotated[bool, Option("--still", help="The camera is fixed, and needs no IMU.")] = False,
    clock_offset: Annotated[float | None, Option(help="Seconds from a frame's time to the IMU's.")] = None,
    imu_axes: imu_options.Axes = None,
    imu_angles: imu_options.Angles = None,
    imu_gyroscope: imu_options.Gyroscope = None,
    imu_quaternion: imu_options.Quaternion = None,
    imu_time: imu_options.Time = None,
    imu_time_unit: imu_options.TimeUnit = None,
) -> None:
    """Write masks, overlays, and each frame's water edge and obstacles. See docs/deployment.md."""
    given = dict(locals())
    if any(out.resolve().is_relative_to(Path(name).resolve()) for name in inputs):
        raise InputError(f"--out {out} is inside an input, so masks would pass for frames. Choose another.")
    from seascaffold.deployment.options import Options
    from seascaffold.deployment.predictor import Predictor
    from seascaffold.deployment.results import Results
    from seascaffold.deployment.run import predict_all
    from seascaffold.deployment.sources import open_sources

    options = imu_options.gathered(Options, given)
    results, sources = Results(out, masks=masks, overlays=overlays), open_sources(inputs, options)
    print(predict_all(Predictor(model, threshold=threshold, threads=threads), sources, results, limit))
