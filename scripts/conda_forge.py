"""Installs a package from conda-forge into a folder.

usage: conda_forge.py PACKAGE FOLDER
"""

import asyncio
import sys
from pathlib import Path

import rattler


def install(package: str, folder: Path) -> None:
    async def work() -> None:
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [package], virtual_packages=system)
        await rattler.install(records, folder, show_progress=False)

    asyncio.run(work())


if __name__ == "__main__":
    install(sys.argv[1], Path(sys.argv[2]))
