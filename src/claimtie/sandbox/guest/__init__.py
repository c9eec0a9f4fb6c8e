"""Programs that run inside the sandbox. They import the standard library, pytest and each other only."""
