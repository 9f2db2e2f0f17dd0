"""Classes of functions, the metrics that they generate, and series of distances along a chain."""
