"""The method `regular`: patterns of correspondence, proto-phonemes, and ordered laws."""
