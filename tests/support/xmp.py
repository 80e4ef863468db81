"""Lightroom presets, written as Lightroom writes them."""

from xml.sax.saxutils import escape, quoteattr


def xmp(*, elements="", as_elements=False, **settings):
    attributes = "".join(f" crs:{name}={quoteattr(str(value))}" for name, value in settings.items())
    inside = "".join(f"<crs:{name}>{escape(str(value))}</crs:{name}>" for name, value in settings.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/"'
        + (f">{inside}" if as_elements else f"{attributes}>")
        + f"{elements}</rdf:Description></rdf:RDF></x:xmpmeta>"
    )


def write_xmp(path, **settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(xmp(**settings), "utf-8")
    return path
