"""FHIR's DocumentReference and DiagnosticReport, alone or in a Bundle, as versions of notes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import unquote

from sfda_spacy.core.console import warn
from sfda_spacy.core.errors import Place, RecordError
from sfda_spacy.core.records import Record
from sfda_spacy.formats.fields.checks import attempt
from sfda_spacy.formats.options import Request
from sfda_spacy.formats.versions import Draft, Lookup, Version, WithCopies

from .documents import UNREADABLE, attached_text, from_base64, is_report, text_of
from .identifiers import Identifier, patient_id, shared

AsRecord = Callable[[dict[str, Any], Place, Request], Record]

_NOTES = ("DocumentReference", "DiagnosticReport")
# When the care was given comes before when the note was filed.
_DATES = (
    *("context.period.start", "context.period.end", "period.start", "effectiveDateTime"),
    *("effectivePeriod.start", "content.attachment.creation", "created", "date", "issued"),
    "indexed",
)
_LINKS = ("subject.reference", "content.attachment.url", "presentedForm.url")
_UNSIGNED = {"registered", "partial", "preliminary"}
_CORRECTED = {"amended", "corrected", "appended", "modified"}
# The same note may be attached in several forms. The first of these is taken.
_FORMS = ("text/plain", "html", "rtf", "")
# The keys of a Bulk Data export's manifest, and of its client's log.
_BULK_FILES = ({"transactionTime", "output"}, {"exportId", "eventId"})


def as_notes(
    objects: Iterable[tuple[Place, Any]], as_record: AsRecord
) -> Iterator[tuple[Place, Any]]:
    """Resources become versions, and other objects pass."""
    left_out: Counter[str] = Counter()
    for place, fields in objects:
        if not isinstance(fields, dict) or isinstance(fields.get("text"), str):
            yield place, fields
        elif "resourceType" in fields:
            for version in _versions(fields, place, as_record, left_out):
                yield place, version
        elif not any(keys <= fields.keys() for keys in _BULK_FILES):
            yield place, fields
    for kind, count in left_out.items():
        warn(f"{place.file}: left out {count:,} FHIR resources {kind}.")


def _all(value: Any, path: str) -> list[Any]:
    """The values at a dotted path, through any lists on the way."""
    found = [value]
    for key in path.split("."):
        found = [one.get(key) for one in found if isinstance(one, dict)]
        found = [x for one in found for x in (one if isinstance(one, list) else [one]) if x]
    return found


def _get(value: Any, *paths: str) -> str:
    found = (one for path in paths for one in _all(value, path))
    return next((str(one) for one in found if isinstance(one, str | int)), "")


def _code(value: Any, *paths: str) -> str:
    return _get(value, *paths).strip(" .").lower()


def _target(reference: str) -> tuple[str, str]:
    """A reference as "Type/id", whatever server and version it names."""
    return "fhir", "/".join(reference.partition("/_history")[0].split("/")[-2:])


def _entries(resource: Any, place: Place, url: str = "") -> Iterator[tuple[Any, Place, str]]:
    if _get(resource, "resourceType") != "Bundle":
        yield resource, place, url
        return
    for number, entry in enumerate(_all(resource, "entry"), 1):
        at, inner = Place(f"{place}, entry {number}"), _all(entry, "resource")
        if _get(entry, "request.method") == "DELETE":
            yield None, at, _get(entry, "request.url")
        elif inner:
            yield from _entries(inner[0], at, _get(entry, "fullUrl"))


def _names(resource: Any, url: str) -> set[tuple[str, str]]:
    kind, id = _get(resource, "resourceType"), _get(resource, "id")
    return {_target(one) for one in (url, id and f"{kind}/{id}") if one}


def _versions(
    whole: dict[str, Any], place: Place, as_record: AsRecord, left_out: Counter[str]
) -> Iterator[Version]:
    seen: set[Hashable] = set()
    is_history = whole.get("type") == "history"
    entries = [
        (resource, at, _names(resource, url)) for resource, at, url in _entries(whole, place)
    ]
    bundled = {name: resource for resource, _, names in reversed(entries) for name in names}
    for resource, at, names in entries:
        kind = _get(resource, "resourceType")
        # A history lists the latest version first. Other Bundles hold a resource only once, so
        # there a repeated id without a version is another resource.
        is_repeat = bool(names & seen) and (is_history or not _all(resource, "meta"))
        seen |= names
        if resource is None:
            yield Version(None, withdraws=() if is_repeat else tuple(names))
        elif kind == "Binary":
            yield Version(None, shares=dict.fromkeys(names, resource))
        elif kind == "Patient":
            left_out["that are no notes"] += 1
            known_as = [*names, *(("fhir patient", one) for one in _identifiers(resource))]
            yield Version(None, shares=dict.fromkeys(known_as, {"id": _get(resource, "id")}))
        elif kind not in _NOTES:
            left_out["that are no notes"] += 1
        elif is_repeat and is_history:
            yield Version(RecordError(at, "is an earlier version."), withdrawn=True)
        else:
            names = set() if is_repeat else names
            links = (_target(str(url)) for path in _LINKS for url in _all(resource, path))
            near = {link: bundled[link] for link in links if link in bundled}
            note = partial(_note, resource, near, at, as_record)
            yield _version(resource, names, note, left_out)


def _version(
    resource: dict[str, Any], urls: set[tuple[str, str]], note: Draft, left_out: Counter[str]
) -> Version:
    statuses = {_code(resource, "status"), _code(resource, "docStatus")}
    in_error, cancelled = "entered-in-error" in statuses, "cancelled" in statuses
    is_diagnostic = resource["resourceType"] == "DiagnosticReport"
    patient = _patient(resource)
    version = _get(resource, "meta.versionId")
    is_change = in_error or cancelled or bool(statuses & _CORRECTED)
    rank = (
        is_change or not statuses & _UNSIGNED,
        _moment(_get(resource, "meta.lastUpdated")),
        version.zfill(20),
        is_change,
        _moment(_get(resource, "issued", "date")),
    )
    # Two servers may use one id, so only a change can move a note to another patient.
    own: list[Hashable] = [(url, *patient) for url in urls]
    business = _identifiers(resource, "masterIdentifier") + _identifiers(resource)
    if is_diagnostic:
        own += [
            ("fhir report", one, _get(resource, "code.coding.code"), *patient) for one in business
        ]
    names = (*urls, *own, *(("fhir note", one) for one in business))
    replaces = (*own, *(urls if is_change or version not in ("", "1") else ()))
    if in_error:
        left_out["that were entered in error"] += 1
        return Version(None, rank=rank, replaces=replaces)
    has_text = any(_all(resource, key) for key in ("presentedForm", "conclusion")) or _page(
        resource
    )
    if is_diagnostic and not has_text:
        left_out["that are reports without text"] += 1
        return Version(None, rank=rank, replaces=replaces if cancelled else ())
    withdraws = tuple(set(_replaced(resource)) - set(names))
    return Version(note, names, rank, replaces, withdraws, cancelled, shared(patient))


def _moment(written: str) -> float:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(written).timestamp()
    return 0.0


def _replaced(resource: dict[str, Any]) -> Iterator[Hashable]:
    """The status "superseded" says nothing: Synthea gives it to all but a patient's last note."""
    for relation in _all(resource, "relatesTo"):
        if _code(relation, "code", "code.coding.code") == "replaces":
            if reference := _get(relation, "target.reference"):
                yield ("fhir note", one) if (one := _searched(reference)) else _target(reference)
            yield from (("fhir note", one) for one in _identifiers(relation, "target.identifier"))


def _identifiers(holder: Any, path: str = "identifier") -> list[Identifier]:
    """A medical record number comes first."""
    found = sorted(_all(holder, path), key=lambda one: "MR" not in _all(one, "type.coding.code"))
    return [
        Identifier(_get(one, "value"), _get(one, "system")) for one in found if _get(one, "value")
    ]


def _searched(reference: str) -> Identifier | None:
    if not (found := re.search(r"[?&]identifier=([^&]+)", reference)):
        return None
    system, _, value = unquote(found[1]).rpartition("|")
    return Identifier(value, system)


def _contained(resource: dict[str, Any], reference: str) -> Any:
    inner = _all(resource, "contained")
    return next((one for one in inner if f"#{_get(one, 'id')}" == reference), None)


def _patient(resource: dict[str, Any]) -> list[Identifier]:
    reference = _get(resource, "subject.reference").partition("/_history")[0]
    given = _identifiers(resource, "subject.identifier")
    if reference.startswith("#"):
        # The id of a contained patient means something only inside its note.
        found = _identifiers(_contained(resource, reference)) or given
        return found[:1] or ([Identifier(id + reference)] if (id := _get(resource, "id")) else [])
    if not reference or "?" in reference:
        return [one] if (one := _searched(reference)) else given[:1]
    server, _, id = reference.rpartition("Patient/")
    return [Identifier(id.removeprefix("urn:uuid:"), server)]


def _patient_id(resource: dict[str, Any], lookup: Lookup) -> str | None:
    """A Patient in the input joins the references by identifier or by URN to those by id."""
    patient, reference = _patient(resource), _get(resource, "subject.reference")
    if "Patient/" not in reference and patient:
        for found in lookup(_target(reference)) + lookup(("fhir patient", patient[0])):
            if id := _get(found, "id"):
                return id
    return patient_id(patient, lookup)


def _page(resource: dict[str, Any]) -> str:
    """A generated narrative only lists the resource's codes."""
    page = _get(resource, "text.div")
    return "" if "Generated Narrative" in page else page


def _attached(resource: dict[str, Any], place: Place, lookup: Lookup) -> tuple[list[str], int]:
    """The texts of the best form, and how many attachments in other forms cannot be read."""
    forms: dict[str, list[str | RecordError]] = {}
    for attachment in _all(resource, "content.attachment") + _all(resource, "presentedForm"):
        holder, url = attachment, _get(attachment, "url")
        if url and not _get(attachment, "data"):
            holder = _contained(resource, url) or _binary(url, place, lookup)
        media_type = (_get(holder, "contentType") or _get(attachment, "contentType")).lower()
        media_type = media_type or "text/plain"
        text = attempt(_decoded, _get(holder, "data", "content"), media_type, place)
        forms.setdefault(next(form for form in _FORMS if form in media_type), []).append(text)
    ranked = [forms[form] for form in _FORMS if form in forms]
    errors = [part for parts in ranked for part in parts if isinstance(part, RecordError)]
    for parts in ranked:
        texts = [part for part in parts if isinstance(part, str)]
        if len(texts) == len(parts) and (not errors or is_report("".join(texts).strip())):
            return texts, len(errors)
    if errors:
        raise errors[0]
    return [], 0


def _binary(url: str, place: Place, lookup: Lookup) -> Any:
    """The version of a Binary that a link names, or else its latest."""
    wanted = url.partition("/_history/")[2]
    versions: dict[str, list[Any]] = {}
    for binary in lookup(_target(url)):
        versions.setdefault(_get(binary, "meta.versionId").zfill(20), []).append(binary)
    found = (wanted and versions.get(wanted.zfill(20))) or versions.get(
        max(versions, default=""), []
    )
    if len({_get(binary, "data") for binary in found}) > 1:
        raise RecordError(
            place,
            "the input has several Binaries with the id of the attachment. "
            "Read each server's export by itself.",
        )
    return found[0] if found else None


def _decoded(data: str, media_type: str, place: Place) -> str:
    if not data:
        raise RecordError(place, UNREADABLE)
    return attached_text(from_base64(data, place), media_type, place)


def _note(
    resource: dict[str, Any],
    near: dict[Any, Any],
    place: Place,
    as_record: AsRecord,
    in_input: Lookup,
    request: Request,
) -> WithCopies:
    def lookup(name: Hashable) -> list[Any]:
        """What the note's own Bundle holds comes before the rest of the input."""
        return [near[name]] if name in near else in_input(name)

    parts, copies = _attached(resource, place, lookup)
    conclusion = _get(resource, "conclusion")
    if conclusion and not any(conclusion.strip() in part for part in parts):
        parts.append(conclusion)
    if not parts and resource["resourceType"] != "DiagnosticReport":
        raise RecordError(place, UNREADABLE)
    fields = {
        **({"id": resource["id"]} if "id" in resource else {}),
        "text": "\n\n".join(parts) if parts else text_of(_page(resource), "text/html", place),
        "patient_id": _patient_id(resource, lookup),
        "date": _get(resource, *_DATES) or None,
    }
    return WithCopies(as_record(fields, place, request), copies)
