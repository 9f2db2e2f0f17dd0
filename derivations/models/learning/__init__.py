"""Kernel classes, Rademacher averages, losses and bandits."""
