"""Frame → Face: finding and following the partner, pose and action units."""
