"""Exact numbers, matrices, eigenvalues and linear programs, on which every model builds."""
