"""From what an IMU logged, in its own units and axes, to the boat's attitude."""
