"""The value of a statement on a model."""
