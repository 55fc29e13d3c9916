"""The Director: forecasts the final scores, and prices each choice by what it adds to its lead.

It reckons with +, -, *, / and `math.fsum` only. Those give the same floats on every Python, and `sum` does not.
"""
