"""Simulated tables, for fitting the models, for the tests and for the benchmarks.

`stills` ray-traces single pictures. `films` is the fast mode: `habits` decides what people do,
`play` and `physics` move the dice and hands, and `rasteriser` draws them on one of `tables`.
`table_stills` draws single pictures in that way. Numba compiles the physics and the ray tracer.
"""
