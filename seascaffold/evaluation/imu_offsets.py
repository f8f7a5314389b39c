"""The misalignment of camera and IMU in the 94 sequences of MODS itself."""

import math

# The first and last frame of each sequence of a recording, in the benchmark's order.
_SEQUENCES = {
    "kope100": "6790-7090 11830-12500 35670-35900",
    "kope101": "4130-4650 16760-17240 20790-22680 38550-39100 60000-60400",
    "kope102": """
        1-350 1-800 260-1100 3600-4500 5520-6840 7700-8300 8330-8570 10100-10600 12900-13300 18000-18500
        19690-20100 21720-22430 22135-22435
    """,
    "kope103": """
        800-1400 7600-8500 12140-13500 13900-14500 14700-16400 18120-19680 20600-22400 23400-24890
        25800-26410 26610-26940 28030-30100 30190-32000 32520-34550 36460-39500 39900-41200 42560-44420
        46750-48930 49200-50140 50500-50990 51300-52210 52430-52510 54020-54500 57010-57200 59850-61070
        61230-62120
    """,
    "kope104": """
        3800-4300 8600-9000 22710-23880 24660-27060 30160-31540 31570-31970 31990-33720 34490-35200
        35730-36300 36570-38300 38970-40280 42350-43500 52550-53080 57660-58480 60900-61300 65550-66030
        74750-75530
    """,
    "stru01": "2090-3220 10160-11070",
    "stru02": """
        3200-4150 6700-7500 11440-12220 13150-14600 17200-18500 27600-28800 38000-39300 41450-41700
        41800-42750 43360-44180 47000-47720 62430-63100 71300-72000 73800-74100 78630-79230 79900-80410
        80600-81010 81400-82400 83140-83450 84740-85290 88350-88690 97380-97740 99710-99970 108720-109150
        111210-111600 111850-112250 114220-114400 116500-117000 118250-118800
    """,
}
_NAMES = [
    f"{recording}-{first:0>8}-{last:0>8}"
    for recording, spans in _SEQUENCES.items()
    for first, last in (span.split("-") for span in spans.split())
]

# Pitch and roll in radians, for the sequences up to this position in that order.
_OFFSETS = {
    3: (-0.073, 0.039),
    8: (-0.043, 0.039),
    22: (-0.043, 0.049),
    47: (-0.063, 0.039),
    65: (-0.093, 0.039),
    67: (-0.063, 0.039),
    94: (-0.063, 0.059),
}


def imu_offsets(sequence: str) -> tuple[float, float]:
    """The degrees to subtract from pitch and from roll; none for other people's recordings."""
    if sequence not in _NAMES:
        return 0.0, 0.0
    pitch, roll = next(offsets for last, offsets in _OFFSETS.items() if _NAMES.index(sequence) < last)
    return math.degrees(pitch), math.degrees(roll)
