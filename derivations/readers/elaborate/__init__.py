"""Trees and declarations into kernel terms. The sorts of the symbols settle what the print leaves open."""
