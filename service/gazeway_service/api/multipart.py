"""Reads a multipart upload as it arrives, passing the video on without holding it."""

import hashlib
import re
from collections.abc import AsyncIterator

from fastapi import HTTPException, Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from gazeway_models.errors import InputError
from gazeway_service.api.inputs import MAX_FILE_NAME
from gazeway_service.api.video_headers import HeaderCheck

VIDEO = "video"
MAX_OTHER_BYTES = 16 * 2**20  # all other parts together
MAX_PARTS = 32


class PostedForm:
    """Iterate over `video()` to the end; its other attributes are then complete."""

    def __init__(self, request: Request, max_bytes: int) -> None:
        kind, options = parse_options_header(request.headers.get("content-type"))
        if kind.lower() != b"multipart/form-data" or not options.get(b"boundary"):
            raise HTTPException(415, "Send the clip as multipart/form-data, in the field `video`.")
        self._request, self._max_bytes, self._boundary = request, max_bytes, options[b"boundary"]
        self._check_size(int(request.headers.get("content-length", 0)))
        self.parts: dict[str, bytearray] = {}
        self.file_name: str | None = None
        self.size = 0
        self.sha256 = hashlib.sha256()
        self._header = bytearray()
        self._name = ""
        self._complete = False

    async def video(self) -> AsyncIterator[bytes]:
        received, header = 0, HeaderCheck()
        try:
            parser = MultipartParser(
                self._boundary,
                {
                    "on_part_begin": self._begin_part,
                    "on_header_field": self._add_to_header,
                    "on_header_value": self._add_to_header,
                    "on_header_end": self._end_header,
                    "on_part_data": self._add_to_part,
                    "on_end": self._end,
                },
            )
            async for piece in self._request.stream():
                self._check_size(received := received + len(piece))
                parser.write(piece)
                if arrived := self.parts.get(VIDEO):
                    self.size += len(arrived)
                    self.sha256.update(arrived)
                    header.feed(arrived)
                    yield bytes(arrived)
                    arrived.clear()
                if received - self.size > MAX_OTHER_BYTES:
                    raise HTTPException(413, "The fields other than `video` exceed 16 MiB.")
        except FormParserError as error:
            raise HTTPException(400, "The multipart body is malformed.") from error
        if not self._complete:
            raise HTTPException(400, "The multipart body is cut off.")
        if self.parts.pop(VIDEO, None) is None:
            raise InputError("The field `video` is missing; with curl, send `-F video=@clip.mp4`.")
        if not self.size:
            raise InputError("The file is empty.")
        header.finish()

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise HTTPException(413, f"An upload can be {self._max_bytes:,} bytes at most.")

    def _begin_part(self) -> None:
        self._name = ""

    def _add_to_header(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]

    def _end_header(self) -> None:
        header, self._header = bytes(self._header), bytearray()
        if header.lower().startswith(field := b"content-disposition"):
            _, options = parse_options_header(header[len(field) :])
            self._name = options.get(b"name", b"").decode(errors="replace")
            if self._name in self.parts:
                raise InputError(f"The field `{self._name[:40]}` was sent twice.")
            if len(self.parts) >= MAX_PARTS:
                raise InputError("The upload has too many fields.")
            self.parts[self._name] = bytearray()
            if self._name == VIDEO:
                name = options.get(b"filename", b"").decode(errors="replace")
                self.file_name = re.sub(r"[\x00-\x1f\x7f]", "", name)[-MAX_FILE_NAME:] or None

    def _add_to_part(self, data: bytes, start: int, end: int) -> None:
        self.parts.setdefault(self._name, bytearray()).extend(data[start:end])

    def _end(self) -> None:
        self._complete = True
