"""Detecting floods by one account and raids by many. It does no I/O and trains nothing."""
