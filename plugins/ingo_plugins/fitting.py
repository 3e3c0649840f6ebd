from ingo_plugins.common.truncation import UNPRINTABLE as UNPRINTABLE
