"""Reads an upload's form as it arrives, and passes on its video, sent or linked, in pieces."""

import hashlib
import re
from collections.abc import AsyncIterator
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from gazeway_models.errors import InputError
from gazeway_service.api.inputs import MAX_FILE_NAME
from gazeway_service.api.video_headers import HeaderCheck
from gazeway_service.ingest.download import Download, TooLargeError
from gazeway_service.settings import Settings

VIDEO, LINK = "video", "url"
NO_FORM = "Send the clip as multipart/form-data, in the field `video`, or a link to it as `url`."
MAX_PLAIN_FORM = 2**16  # bytes; a signed link has a few thousand
MAX_OTHER_BYTES = 16 * 2**20  # all other parts together
MAX_PARTS = 32


class PostedForm:
    """Iterate over `video()` to the end; its other attributes are then complete."""

    def __init__(self, request: Request, settings: Settings) -> None:
        kind, options = parse_options_header(request.headers.get("content-type"))
        self._request, self._settings = request, settings
        self._boundary = (
            options.get(b"boundary") if kind.lower() == b"multipart/form-data" else None
        )
        if not self._boundary and kind.lower() != b"application/x-www-form-urlencoded":
            raise HTTPException(415, NO_FORM)
        self._check_size(int(request.headers.get("content-length", 0)))
        self.parts: dict[str, bytearray] = {}
        self.file_name: str | None = None
        self.size = 0
        self.sha256 = hashlib.sha256()
        self._header = bytearray()
        self._name = ""
        self._complete = False

    async def video(self) -> AsyncIterator[bytes]:
        header = HeaderCheck()
        async for piece in self._sent_or_linked():
            self.size += len(piece)
            self.sha256.update(piece)
            header.feed(piece)
            yield piece
        if not self.size:
            raise InputError("The file is empty.")
        header.finish()

    async def _sent_or_linked(self) -> AsyncIterator[bytes]:
        if self._boundary:
            async for piece in self._multipart(self._boundary):
                yield piece
        else:
            await self._read_plain_form()
        sent, link = self.parts.pop(VIDEO, None) is not None, self.parts.pop(LINK, b"").strip()
        if link and self.size:
            raise InputError("Send either `video` or `url`, not both.")
        if link:
            download = Download(link.decode(errors="replace"), self._settings)
            try:
                async for piece in download.pieces():
                    yield piece
            except TooLargeError as error:
                raise HTTPException(413, str(error)) from None
            self.file_name = _plain(download.file_name or "")
        elif not sent:
            raise InputError("The field `video` is missing; with curl, send `-F video=@clip.mp4`.")

    async def _read_plain_form(self) -> None:
        """It can hold only a link."""
        body = b""
        async for piece in self._request.stream():
            if len(body := body + piece) > MAX_PLAIN_FORM:
                raise HTTPException(415, NO_FORM)
        fields = parse_qsl(body.decode(errors="replace"))
        self.parts = {name: bytearray(value.encode()) for name, value in fields}
        if LINK not in self.parts:
            raise HTTPException(415, NO_FORM)

    async def _multipart(self, boundary: bytes) -> AsyncIterator[bytes]:
        received = 0
        try:
            parser = MultipartParser(
                boundary,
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
                    yield bytes(arrived)
                    arrived.clear()
                if received - self.size > MAX_OTHER_BYTES:
                    raise HTTPException(413, "The fields other than `video` exceed 16 MiB.")
        except FormParserError as error:
            raise HTTPException(400, "The multipart body is malformed.") from error
        if not self._complete:
            raise HTTPException(400, "The multipart body is cut off.")

    def _check_size(self, size: int) -> None:
        if size > (limit := self._settings.max_upload_bytes):
            raise HTTPException(413, f"An upload can be {limit:,} bytes at most.")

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
                self.file_name = _plain(name)

    def _add_to_part(self, data: bytes, start: int, end: int) -> None:
        self.parts.setdefault(self._name, bytearray()).extend(data[start:end])

    def _end(self) -> None:
        self._complete = True


def _plain(file_name: str) -> str | None:
    return re.sub(r"[\x00-\x1f\x7f]", "", file_name)[-MAX_FILE_NAME:] or None
