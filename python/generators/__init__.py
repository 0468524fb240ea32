"""The maintainers' generators of the files that follow from the macros. `make generated` runs them."""
