"""The SQLite database. All SQL is here, and all but `overview` and `snapshot` sees one community only."""
