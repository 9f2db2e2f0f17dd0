"""A formula as a tree with spans. Nothing here knows what a symbol is."""
