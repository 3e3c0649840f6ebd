"""The interpreter's own settings, for a process that runs nothing but the bot. A host's are the host's to choose."""

import gc
import sys

YOUNG_OBJECTS = 10_000
TURN_SECONDS = 0.0005


def tune_for_latency() -> None:
    """Call this once the bot has loaded."""
    gc.freeze()  # the packs last for good, and looking through them would pause every platform
    # More than a burst of events has in flight, so that these never grow old and bring on a full collection.
    gc.set_threshold(YOUNG_OBJECTS)
    # Storing a case gives up the interpreter's lock some thirty times, and by default waits 5 ms for it each time.
    sys.setswitchinterval(TURN_SECONDS)
