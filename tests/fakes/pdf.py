"""Small PDFs for tests and benchmarks."""


def _stream(data):
    return b"<< /Length %d >>\nstream\n%s\nendstream" % (len(data), data)


def make_pdf(pages, info="", padding=0, trailer=""):
    """Each page is a list of lines. `info` and `trailer` are entries in PDF's own syntax."""
    kids = " ".join(f"{6 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< {info} >>".encode(),
        _stream(b"0" * padding),
    ]
    for lines in pages:
        page = "/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]"
        fonts = "/Resources << /Font << /F 3 0 R >> >>"
        objects.append(f"<< {page} {fonts} /Contents {len(objects) + 2} 0 R >>".encode())
        shown = " ".join(f"({line}) '" for line in lines)
        objects.append(_stream(f"BT /F 11 Tf 14 TL 50 760 Td {shown} ET".encode()))
    file, table = bytearray(b"%PDF-1.4\n"), ""
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = (
        f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer\n"
        f"<< /Size {size} /Root 1 0 R /Info 4 0 R {trailer} >>\nstartxref\n{len(file)}\n%%EOF"
    )
    return bytes(file) + end.encode()


def drawn_pdf(drawing, annotation=None):
    """One page that runs these text operators at (72, 700), with one annotation if it is given."""
    stream = f"BT /F1 12 Tf 72 700 Td {drawing} ET"
    listed = "[6 0 R]" if annotation else "[]"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields {listed} >> >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Annots {listed}"
        " /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        f"<< /Type /Annot {annotation or ''} >>",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()
