"""Number tracing, measured on public research projects with model-made labels."""
