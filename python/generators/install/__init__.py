"""The install scripts. docs/plain-sql.md says how they work."""
