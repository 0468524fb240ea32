"""What macros exist, with their arguments, columns and help."""
