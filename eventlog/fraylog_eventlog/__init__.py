"""Hash-chained records, the archive file and the stores. It knows no combat: a body is bytes."""
