"""`python -m seascaffold.cli`: the commands from a workspace's own code, where nothing is installed."""

from seascaffold.cli import main

main()
