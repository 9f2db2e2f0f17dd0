"""Finite Markov chains, the processes that they make, and the exact laws of what is observed along them."""
