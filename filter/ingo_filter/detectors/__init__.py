"""One detector a file. Each turns a reading into evidence."""
