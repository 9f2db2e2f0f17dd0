"""What the sentences of a document declare, and where that holds. Nothing here knows of terms."""
