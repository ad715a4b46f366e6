"""Take a puzzle out of a zip, as a .jpz usually is."""

import io
import zipfile
import zlib

from crossword_cp.errors import InputError, located
from crossword_cp.formats.files import MAX_PUZZLE_BYTES, read_within

_MAX_MEMBERS = 1000
# zipfile unpacks the other methods without a bound on what one read may yield.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unzip(data: bytes, name: str) -> bytes:
    """The one file in the archive."""
    if data.count(b"PK\x01\x02") > _MAX_MEMBERS:
        raise located(name, None, f"past the limit of {_MAX_MEMBERS:,} files in a zip")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [
            member
            for member in archive.infolist()
            if not member.filename.endswith(("/", ".DS_Store"))
            and not member.filename.startswith("__MACOSX/")
        ]
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            cause = "this is a spreadsheet or an office document; save it as CSV or as text"
        elif len(members) != 1:
            cause = f"the zip holds {len(members)} files; a zipped puzzle has one"
        elif members[0].compress_type not in _METHODS or members[0].flag_bits & 1:
            cause = "the zip is encrypted or packed by an unusual method; unpack it first"
        else:
            return read_within(archive.open(members[0]).read, name, MAX_PUZZLE_BYTES)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError) as e:
        cause = f"the zip is damaged: {e}"
    raise located(name, None, cause)
