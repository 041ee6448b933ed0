"""Reading many records, and working out which landmark each expression is about."""
