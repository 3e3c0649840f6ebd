"""The learned models as they run: their features and weights. `ingo_learning` trains them on the same features."""
