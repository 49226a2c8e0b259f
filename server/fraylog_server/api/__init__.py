"""The service, over gRPC and over Connect for browsers."""
