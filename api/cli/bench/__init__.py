"""The load generator of `turnbook bench` and the benchmark. It replays recorded games over HTTP."""

from api.cli.bench.command import bench

__all__ = ["bench"]
