"""From the files of a document to its sentences and displays. Nothing here knows what a formula means."""
