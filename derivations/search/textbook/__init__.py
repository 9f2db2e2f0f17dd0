"""How a concentration inequality applies to a step, and the coins on which a misquoted one fails."""
