"""Print DOCX, XLSX, PPTX, PDF, EML or plain files as text: read_document.py FILE..."""

import email
import email.policy
import re
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree


def words(element):
    return "".join(run.text or "" for run in element.findall(".//{*}t"))


def blocks(element):
    """Paragraphs, and table rows with tabs between their cells, in order."""
    for child in element:
        if child.tag.endswith("}p"):
            yield words(child)
        elif child.tag.endswith("}tr"):
            yield "\t".join(" ".join(blocks(cell)) for cell in child.findall("{*}tc"))
        else:
            yield from blocks(child)


def parts(path, pattern):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if re.fullmatch(pattern, name)]
        for name in sorted(names, key=lambda name: [int(n) for n in re.findall(r"\d+", name)]):
            yield Path(name).stem, ElementTree.fromstring(archive.read(name))


def prose(pattern):
    def read(path):
        for name, root in parts(path, pattern):
            yield f"## {name}"
            yield from filter(None, blocks(root))

    return read


def workbook(path):
    shared = [words(item) for _, root in parts(path, r"xl/sharedStrings\.xml") for item in root]
    for _, root in parts(path, r"xl/workbook\.xml"):
        yield "Sheets: " + ", ".join(sheet.get("name") for sheet in root.findall(".//{*}sheet"))

    def shown(cell):
        value, formula = cell.findtext("{*}v") or words(cell), cell.findtext("{*}f")
        value = shared[int(value)] if cell.get("t") == "s" else value
        return f"{value} (={formula})" if formula else value

    for name, root in parts(path, r"xl/worksheets/[^/]+\.xml"):
        yield f"## {name} (dates show as day numbers)"
        for row in root.findall(".//{*}row"):
            yield "\t".join(f"{cell.get('r')}: {shown(cell)}" for cell in row if shown(cell))


def pdf(path):
    import subprocess

    yield subprocess.check_output(["pdftotext", "-layout", str(path), "-"], text=True)


def mail(path):
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    yield from (f"{name}: {message[name]}" for name in ("From", "To", "Cc", "Date", "Subject") if message[name])
    yield from (f"Attached: {part.get_filename()}" for part in message.iter_attachments())
    body = message.get_body(("plain", "html"))
    yield body.get_content() if body else ""


READERS = {
    ".docx": prose(r"word/(document|footnotes|endnotes|comments|header\d+|footer\d+)\.xml"),
    ".pptx": prose(r"ppt/(slides|notesSlides)/[^/]+\.xml"),
    ".xlsx": workbook,
    ".xlsm": workbook,
    ".pdf": pdf,
    ".eml": mail,
}

for argument in sys.argv[1:]:
    file = Path(argument)
    reader = READERS.get(file.suffix.lower())
    print(f"# {file}")
    print("\n".join(reader(file)) if reader else file.read_text(encoding="utf-8", errors="replace"))
