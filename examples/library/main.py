"""Uses the library of tally.osr through ctypes."""

import ctypes
from ctypes import c_bool, c_char_p, c_double, c_int64, c_void_p
from pathlib import Path


class Summary(ctypes.Structure):
    _fields_ = (("words", c_int64), ("distinct", c_int64), ("mean_length", c_double))


class Text(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_int64))


def show(word: Text, count: int) -> None:
    print(f"{ctypes.string_at(word.data, word.length).decode()}: {count}")


Visit = ctypes.CFUNCTYPE(None, Text, c_int64)

library = ctypes.CDLL(str(Path(__file__).resolve().with_name("libtally.so")))
library.tally_new.restype = c_void_p
library.tally_add.argtypes = [c_void_p, c_char_p, c_int64]
library.tally_add.restype = c_bool
library.tally_summary.argtypes = [c_void_p]
library.tally_summary.restype = Summary
library.tally_repeated.argtypes = [c_void_p, Visit]
library.tally_free.argtypes = [c_void_p]

text = b"The osier is the willow of the basket maker"
tally = library.tally_new()
if not library.tally_add(tally, text, len(text)):
    raise SystemExit("the text is not UTF-8")
summary = library.tally_summary(tally)
print(f"{summary.words} words, {summary.distinct} distinct, {summary.mean_length:.2f} letters each")
library.tally_repeated(tally, Visit(show))
library.tally_free(tally)
