"""Running one macro on one source."""
