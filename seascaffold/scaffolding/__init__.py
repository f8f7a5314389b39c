"""The scaffolding learning regime (Žust and Kristan, WACV 2022)."""
