"""The inspection page, and tables of results."""
