"""Writes Diorama plugins in Python. Each kind has a module: surface, tool, model and extension.

Python's own files are there only during the build, so import every module at the top of a file.
"""

from ._faults import Fault
from ._tree import Action, Node
from ._values import Tagged, Value

__all__ = ["Action", "Fault", "Node", "Tagged", "Value"]
