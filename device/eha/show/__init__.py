"""What a person sees of a run: a timeline, JSON lines, the advisor screen and the annotated video."""
