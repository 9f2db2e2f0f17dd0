"""A document as its author set it out, with the verdicts on it: the marked-up page, and the referee's note."""
