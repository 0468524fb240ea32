"""Arguments to SQL text."""
