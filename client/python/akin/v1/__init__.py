"""The messages of the API. setup.py generates them from proto/akin/v1."""
