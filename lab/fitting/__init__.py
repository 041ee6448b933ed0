"""Which model of a speaker, with which parameters, best accounts for a giver's recorded choices."""
