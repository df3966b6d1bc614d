"""Rebuilds `models/` from the public data sets. Each part has a `rebuild(data, out, progress)`."""
