"""A seeded renderer of sea scenes, and the data sets that it writes."""
