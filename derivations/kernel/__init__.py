from derivations.kernel import operators as operators  # its rows declare their operations to `terms.py`
