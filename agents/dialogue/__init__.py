"""Agents for people's own words: questions, corrections and whole transcripts."""
