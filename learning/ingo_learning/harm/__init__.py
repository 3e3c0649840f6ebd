"""Training for the harm score, shared by the packs and by a community's corrections."""
