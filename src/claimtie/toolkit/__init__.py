"""Candidate tools, their promotion, and recorded calls of trusted ones.

A tool is a folder: tool.py with one public function, test_tool.py, and fixtures in data/. A component has a
class instead, whose `slot = "model"` names a Protocol in a shipped slots.py. Either may say
`from trusted.NAME import ...` if its pins.json holds that tool's hash.
"""
