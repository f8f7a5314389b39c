"""Real data that lies beside the checkout. Tests that need it skip without it."""

from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "shared" / "data"
needs_real_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real data sets are absent")
