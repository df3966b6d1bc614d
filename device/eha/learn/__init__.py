"""Labelled clips → models, and scores for them."""
