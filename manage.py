#!/usr/bin/env python
"""Ligature's command line. Installed, the same program is `ligature`."""

from ligature.cli import main

if __name__ == "__main__":
    main()
