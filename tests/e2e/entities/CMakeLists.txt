# The commands on entities and decisions.
