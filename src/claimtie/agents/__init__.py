"""The roles: executor, reviewer, refiner, coder, analyst and reproducer."""
