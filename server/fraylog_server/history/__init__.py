"""Reading, exporting and auditing stored logs."""
