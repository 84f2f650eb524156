"""Usage: python3 lookup.py HOST:PORT ADDRESS

Prints the row of the index "addresses" that the address means.
"""

import sys

import akin

server, address = sys.argv[1:]
with akin.Client(server) as client:
    for row in client.lookup([{"address": address}], index="addresses"):
        if row["_Verdict"] != "none":
            print(f"{row['ref_address']} ({row['_Confidence']:g})")
