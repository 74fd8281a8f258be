"""FHIR's DocumentReference and DiagnosticReport, alone or in a Bundle, as the fields of a note."""

from __future__ import annotations

import binascii
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Iterator
from email.message import Message
from typing import Any

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.files.sources import encoding_of

from .documents import text_of

_NOTES = ("DocumentReference", "DiagnosticReport")
_DATES = (
    *(("date",), ("effectiveDateTime",), ("effectivePeriod", "start"), ("issued",)),
    *(("context", "period", "start"), ("created",), ("indexed",)),
)
# The same note may be attached in several forms. The first of these is taken.
_TEXT_TYPES = ("text/plain", "html", "rtf", "text")


def as_notes(objects: Iterable[tuple[Place, Any]]) -> Iterator[tuple[Place, Any]]:
    """Resources become notes, and other objects pass."""
    left_out: Counter[str] = Counter()
    for place, fields in objects:
        if not _get(fields, "resourceType") or isinstance(fields.get("text"), str):
            yield place, fields
            continue
        entries = _list(fields, "entry") if fields["resourceType"] == "Bundle" else None
        by_url = _by_url(entries or ())
        for number, entry in enumerate([{"resource": fields}] if entries is None else entries, 1):
            resource = _get(entry, "resource")
            at = place if entries is None else Place(f"{place}, entry {number}")
            if _get(resource, "resourceType") not in _NOTES:
                left_out["that are no notes"] += _get(resource, "resourceType") != "Binary"
            elif "entered-in-error" in (resource.get("status"), resource.get("docStatus")):
                left_out["that were entered in error"] += 1
            elif (note := attempt(_note, resource, by_url, at)) is None:
                left_out["that are reports without text"] += 1
            else:
                yield at, note
    for kind, count in (+left_out).items():
        warn(f"{place.file}: left out {count:,} FHIR resources {kind}.")


def _get(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _list(value: Any, key: str) -> list[Any]:
    found = _get(value, key)
    return found if isinstance(found, list) else [found] if found else []


def _by_url(entries: Iterable[Any]) -> dict[str, Any]:
    found = {}
    for entry in entries:
        one = _get(entry, "resource")
        found[f"{_get(one, 'resourceType')}/{_get(one, 'id')}"] = one
        found[str(_get(entry, "fullUrl") or "")] = one
    return found


def _note(resource: dict[str, Any], by_url: dict[str, Any], place: Place) -> dict[str, Any] | None:
    contained = {f"#{_get(one, 'id')}": one for one in _list(resource, "contained")}

    def linked(url: Any) -> Any:
        return (contained.get(url) or by_url.get(url)) if url and isinstance(url, str) else None

    attachments = [_get(content, "attachment") for content in _list(resource, "content")]
    attachments += _list(resource, "presentedForm")
    forms: dict[str, list[str]] = {}
    for attachment in attachments:
        holder = attachment if _get(attachment, "data") else linked(_get(attachment, "url"))
        media_type = str(_get(holder, "contentType") or "text/plain").lower()
        if (
            _get(holder, "data")
            and (text := attached_text(holder["data"], media_type, place)) is not None
        ):
            forms.setdefault(next(kind for kind in _TEXT_TYPES if kind in media_type), []).append(
                text
            )
    parts = next((forms[kind] for kind in _TEXT_TYPES if kind in forms), [])
    is_report = resource["resourceType"] == "DiagnosticReport"
    if is_report and not parts and isinstance(page := _get(resource, "text", "div"), str):
        parts = [] if resource.get("conclusion") else [text_of(page, "text/html", place)]
    conclusion = resource.get("conclusion")
    if isinstance(conclusion, str) and not any(conclusion.strip() in part for part in parts):
        parts.append(conclusion)
    if not parts and is_report and not attachments:
        return None
    if not parts:
        raise RecordError(
            place,
            "the FHIR resource holds no text: its attachment is a link, which is never fetched, or "
            "a PDF or an image. Export it with the text in the attachment's data.",
        )
    reference = _get(resource, "subject", "reference")
    patient = _get(linked(reference), "id") or _patient(reference)
    return {
        **({"id": resource["id"]} if "id" in resource else {}),
        "text": "\n\n".join(parts),
        "patient_id": patient or _get(resource, "subject", "identifier", "value"),
        "date": next(filter(None, (_get(resource, *path) for path in _DATES)), None),
    }


def _patient(reference: Any) -> str:
    path = str(reference or "").partition("/_history")[0]
    return path.rpartition("/")[2].removeprefix("urn:uuid:")


def attached_text(data: Any, media_type: str, place: Place) -> str | None:
    """The text of base64 data, or None if its type is not text."""
    if "pdf" in media_type or not any(kind in media_type for kind in _TEXT_TYPES):
        return None
    header = Message()
    header["content-type"] = media_type
    try:
        raw = b64decode("".join(str(data).split()), validate=True)
        written = raw.decode(encoding_of(raw, header.get_content_charset()), "surrogateescape")
    except (binascii.Error, ValueError, LookupError):
        raise RecordError(place, "the attachment is not base64, or not in its charset.") from None
    return text_of(written, media_type, place)
