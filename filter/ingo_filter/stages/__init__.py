"""The pipeline's stages, one a file. Each takes its settings and a batch of readings, and updates the readings."""
