"""The load behind `turnbook bench` and the benchmark: recorded games, played over HTTP as cheaply as can be."""

from api.cli.bench.command import bench

__all__ = ["bench"]
