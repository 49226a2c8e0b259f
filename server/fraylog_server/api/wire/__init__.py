"""Between the engine's types and the API's messages."""
