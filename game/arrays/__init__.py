"""The base of all compiled code: how it is compiled, random streams, geometry, and turns and views as arrays."""
