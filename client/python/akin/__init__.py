"""Fuzzy lookup and fuzzy grouping, on lists of dicts and on pandas, Polars and Arrow tables.

matched = akin.lookup(orders, reference=addresses, on="address")

with akin.Client("localhost:7411") as client:
    matched = client.lookup(orders, index="addresses")
"""

from akin.admin import Admin
from akin.client import Client
from akin.entities import Entities
from akin.errors import Error
from akin.explanation import Explanation
from akin.local import LocalClient, group, lookup

__all__ = ["Admin", "Client", "Entities", "Error", "Explanation", "LocalClient", "group", "lookup"]
