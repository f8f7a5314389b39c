"""The schema of params.yaml. It has no defaults: every value is in that file."""
