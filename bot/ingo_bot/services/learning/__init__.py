"""Learning runs, the gate on new models, and the queue of suggestions."""
