"""Where a document's text comes from: files, folders, archives and notebooks."""
