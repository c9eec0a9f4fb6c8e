"""Words that matter in themselves: an admission, or an instruction to the reviewer."""
