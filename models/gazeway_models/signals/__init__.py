"""Each signal is declared once, in `schema`. Storage, tables and the API follow from that."""
