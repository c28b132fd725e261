#!/usr/bin/env python3
"""Remakes every picture and sound in this folder. Needs Python 3.10 and oggenc (vorbis-tools)."""

import shutil
import sys
from pathlib import Path

import art
import sound

if __name__ == "__main__":
    if shutil.which("oggenc") is None:
        sys.exit("oggenc is missing: install vorbis-tools")
    art.make(Path(__file__).parent)
    sound.make(Path(__file__).parent)
