"""From targets to results: worker processes, the certificate cache, and verdicts."""

TIMEOUT = 10.0  # seconds of CPU time for one step, unless the user says otherwise
BUDGET = 300.0  # and for one document, after which no step gets more than a first look
