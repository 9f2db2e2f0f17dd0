"""Derivatives, limits and integrals: their formulas, and their values at a point."""
