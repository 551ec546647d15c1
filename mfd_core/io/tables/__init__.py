"""Plain tables, which follow no specification: text with some delimiter, workbooks, Parquet.

`load` turns a file into a `Grid` of text, and `trim` drops its titles and totals. `matrix_rules`,
`ends` and `extras` propose a `Reading`, `checks` holds it against the values, and `choose` builds
graphs from the one that is left, or asks.
"""
