"""Fuzzy lookup and fuzzy grouping, on lists of dicts and on pandas data frames.

with akin.Client("localhost:7411") as client:
    matched = client.lookup(orders, index="addresses")
"""

from akin.admin import Admin
from akin.client import Client
from akin.errors import Error
from akin.explanation import Explanation

__all__ = ["Admin", "Client", "Error", "Explanation"]
