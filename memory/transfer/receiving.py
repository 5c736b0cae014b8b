"""Reading the files of a multipart request onto the disk."""

from tempfile import TemporaryFile

from django.core.exceptions import SuspiciousOperation
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.db import connection
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParserError

from tenancy.errors import Invalid


class _NamelessFiles(FileUploadHandler):
    """Django's own temporary file has a name, so a crash would leave someone's whole history behind."""

    chunk_size = 256 * 1024

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def new_file(self, *args: object, **kwargs: object) -> None:
        self.file = TemporaryFile()  # noqa: SIM115

    def file_complete(self, file_size: int) -> UploadedFile:
        self.file.seek(0)
        return UploadedFile(self.file, "upload", size=file_size)


def receive_files(request: HttpRequest) -> list[UploadedFile]:
    """Call it once the sender is known, and before anything else has read the body."""
    request.upload_handlers = [_NamelessFiles(request)]
    # An upload can take minutes, and the pool is small.
    connection.close()
    try:
        return request.FILES.getlist("file")
    except (MultiPartParserError, SuspiciousOperation):
        raise Invalid("The body is not valid multipart/form-data, or a field of it is too long.") from None
