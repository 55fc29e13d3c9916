"""attrs values to JSON and back. Everything that comes from outside is read strictly."""

from domain.data.reading import load
from turnbook.codec.canonical import canonical
from turnbook.codec.stored import decode, reload
from turnbook.codec.writing import dump, encode

__all__ = ["canonical", "decode", "dump", "encode", "load", "reload"]
