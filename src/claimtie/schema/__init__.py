"""The data that the layers exchange."""
