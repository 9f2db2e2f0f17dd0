"""Evidence that a step of a document is a slip: an exact point at which it fails, and one small edit that mends it."""
