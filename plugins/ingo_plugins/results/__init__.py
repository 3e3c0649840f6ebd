"""What is done with the verdicts of a scan: choosing, sorting and counting flags, and writing them out."""
