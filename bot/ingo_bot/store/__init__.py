"""The SQLite database. Every query goes through `Records`, which sees one community only."""
