"""The store in PostgreSQL, for any number of servers. Needs the `postgres` extra."""
