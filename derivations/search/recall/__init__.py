"""Which of a document's own formulas a step needs, and at which values of their variables."""
