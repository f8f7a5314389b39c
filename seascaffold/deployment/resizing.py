"""`resize_image` in ONNX operators, to put in front of a network.

ONNX's Resize cannot average over areas, and frames shrunk in any other way are not those of the training.
"""

import onnx
import onnx.inliner

from seascaffold.geometry.camera import Size

OPSET = 18

# A new row is the mean of a span of old ones: as long as the step when shrinking, and otherwise one row long,
# which is linear interpolation. The result is transposed, so a second call does the columns.
_RESAMPLE_ROWS = f"""
<domain: "local", opset_import: ["": {OPSET}]>
resample_rows (images, count, shrinks) => (transposed) {{
    zero = Constant <value = float {{0}}> ()
    half = Constant <value = float {{0.5}}> ()
    one = Constant <value = float {{1}}> ()
    axis1 = Constant <value_ints = [1]> ()
    axis2 = Constant <value_ints = [2]> ()
    axes23 = Constant <value_ints = [2, 3]> ()

    shape = Shape <start = 1, end = 2> (images)
    length = Squeeze (shape)
    old_count = Cast <to = 1> (length)
    step = Div (old_count, count)
    span = Where (shrinks, step, one)
    numbers = Range (half, count, one)
    column = Unsqueeze (numbers, axis1)
    centres = Mul (column, step)
    reach = Mul (span, half)
    starts = Sub (centres, reach)
    ends = Add (centres, reach)

    longest = Add (span, one)
    taps = Range (zero, longest, one)
    firsts = Floor (starts)
    tops = Add (firsts, taps)
    bottoms = Add (tops, one)
    lows = Max (tops, starts)
    highs = Min (bottoms, ends)
    overlaps = Sub (highs, lows)
    covered = Relu (overlaps)
    shares = Div (covered, span)
    weights = Unsqueeze (shares, axes23)

    last = Sub (old_count, one)
    inside = Clip (tops, zero, last)
    rows = Cast <to = 7> (inside)
    gathered = Gather <axis = 1> (images, rows)
    values = Cast <to = 1> (gathered)
    weighted = Mul (values, weights)
    means = ReduceSum <keepdims = 0> (weighted, axis2)
    transposed = Transpose <perm = [0, 2, 1, 3]> (means)
}}
"""


def resizing_graph(size: Size, *, with_horizons: bool) -> onnx.ModelProto:
    """From `images` of any size to `resized_images`, and from `horizons` to `resized_horizons`."""
    width, height = size
    batch = 1 if with_horizons else "batch"
    inputs = [f"uint8[{batch}, height, width, 3] images"]
    outputs = [f"uint8[{batch}, {height}, {width}, 3] resized_images"]
    nodes = f"""
        new_size = Constant <value = float[2] {{{height}, {width}}}> ()
        new_height = Constant <value = float {{{height}}}> ()
        new_width = Constant <value = float {{{width}}}> ()
        old_shape = Shape <start = 1, end = 3> (images)
        old_size = Cast <to = 1> (old_shape)
        old_height, old_width = Split <num_outputs = 2> (old_size)
        same_sides = Equal (old_size, new_size)
        same_height, same_width = Split <num_outputs = 2> (same_sides)
        fits = And (same_height, same_width)
        resized_images = If (fits) <
            then_branch = keep () => (uint8[{batch}, ?, ?, 3] kept) {{ kept = Identity (images) }},
            else_branch = resize () => (uint8[{batch}, ?, ?, 3] bytes) {{
                only_width = Squeeze (old_width)
                shrinks = Less (new_width, only_width)
                halfway = local.resample_rows (images, new_height, shrinks)
                resampled = local.resample_rows (halfway, new_width, shrinks)
                rounded = Round (resampled)
                bytes = Cast <to = 2> (rounded)
            }}>
    """
    if with_horizons:
        inputs.append("float[1, columns] horizons")
        outputs.append(f"float[1, {width}] resized_horizons")
        nodes += f"""
            horizons_shape = Constant <value_ints = [1, {width}]> ()
            stretched = Resize <mode = "linear"> (horizons, , , horizons_shape)
            scale = Div (new_height, old_height)
            resized_horizons = Mul (stretched, scale)
        """
    text = f"""
        <ir_version: 8, opset_import: ["": {OPSET}, "local": 1]>
        resizing ({", ".join(inputs)}) => ({", ".join(outputs)}) {{ {nodes} }}
        {_RESAMPLE_ROWS}
    """
    graph = onnx.inliner.inline_local_functions(onnx.parser.parse_model(text))
    del graph.opset_import[1:]
    return graph
