"""Decoding JPEG, PNG, TIFF, WebP, AVIF and HEIC."""
