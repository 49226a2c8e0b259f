"""The terminal table behind `fraylog play` and `fraylog watch`. It is not part of the SDK's API."""
