"""The boat and buoy detector: crops, reweighted training and label proposals."""
