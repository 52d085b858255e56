"""Excel workbooks, as a booking system or a person would save them."""

import io

from openpyxl import Workbook


def workbook(sheets, **formats):
    """`sheets` has each one's rows. `formats` are number formats of cells in the last."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats.items():
        sheet[cell].number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()
