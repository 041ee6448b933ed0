"""The invented species of the `wildlife` world, and the trained descriptions of them."""
