"""From recordings and annotation exports to a data set of voyages."""
