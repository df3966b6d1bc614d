"""The data folder: where things are kept, and writing them safely."""
