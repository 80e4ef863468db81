"""The parts that files are built of: JPEG segments, PNG and WebP chunks, ISO boxes and TIFF directories."""
